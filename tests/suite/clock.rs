//! What a wrong clock has granted or dated does not outlast its correction.

use crate::support::*;

const DOUBTFUL: &str = "git reset --hard";

/// As if the table's documents had been written a thousand years from now.
fn date_ahead(sandbox: &Sandbox, table: &str) {
    sandbox.sql(&format!(r#"UPDATE {table} SET document = replace(document, 'At":"20', 'At":"30')"#));
    sandbox.sql("UPDATE generation SET value = value + 1");
}

#[test]
fn an_approval_and_a_token_from_the_future_do_not_hold() {
    let sandbox = Sandbox::open();
    let server = sandbox.serve("");
    let admin = server.as_new_key(json!({ "label": "admin" }));
    let review = admin.inspect(&shell(DOUBTFUL))["reviewRequestId"].as_str().unwrap().to_owned();
    admin.post(&format!("/v1/reviews/{review}"), &json!({ "status": "approved" })).json(200);
    admin.post("/v1/nhi/identities", &json!({ "agentId": "bot", "capabilities": ["shell"] })).json(201);
    let token =
        admin.post("/v1/nhi/tokens", &json!({ "agentId": "bot", "capabilities": ["shell"] })).json(201);
    let holder = server.with_key(token["token"].as_str().unwrap());
    assert_eq!(holder.inspect(&shell("ls"))["decision"], "allow");

    date_ahead(&sandbox, "reviews");
    date_ahead(&sandbox, "rules");
    assert_has(sandbox.run(&format!("reviews show {review}")).ok(), "The approval does not hold");
    assert_eq!(admin.inspect(&shell(DOUBTFUL))["decision"], "review");
    holder.post("/v1/inspect", &shell("ls")).refusal(401);
}

#[test]
fn an_override_from_the_future_lifts_nothing_and_once_ended_stays_so() {
    let sandbox = Sandbox::new();
    let rule = rules_of(&sandbox.run(&format!("check --json '{DOUBTFUL}'")).json()).remove(0);
    let id = sandbox.at_terminal(&format!("override {rule} --reason r"), "yes\n").after("--end ");
    date_ahead(&sandbox, "rules");
    sandbox.expect("", &[(DOUBTFUL, "ask")]);
    assert_has(sandbox.run("override --list").ok(), &id);

    sandbox.run(&format!("override --end {id}")).ok();
    // Now the clock stands between its start and its end.
    date_ahead(&sandbox, "rules");
    sandbox.sql(r#"UPDATE rules SET document = replace(document, 'createdAt":"30', 'createdAt":"20')"#);
    sandbox.expect("", &[(DOUBTFUL, "ask")]);
}

#[test]
fn a_row_from_the_future_does_not_stop_pruning() {
    let sandbox = Sandbox::new();
    sandbox.expect("", &[("ls", "pass"), ("pwd", "pass"), ("date", "pass")]);
    sandbox.sql("UPDATE audit_index SET timestamp = '3' || substr(timestamp, 2) WHERE id = 2");
    assert_has(sandbox.run("prune --summaries 2999-01-01").ok(), "summaries=2");
    sandbox.run("prune --summaries 3999-01-01").ok();
    assert!(!sandbox.texts("SELECT audit FROM receipts").concat().contains("pwd"));
}
