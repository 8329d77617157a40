//! Only a person loosens, and the receipt says so.

use crate::support::*;

const STOPPED: &str = "git reset --hard";

fn rule(sandbox: &Sandbox) -> String {
    rules_of(&sandbox.run(&format!("check --json '{STOPPED}'")).json()).remove(0)
}

#[test]
fn observe_mode_records_what_it_would_have_stopped() {
    let sandbox = Sandbox::new();
    sandbox.expect("--observe", &[("cat .env", "pass")]);
    sandbox.configure("profiles: [{ agentId: claude-code, observe: true }]");
    sandbox.expect("", &[(STOPPED, "pass")]);
    let receipts = sandbox.run("replay s").ok();
    assert_has(&receipts, "(observe mode: would block)");
    assert_has(&receipts, "(observe mode: would review)");
    assert_has(sandbox.run("report").ok(), "2 ran only by observe mode");
}

#[test]
fn an_override_needs_a_terminal_a_reason_and_a_yes() {
    let sandbox = Sandbox::new();
    let rule = rule(&sandbox);
    assert_has(
        sandbox.feed(&format!("override {rule} --reason r"), "yes\n").fails(1),
        "a person at a terminal",
    );
    assert_has(sandbox.run(&format!("override {rule}")).fails(2), "--reason");
    assert_has(sandbox.run(&format!("override {rule} --reason r --for 30d")).fails(2), "7d");
    sandbox.at_terminal(&format!("override {rule} --reason r"), "no\n").after("nothing was lifted");
    sandbox.at_terminal("override no-such-rule --reason r", "yes\n").after("no rule is named");
    sandbox.expect("", &[(STOPPED, "ask")]);
}

#[test]
fn an_override_lifts_one_rule_until_it_ends() {
    let sandbox = Sandbox::new().with("USER", "dev");
    let lift = format!("override {} --reason 'starting over' --for 1h", rule(&sandbox));
    let id = sandbox.at_terminal(&lift, "yes\n").after("--end ");
    sandbox.expect("", &[(STOPPED, "pass"), (&format!("{STOPPED}; cat .env"), "deny")]);
    assert_has(sandbox.run("replay s").ok(), &format!("(override {id} by dev: starting over)"));
    assert_has(sandbox.run("override --list").ok(), &id);

    sandbox.run(&format!("override --end {id}")).ok();
    sandbox.expect("", &[(STOPPED, "ask")]);
    assert_has(sandbox.run("report").ok(), "starting over");
}

#[test]
fn lifting_the_rate_limit_lifts_no_other_rule() {
    let sandbox = Sandbox::open();
    let server = sandbox.serve("");
    let limit = json!({ "maxPerMinute": 1, "maxPerHour": 1, "burstLimit": 1 });
    server.post("/v1/rate-limit/config", &limit).json(200);
    sandbox.at_terminal("override 'gate[rate-limit]' --reason busy", "yes\n").after("--end ");
    let answers = ["ls", "ls", "rm -rf ~"].map(|command| server.inspect(&shell(command)));
    assert_eq!(answers.each_ref().map(|answer| &answer["decision"]), ["allow", "allow", "block"]);
    assert_has(&answers[1]["risk"]["reasons"], "busy");
}
