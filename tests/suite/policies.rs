//! Dictum on every door.

use crate::support::*;

const FROZEN: &str =
    r#"policy "frozen" { when glob(effects.changes, "migrations/") then block, reason="it is frozen" }"#;
const TOUCH: &str = "echo x >> db/migrations/1.sql";

#[test]
fn a_policy_holds_on_every_door_by_flag_or_config() {
    let sandbox = Sandbox::open();
    sandbox.write("p.apl", FROZEN);
    sandbox.expect("", &[(TOUCH, "pass")]);
    let holds = |options: &str| {
        assert_has(sandbox.hook(options, bash(TOUCH)).denied(), "dictum[frozen]: it is frozen");
        sandbox.run(&format!("check '{TOUCH}' {options}")).exits(2);
        sandbox.feed(&format!("inspect - {options}"), shell(TOUCH).to_string()).exits(2);
        assert_eq!(rules_of(&sandbox.serve(options).inspect(&shell(TOUCH))), ["dictum[frozen]"]);
    };
    holds("--apl p.apl");
    sandbox.configure("policy: ../app/p.apl");
    holds("");
}

#[test]
fn a_reload_reads_the_policy_again_or_keeps_the_old_one() {
    let sandbox = Sandbox::open();
    sandbox.write("p.dictum", FROZEN);
    let server = sandbox.serve("--policy p.dictum");
    let before = server.fetch("/v1/policy/overlay");

    sandbox.write("p.dictum", FROZEN.replace("glob", "glub"));
    assert_has(server.send("POST", "/v1/plugins/reload", "").refusal(422), "did you mean `glob`?");
    assert_eq!(server.inspect(&shell(TOUCH))["decision"], "block");

    sandbox.write("p.dictum", FROZEN.replace("block", "review"));
    server.reload(200);
    assert_eq!(server.inspect(&shell(TOUCH))["decision"], "review");
    assert_ne!(server.fetch("/v1/policy/overlay")["policyHash"], before["policyHash"]);
    let receipts = &server.fetch("/v1/receipts/bot:s")["receipts"];
    assert_ne!(receipts[0]["policy_hash"], receipts[1]["policy_hash"]);
}

#[test]
fn a_policy_cannot_loosen_and_one_that_errors_fails_closed() {
    let sandbox = Sandbox::open();
    sandbox.write(
        "p.dictum",
        r#"policy "lenient" { when action.kind == "shell" then allow }
           policy "large" { when action.payload.amount > 500 then block }"#,
    );
    let server = sandbox.serve("--policy p.dictum");
    assert_eq!(server.inspect(&shell("cat ~/.ssh/id_rsa"))["decision"], "block");
    assert_eq!(server.inspect(&action("custom", "pay", json!({ "amount": 5 })))["decision"], "allow");
    let unreadable = server.inspect(&action("custom", "pay", json!({ "amount": "lots" })));
    assert_eq!(unreadable["decision"], "block");
    assert_has(&unreadable["risk"]["reasons"], "dictum-eval-error");
}

#[test]
fn a_compiled_policy_loads_like_any_plugin() {
    let sandbox = Sandbox::new();
    sandbox.write("p.dictum", FROZEN);
    sandbox.run("policy compile p.dictum").ok();
    sandbox.install("house-rules", &std::fs::read(sandbox.project.join("p.wasm")).unwrap(), "");
    assert_has(sandbox.hook("", bash(TOUCH)).denied(), "house-rules[frozen]");
    sandbox.expect("", &[("ls", "pass")]);
}

#[test]
fn a_bad_file_is_refused_with_its_place_or_its_limit() {
    let sandbox = Sandbox::new();
    for (text, cause) in [
        ("policy \"p\" {\n  when risk.score == \"80\"\n  then block }".to_owned(), "p.dictum:2:"),
        (format!("policy \"p\" {{ when {}", "(".repeat(100_000)), "the limit is 64 levels"),
        ("// padding\n".repeat(300_000), "too large"),
    ] {
        sandbox.write("p.dictum", text);
        assert_has(sandbox.run("policy check p.dictum").fails(1), cause);
        assert_has(sandbox.run("serve --port 0 --policy p.dictum").fails(2), cause);
    }
    assert_has(sandbox.run("policy lint absent.dictum").fails(2), "absent.dictum");
}

#[test]
fn a_policy_sees_the_spend_of_the_session_on_an_action_that_reports_none() {
    let sandbox = Sandbox::open();
    sandbox.write("p.dictum", r#"policy "costly" { when usage.session_cost_usd > 5 then review }"#);
    let server = sandbox.serve("--policy p.dictum");
    let mut paid = shell("ls");
    paid["usage"] = json!({ "provider": "p", "model": "m", "costUsd": 6, "promptTokens": 1200.0 });
    assert_eq!(server.inspect(&paid)["decision"], "allow");
    assert_eq!(rules_of(&server.inspect(&shell("ls"))), ["dictum[costly]"]);
}
