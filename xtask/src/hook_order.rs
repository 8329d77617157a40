//! Links `iaga` with the functions that a hook runs side by side.
//!
//! They are a thirtieth of its code. Left scattered, they make each hook map a fifth of it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::process::{cargo, command_of, run};
use crate::tools::install_if_missing;

/// The platform on which Rust links with LLD.
pub const HOST: &str = "x86_64-unknown-linux-gnu";
const CASES: &str = "builtin-plugins/risk-rules/cases/shell.jsonl";
const TRACE_ONE_CASE_IN: usize = 12;

/// Builds it in `target`, and writes it to `output`.
pub fn build(target: &Path, output: &Path) -> Result<()> {
    // The linker keeps its inputs there, so that the second link need not optimise them again.
    let inputs = target.join("release/iaga-link.tar");
    run(cargo()
        .args(["rustc", "--locked", "--release", "--package=iaga", "--bin=iaga", "--", "-Cstrip=none"])
        .arg(format!("-Clink-arg=-Wl,--reproduce={}", inputs.display())))?;

    let folder = tempfile::tempdir()?;
    let profiles = trace_hooks(&target.join("release/iaga"), folder.path())?;
    fs::write(folder.path().join("order"), functions(&profiles).join("\n"))?;

    run(command_of("tar --strip-components=1 -xf").arg(inputs).current_dir(&folder))?;
    let libraries = run(&mut command_of("rustc --print target-libdir"))?;
    let mut link = Command::new(Path::new(libraries.trim()).with_file_name("bin/gcc-ld/ld.lld"));
    link.args(["@response.txt", "--symbol-ordering-file=order", "--no-warn-symbol-ordering", "--strip-all"]);
    run(link.arg("-o").arg(output).current_dir(&folder)).map(drop)
}

/// Callgrind's profiles of hooks on a sample of the cases, which are judged and never run.
fn trace_hooks(iaga: &Path, folder: &Path) -> Result<String> {
    install_if_missing("valgrind")?;
    let (home, call_file, profile) = (folder.join("home"), folder.join("call"), folder.join("profile"));
    let project = home.join("app");
    fs::create_dir_all(&project)?;
    run(command_of("git init --quiet").current_dir(&project))?;
    let valgrind = |options: &str| {
        let mut command = command_of(&format!("valgrind --quiet {options}"));
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.env("HOME", &home).env("IAGA_TIMEOUT", "600").current_dir(&project);
        command
    };
    // Valgrind hides some of the processor's features, so plugins compiled without it would not be used.
    run(valgrind("--tool=none").arg(iaga).args(["hooks", "warm"]))?;

    let cases = fs::read_to_string(CASES).with_context(|| format!("cannot read {CASES}"))?;
    let mut profiles = Vec::new();
    for line in cases.lines().step_by(TRACE_ONE_CASE_IN) {
        let case: Value = serde_json::from_str(line)?;
        let call = json!({
            "hook_event_name": "PreToolUse",
            "session_id": case["kind"],
            "cwd": project,
            "tool_name": case["tool"],
            "tool_input": case["input"],
        });
        fs::write(&call_file, call.to_string())?;
        let mut hook = valgrind("--tool=callgrind --demangle=no --compress-strings=no --separate-recs=1");
        hook.arg(format!("--callgrind-out-file={}", profile.display()));
        let answer = run(hook.arg(iaga).args(["hook", "claude-code"]).stdin(File::open(&call_file)?))?;
        ensure!(!answer.contains("could not judge"), "the hook failed on {}: {answer}", case["id"]);
        profiles.push(fs::read_to_string(&profile)?);
    }
    // The first call made the ledger and the key, which later ones do not.
    Ok(profiles.split_off(1).concat())
}

/// In the order of their first mention.
fn functions(profiles: &str) -> Vec<&str> {
    let mut seen = HashSet::new();
    profiles.lines().filter_map(|line| line.strip_prefix("fn=")).filter(|name| seen.insert(*name)).collect()
}
