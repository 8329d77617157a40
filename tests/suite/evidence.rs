//! With an earlier checkpoint in hand, an auditor notices every kind of tampering.

use crate::support::*;

/// Three receipts in each of the runs `bot:a` and `bot:b`, in turn, with a checkpoint after them.
fn witnessed() -> Sandbox {
    let sandbox = Sandbox::open();
    judge(&sandbox, 6, "cat .env");
    sandbox.write("earlier.txt", sandbox.run("checkpoint").ok());
    sandbox
}

fn judge(sandbox: &Sandbox, count: usize, command: &str) {
    let server = sandbox.serve("");
    for session in ["a", "b"].iter().cycle().take(count) {
        let mut request = shell(command);
        request["metadata"]["sessionId"] = json!(session);
        server.inspect(&request);
    }
    server.stop();
}

fn check(sandbox: &Sandbox, key: &str) -> Ran {
    sandbox.verify(&format!("evidence.jsonl --key {key} --checkpoint earlier.txt"))
}

fn export_and_check(sandbox: &Sandbox, period: &str) -> Ran {
    sandbox.run(&format!("evidence --output evidence.jsonl {period}")).ok();
    check(sandbox, &sandbox.run("public-key").ok())
}

const FORGET_THE_LOG: &str =
    "DELETE FROM log_tiles; DELETE FROM checkpoints; DELETE FROM numbers; DELETE FROM tallies;";

#[test]
fn a_log_that_has_grown_past_several_tiles_extends_the_checkpoint() {
    let sandbox = witnessed();
    judge(&sandbox, 600, "ls");
    let said = export_and_check(&sandbox, "").ok();
    assert!(
        ["EVIDENCE OK  receipts=606", "whole log", "first 6 receipts are unchanged"]
            .iter()
            .all(|part| said.contains(part)),
        "{said}"
    );
    assert_has(sandbox.run("audit verify --checkpoint earlier.txt").ok(), "LEDGER OK  receipts=606");

    let time = |id| sandbox.texts(&format!("SELECT timestamp FROM audit_index WHERE id = {id}")).concat();
    let said = export_and_check(&sandbox, &format!("--since {} --until {}", time(300), time(309))).ok();
    assert!(
        said.contains("receipts=10  log_size=606") && said.contains("what the other 596 receipts say"),
        "{said}"
    );

    sandbox.run("replay bot:b --export chain.json").ok();
    assert_has(sandbox.verify("chain.json").ok(), "each receipt is in a log of 606");
    let mut export: Value = serde_json::from_str(&sandbox.read("chain.json")).unwrap();
    export["log"]["inclusion_proofs"][7]["index"] = json!(0);
    sandbox.write("chain.json", export.to_string());
    assert_has(sandbox.verify("chain.json").fails(1), "seq=7");
}

#[test]
fn tampering_with_the_file_is_named() {
    let sandbox = witnessed();
    export_and_check(&sandbox, "").ok();
    let (key, whole) = (sandbox.run("public-key").ok(), sandbox.read("evidence.jsonl"));
    let tampered = |change: fn(&mut Vec<String>)| {
        let mut lines = whole.lines().map(str::to_owned).collect();
        change(&mut lines);
        sandbox.write("evidence.jsonl", format!("\u{feff}{}\r\n", lines.join("\r\n")));
        check(&sandbox, &key)
    };
    tampered(|lines| lines.insert(2, String::new())).ok();
    assert_has(
        tampered(|lines| lines[3] = lines[3].replace("\"block\"", "\"allow\"")).fails(1),
        "index 2, receipt 1 of the run \"bot:a\" has an invalid signature: it was edited",
    );
    assert_has(tampered(|lines| lines.swap(2, 3)).fails(1), "reordered");
    assert_has(tampered(|lines| lines.truncate(5)).fails(1), "tail was cut");
    assert_has(tampered(|lines| lines.retain(|line| !line.contains("bot:a"))).fails(1), "deleted");
}

#[test]
fn tampering_with_the_database_is_named() {
    let swap = "UPDATE receipts SET id = 99 WHERE id = 1; UPDATE receipts SET id = 1 WHERE id = 3; UPDATE receipts SET id = 3 WHERE id = 99";
    let roll_back =
        format!("{FORGET_THE_LOG} DELETE FROM receipts WHERE id > 4; DELETE FROM audit_index WHERE id > 4");
    for (edit, cause) in [
        ("UPDATE receipts SET body = replace(body, '\"block\"', '\"allow\"') WHERE id = 2", "edited"),
        (swap, "reordered"),
        ("DELETE FROM receipts WHERE id > 4", "tail was cut"),
        ("DELETE FROM receipts WHERE run_id = 'bot:a'", "deleted"),
        (&roll_back, "rolled back"),
    ] {
        let sandbox = witnessed();
        sandbox.sql(edit);
        assert_has(export_and_check(&sandbox, "").fails(1), cause);
        assert_has(sandbox.run("audit verify --checkpoint earlier.txt").fails(1), cause);
    }
}

