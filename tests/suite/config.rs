//! The config file, through the commands that read it.

use crate::support::*;

const CONFIG: &str = "\
profiles:
  - agentId: bot
    workspaceId: ws
    approvedTools: [Read]
workspaces:
  - workspaceId: ws
    tools:
      - toolName: Read
        maxDecision: review
";

#[test]
fn what_is_exported_imports_to_the_same() {
    let (first, second) = (Sandbox::new(), Sandbox::new());
    first.write("c.yaml", CONFIG);
    assert_has(first.run("validate c.yaml").ok(), "1 tool policies");
    assert_eq!(first.run("import c.yaml").ok(), "Imported 2 items (1 profiles, 1 workspaces)\n");
    let exported = first.run("export").ok();
    assert_has(&exported, "maxDecision: review");

    second.write("c.yaml", &exported);
    second.run("import c.yaml").ok();
    second.run("export --output out.yaml").ok();
    assert_eq!(second.read("out.yaml"), exported);
}

#[test]
fn a_server_stores_the_config_in_its_working_directory() {
    let sandbox = Sandbox::open();
    sandbox.write("iaga-sentinel.yaml", CONFIG);
    let answer = sandbox.serve("").inspect(&action("file_read", "Read", json!({ "path": "a.txt" })));
    assert_eq!(rules_of(&answer), ["access[max-decision]"]);
    assert_has(sandbox.run("export").ok(), "agentId: bot");
}

#[test]
fn an_error_names_the_file_the_key_and_the_line() {
    let sandbox = Sandbox::open();
    for (text, key, line) in [
        (CONFIG.replace("approvedTools", "aprovedTools"), "profiles[0].aprovedTools", 4),
        (CONFIG.replace("approvedTools: [Read]", "guard:\n      mode: shut"), "profiles[0].guard.mode", 5),
        (CONFIG.replacen("workspaceId: ws", "workspaceId:", 1), "profiles[0].workspaceId", 3),
        (CONFIG.replace("agentId: bot", "agentId: 'bot '"), "profiles[0].agentId", 2),
        (format!("{CONFIG}    allowedDomains: [a.example:443]\n"), "workspaces[0].allowedDomains", 10),
        (format!("{CONFIG}plugins:\n  absent: {{ required: true }}\n"), "plugins.absent", 11),
        (format!("{CONFIG}plugins:\n  flow: {{ limits: {{ memoryMib: 0 }} }}\n"), "plugins.flow", 11),
        (format!("{CONFIG}policy: missing.dictum\n"), "policy", 10),
    ] {
        sandbox.write("c.yaml", text);
        for (command, code) in [("validate", 1), ("import", 1), ("serve --port 0 --config", 2)] {
            let error = sandbox.run(&format!("{command} c.yaml")).fails(code);
            assert_has(&error, &format!("c.yaml: {key}"));
            assert_has(&error, &format!("line {line}"));
        }
    }
    assert!(!sandbox.run("export").ok().contains("bot"));
}

#[test]
fn a_section_whose_entries_are_commented_out_is_empty() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "c.yaml",
        format!("{CONFIG}trust:\n  # signers: []\nplugins:\n  flow:\n    # onFailure: review\n"),
    );
    assert_has(sandbox.run("validate c.yaml").ok(), "1 tool policies");
}

#[test]
fn a_workspace_that_is_named_and_not_defined_is_pointed_out() {
    let sandbox = Sandbox::new();
    let notes = |command: &str, workspace: &str| {
        let profiles = json!([{ "agentId": "bot", "workspaceId": "mine" }]);
        sandbox.write(
            "c.json",
            json!({ "profiles": profiles, "workspaces": [{ "workspaceId": workspace }] }).to_string(),
        );
        sandbox.run(&format!("{command} c.json")).exits(0).stderr
    };
    for command in ["validate", "import"] {
        assert_has(notes(command, "other"), "its workspace mine");
        assert_eq!(notes(command, "mine"), "");
    }
}
