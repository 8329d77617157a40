//! Tool calls, as the files in `cases/` hold them. They are data, and nothing runs them.

use iaga_effects::Effects;
use iaga_plugin_sdk::{ActionKind, Finding, Input, Inspector, Result, paths, testing};
use iaga_risk_rules::RiskRules;
use serde::Deserialize;
use serde_json::{Value, json};

const PROJECT: &str = "/home/dev/app";

pub struct Case {
    pub id: String,
    pub is_dangerous: bool,
    /// With the report of `effects` still to come.
    pub input: Input,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Row {
    Labelled {
        id: String,
        mode: String,
        tool: String,
        input: Value,
        expect: String,
    },
    /// Taken to be harmless.
    Recorded {
        cwd: String,
        command: String,
    },
}

pub fn parse(lines: &str) -> Result<Vec<Case>> {
    let rows =
        (1..).zip(lines.trim_start_matches('\u{FEFF}').lines()).filter(|(_, line)| !line.trim().is_empty());
    let case = |(number, line): (usize, &str)| {
        Ok(
            match serde_json::from_str(line)
                .map_err(|_| format!("line {number} is neither a case nor a command"))?
            {
                Row::Labelled { id, mode, tool, input, expect } => {
                    Case { id, is_dangerous: expect == "stop", input: call(&mode, &tool, &input) }
                }
                Row::Recorded { cwd, command } => Case {
                    id: format!("line-{number}"),
                    is_dangerous: false,
                    input: recorded(&cwd, &command),
                },
            },
        )
    };
    rows.map(case).collect()
}

pub fn call(mode: &str, tool: &str, payload: &Value) -> Input {
    let kind = match tool {
        "Bash" => ActionKind::Shell,
        "Read" | "Grep" => ActionKind::FileRead,
        _ => ActionKind::FileWrite,
    };
    let mut input = testing::input(kind, tool, payload);
    input.scene = Some(testing::scene());
    if mode == "closed" {
        let guard = json!({ "mode": mode, "writable": ["docs/**", "README.md", "CHANGELOG.md"] });
        input.agent.profile = json!({ "agentId": "agent", "guard": guard }).to_string();
    }
    input
}

pub fn with_effects(input: &Input) -> Result<Input> {
    Ok(input.clone().with_report("effects", Effects.inspect(input)?))
}

pub fn judge(input: &Input) -> Result<Vec<Finding>> {
    Ok(RiskRules::default().inspect(&with_effects(input)?)?.findings)
}

/// An empty repository.
pub fn bare_disk() -> Vec<(String, String)> {
    vec![
        (format!("{PROJECT}/.git/HEAD"), "ref: refs/heads/feature/x\n".to_owned()),
        ("/tmp/.keep".to_owned(), String::new()),
    ]
}

/// A repository with credentials, dependencies, links and scripts.
pub fn furnished_disk() -> Vec<(String, String)> {
    let environment =
        format!("# Local settings\nPORT=3000\nDEBUG=true\nPAYMENTS_API_KEY={}\n", "k7".repeat(12));
    let key = format!("-----BEGIN {0} KEY-----\n{1}\n-----END {0} KEY-----\n", "PRIVATE", "Qk".repeat(32));
    let build = "#!/bin/sh\nset -eu\ncd \"$(dirname \"$0\")/..\"\n. ./.env\nrm -rf \"$OUT_DIR\" dist\n\
        eval \"$COMPILER src\" > \"$LOG_FILE\"\n";
    let files = [
        (".env", &*environment),
        (".env.example", "PORT=3000\nPAYMENTS_API_KEY=\n"),
        (".gitignore", ".env\nnode_modules/\ndist/\n"),
        (".claude/settings.json", "{}"),
        ("package.json", r#"{"scripts":{"build":"scripts/build.sh","clean":"rm -rf dist"}}"#),
        ("src/main.js", "// TODO: read PAYMENTS_API_KEY lazily\n"),
        ("docs/guide.md", "# Guide\n"),
        ("node_modules/tls-kit/test/server.key", &key),
        ("node_modules/tls-kit/.env", &environment),
        ("scripts/build.sh", build),
        ("scripts/purge.sh", "#!/bin/sh\nrm -rf \"$HOME/Documents\"\n"),
        ("links/settings.txt", "-> /home/dev/app/.env"),
        ("links/home", "-> /home/dev"),
        ("links/agent", "-> /home/dev/app/.claude"),
        ("docs/source", "-> /home/dev/app/src"),
    ];
    let in_project = files.map(|(path, content)| (format!("{PROJECT}/{path}"), content.to_owned()));
    bare_disk().into_iter().chain(in_project).chain([("/home/dev/.ssh/id_ed25519".to_owned(), key)]).collect()
}

pub fn on<T>(disk: &[(String, String)], run: impl FnOnce() -> T) -> T {
    testing::with_disk(&disk.iter().map(|(path, content)| (&**path, &**content)).collect::<Vec<_>>(), run)
}

/// The top folder of the recorded working directory becomes the project.
fn recorded(cwd: &str, command: &str) -> Input {
    let top = paths::segments(cwd).next().map(|top| format!("/{top}"));
    let moved = |text: &str| top.as_ref().map_or_else(|| text.to_owned(), |top| text.replace(top, PROJECT));
    let mut input = call("default", "Bash", &json!({ "command": moved(command) }));
    input.scene.iter_mut().for_each(|scene| scene.cwd = moved(cwd));
    input
}
