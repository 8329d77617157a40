//! `iaga run`. The children are harmless, and touch only a throwaway home.

use crate::support::*;

fn sandbox() -> Sandbox {
    Sandbox::new().with("PATH", "/usr/bin:/bin")
}

#[test]
fn an_allowed_child_keeps_its_input_and_exit_code_and_a_refused_one_never_starts() {
    let sandbox = sandbox();
    let ran = sandbox.feed("run --agent-id a -- sh -c 'cat; exit 7'", "typed").exits(7);
    assert!(ran.stdout.contains("decision: Allow") && ran.stdout.ends_with("typed"), "{}", ran.stdout);
    assert_has(sandbox.run("run -- no-such-program").fails(3), "cannot start");

    sandbox
        .configure("profiles: [{ agentId: a, approvedTools: [] }, { agentId: b, baselineActionTypes: [] }]");
    assert_has(sandbox.run("run -a a -- touch started").exits(2).stdout, "decision: Block");
    assert_has(sandbox.run("run -a b -- touch started").exits(1).stdout, "iaga reviews approve");
    assert!(!sandbox.project.join("started").exists());
    assert_eq!(sandbox.run("audit").json().as_array().unwrap().len(), 4);
}

#[test]
fn the_environment_is_scrubbed_and_a_denied_name_is_never_passed() {
    let names = ["TERM", "WANTED", "OTHER", "GITHUB_TOKEN", "MY_SECRET"];
    let sandbox = names
        .iter()
        .fold(sandbox(), |sandbox, name| sandbox.with(name, "x"))
        .with("IAGA_SENTINEL_ENV_DENYLIST", "deny.toml");
    sandbox.write("deny.toml", "\u{feff}deny = [\"OTHER, my_sec*\"]\r\n");
    let printed = sandbox.run("run --env WANTED --env GITHUB_TOKEN --env MY_SECRET -- env").ok();
    assert_eq!(names.map(|name| printed.contains(&format!("\n{name}=x"))), [true, true, false, false, false]);

    sandbox.write("deny.toml", "deny = ['A']\n[more]\ndeny = ['B']");
    assert_has(sandbox.run("run -- true").exits(0).stderr, "\"more\" is not read");
    sandbox.write("deny.toml", "deny = 1");
    sandbox.run("run -- true").ok();
    assert_has(
        sandbox.with("IAGA_SENTINEL_ENV_DENYLIST_STRICT", "1").run("run -- true").fails(3),
        "deny.toml",
    );
}

#[test]
fn a_confined_child_works_and_cannot_reach_the_key_or_credentials() {
    let sandbox = sandbox();
    if !sandbox.run("kernel status").ok().contains("has Landlock") {
        return assert_has(sandbox.run("run --confine -- true").fails(3), "cannot enforce");
    }
    for file in [".ssh/id_test", ".claude/settings.json", "notes.txt"] {
        sandbox.write(sandbox.home.join(file), "{}");
    }
    // On stdin, so that the kernel is what stops them, and no rule.
    let succeeds = |script: &str| sandbox.feed("run --confine -- sh -e", script).code == 0;
    assert!(succeeds(
        "mkdir src; echo x > src/a; mv src/a b; cat b ~/notes.txt; echo x > $(mktemp); echo x > ~/.claude/state; echo x > /dev/null"
    ));
    sandbox.run("hooks install claude-code").ok();
    assert!(succeeds("cat b ~/notes.txt"));
    for attempt in [
        "echo x > ~/.claude/settings.json",
        "cat ~/.ssh/id_test",
        "sh -c 'cat ~/.iaga-sentinel/keys/receipt_signer.ed25519'",
        "ln -s ~/.ssh/id_test link; cat link",
        "ln ~/.ssh/id_test hard; cat hard",
        "echo x > ~/.iaga-sentinel/config.yaml",
        "echo x > ~/notes.txt",
        "mv ~/.ssh moved",
    ] {
        assert!(!succeeds(attempt), "{attempt}");
    }
    assert_eq!(sandbox.read(sandbox.home.join("notes.txt")), "{}");
}

#[test]
fn a_hook_in_a_confined_child_reaches_only_the_listed_port() {
    let serving = Sandbox::open();
    let server = serving.serve("");
    let sandbox = sandbox().with("IAGA_BASE_URL", &server.url);
    let hook = |ports: &str| {
        sandbox.feed(
            &format!(
                "run --observe --confine --tcp-ports {ports} -- {} hook claude-code",
                env!("CARGO_BIN_EXE_iaga")
            ),
            bash("ls").to_string(),
        )
    };
    if !sandbox.run("kernel status").ok().contains("TCP ports") {
        return assert_has(hook("1").fails(3), "cannot enforce");
    }
    assert!(hook(server.url.rsplit(':').next().unwrap()).ok().ends_with("decision: Allow\n"));
    assert_has(hook("").ok(), "gave no answer");
}
