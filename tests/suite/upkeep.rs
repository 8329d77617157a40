//! Backups, moving a ledger, pruning and the doctor.

use std::fs;

use crate::support::*;

fn used() -> (Sandbox, Server) {
    let sandbox = Sandbox::open().with("IAGA_SENTINEL_RECEIPT_CAPTURE", "1");
    let server = sandbox.serve("--seed-demo");
    let id = server.inspect(&shell("git reset --hard private-branch"))["reviewRequestId"].clone();
    sandbox.run(&format!("reviews reject {}", id.as_str().unwrap())).ok();
    sandbox.write("earlier.txt", sandbox.run("checkpoint").ok());
    (sandbox, server)
}

#[test]
fn a_live_ledger_is_backed_up_and_moved_whole() {
    let (sandbox, _server) = used();
    assert_has(sandbox.run("backup copy.db").ok(), "receipts=2");
    assert_has(sandbox.run("backup copy.db").fails(1), "it exists");
    let target = new_postgres_database().unwrap_or_else(|| "sqlite:moved.db".to_owned());
    sandbox.run(&format!("migrate --db copy.db --to {target}")).ok();
    assert_has(sandbox.run(&format!("migrate --db copy.db --to {target}")).fails(1), "not empty");
    for command in [
        "export",
        "audit",
        "checkpoint",
        "reviews list --all",
        "replay s --re-execute",
        "audit verify --checkpoint earlier.txt",
    ] {
        assert_eq!(sandbox.run(&format!("--db {target} {command}")).ok(), sandbox.run(command).ok());
    }
}

#[test]
fn pruning_forgets_the_action_and_keeps_every_proof() {
    let (sandbox, server) = used();
    assert_has(sandbox.run("prune --captures 1d --summaries 1d").ok(), "captures=0  summaries=0");
    assert_has(
        sandbox.run("prune --captures 2999-01-01 --summaries 2999-01-01").ok(),
        "captures=1  summaries=2",
    );
    assert_eq!(server.fetch("/v1/decisions?q=private-branch")["total"], 0);
    sandbox.run("audit verify --checkpoint earlier.txt").ok();
    sandbox.run("backup copy.db").ok();
    let files = fs::read_dir(&sandbox.data)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([sandbox.project.join("copy.db")]);
    for bytes in files.filter_map(|file| fs::read(file).ok()) {
        assert!(!String::from_utf8_lossy(&bytes).contains("private-branch"));
    }
}

#[test]
fn the_doctor_names_each_fault_and_its_fix() {
    let (sandbox, _server) = used();
    sandbox.run("hooks install").ok();
    assert_has(sandbox.run("doctor").ok(), "ok    hooks: claude-code");
    fs::remove_file(sandbox.data.join("keys/receipt_signer.ed25519")).unwrap();
    sandbox.write(sandbox.plugin_file("p"), PROBE);
    sandbox.write(sandbox.home.join(".claude/settings.json"), "{");
    let said = sandbox.run("doctor").exits(1).stdout;
    assert!(
        ["FAIL  key", "FAIL  plugins", "FAIL  hooks", "ok    database", "fix: "]
            .iter()
            .all(|part| said.contains(part)),
        "{said}"
    );
}

#[test]
fn a_key_that_was_swapped_without_a_handover_is_named_with_its_cure() {
    let sandbox = Sandbox::new();
    sandbox.expect("", &[("ls", "pass")]);
    let own_key = sandbox.write("own.key", [7; 32]);
    let with_own_key = |arguments: &str| {
        let mut command = sandbox.command(arguments);
        Ran::of(command.env("IAGA_SENTINEL_SIGNER_KEY_PATH", &own_key), shell("ls").to_string().as_bytes())
    };
    assert_has(with_own_key("inspect -").exits(0).stderr, "iaga keys rotate --to");
    assert_has(with_own_key("doctor").exits(1).stdout, "iaga keys rotate --to");
    sandbox.run("keys rotate --to own.key").ok();
    with_own_key("audit verify").ok();
    assert!(!with_own_key("inspect -").exits(0).stderr.contains("rotate"));
}