#[test]
fn a_history_signed_again_with_the_real_key_fails_only_against_the_checkpoint() {
    let sandbox = witnessed();
    sandbox.sql(&format!("{FORGET_THE_LOG} DELETE FROM receipts; DELETE FROM audit_index; DELETE FROM runs"));
    judge(&sandbox, 8, "ls");
    assert_has(export_and_check(&sandbox, "").fails(1), "rewritten");
    assert_has(
        sandbox.verify("evidence.jsonl").ok(),
        "not proved: that the key's holder has not rewritten the log",
    );
}

#[test]
fn an_audit_row_that_differs_from_its_receipt_raises_the_alert() {
    for edit in [
        "UPDATE receipts SET audit = replace(audit, '\"decision\":\"block\"', '\"decision\":\"allow\"') WHERE id = 2",
        "UPDATE audit_index SET decision = 'allow' WHERE id = 2",
        "DELETE FROM audit_index WHERE id = 2",
    ] {
        let sandbox = witnessed();
        sandbox.sql(edit);
        assert_has(
            &sandbox.serve("").fetch("/v1/audit/verify?newest=5")["problem"],
            "audit row 2 does not match",
        );
    }
}

#[test]
fn a_run_is_found_whole_in_and_past_its_index() {
    let sandbox = Sandbox::open();
    judge(&sandbox, 520, "ls");
    // As if a server from before the index had ended the first block.
    sandbox.sql("DELETE FROM run_index; UPDATE numbers SET value = 0 WHERE name = 'indexed'");
    let replay = || sandbox.run("replay bot:a --verify-only");
    assert_has(replay().ok(), "receipts=260");
    judge(&sandbox, 510, "ls");
    assert_eq!(sandbox.texts("SELECT run_id FROM run_index").len(), 1024);
    assert_has(replay().ok(), "receipts=515");
    sandbox.run("audit verify").ok();
    let server = sandbox.serve("");
    for id in [1, 3, 513, 1025, 1027] {
        assert_eq!(server.fetch(&format!("/v1/decisions/{id}"))["verified"], true, "{id}");
    }

    sandbox.sql("INSERT INTO run_index VALUES ('bot:b', 3, 1)");
    assert_has(sandbox.run("audit verify").fails(1), "rows that match no receipt");

    sandbox.sql("DELETE FROM run_index WHERE id = 7");
    assert_has(replay().fails(1), "seq=3");
    assert_has(sandbox.run("audit verify").fails(1), "receipt 7 is missing from the index");

    sandbox.sql("DELETE FROM receipts WHERE id = 3");
    assert_has(replay().fails(1), "seq=1");
}

#[test]
fn a_run_that_starts_over_after_its_row_was_deleted_does_not_verify() {
    let sandbox = witnessed();
    sandbox.sql("DELETE FROM runs WHERE run_id = 'bot:a'");
    judge(&sandbox, 1, "ls");
    assert_has(sandbox.run("replay bot:a --verify-only").fails(1), "CHAIN BROKEN");
    assert_has(sandbox.run("audit verify").fails(1), "bot:a");
}

#[test]
fn after_a_rotation_either_key_verifies_all() {
    let sandbox = witnessed();
    let (old, server) = (sandbox.run("public-key").ok(), sandbox.serve(""));
    sandbox.run("keys rotate").ok();
    let new = sandbox.run("public-key").ok();
    server.inspect(&shell("ls"));
    assert_eq!(
        (server.fetch("/v1/receipts")["signerPublicKey"].as_str(), old == new),
        (Some(new.trim()), false)
    );

    export_and_check(&sandbox, "").ok();
    check(&sandbox, &old).ok();
    sandbox.run("replay bot:a --export chain.json").ok();
    [old, new].iter().for_each(|key| drop(sandbox.verify(&format!("chain.json --key {key}")).ok()));
    assert_has(check(&sandbox, &Sandbox::new().run("public-key").ok()).fails(1), "not signed by the key");
}

#[test]
fn a_ledger_from_before_the_log_joins_it() {
    let sandbox = Sandbox::open().on_sqlite();
    judge(&sandbox, 3, "ls");
    sandbox.sql(&format!("{FORGET_THE_LOG} DROP TABLE log_tiles; DROP TABLE checkpoints; DROP TABLE captures; DROP TABLE components; DROP TABLE run_index; PRAGMA user_version = 1"));
    sandbox.write("earlier.txt", sandbox.run("checkpoint").ok());
    judge(&sandbox, 1, "ls");
    assert_has(export_and_check(&sandbox, "").ok(), "receipts=4");
    assert_has(sandbox.run("replay bot:a --verify-only").ok(), "receipts=3");
}
