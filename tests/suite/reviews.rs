//! A person decides, and an approval releases one action once.

use std::thread;

use crate::support::*;

const DOUBTFUL: &str = "git reset --hard";

fn ask(client: &Client, command: &str) -> String {
    let answer = client.inspect(&shell(command));
    assert_eq!((&answer["decision"], &answer["reviewStatus"]), (&json!("review"), &json!("pending")));
    answer["reviewRequestId"].as_str().unwrap().to_owned()
}

fn resolve(client: &Client, id: &str, status: &str) -> u16 {
    client.post(&format!("/v1/reviews/{id}"), &json!({ "status": status })).status
}

#[test]
fn of_many_retries_on_two_servers_exactly_one_passes() {
    let sandbox = Sandbox::open();
    let servers = [sandbox.serve(""), sandbox.serve("")];
    let admin = servers[0].as_new_key(json!({ "label": "on-call" }));
    let admins = [admin.at(&servers[0]), admin.at(&servers[1])];
    let id = ask(&admins[0], DOUBTFUL);
    assert_eq!(ask(&admins[1], DOUBTFUL), id);
    let agent = admins[0].as_new_key(json!({ "label": "bot", "agentId": "bot" }));
    assert_eq!(
        [
            resolve(&agent, &id, "approved"),
            resolve(&admins[1], &id, "approved"),
            resolve(&admins[0], &id, "rejected")
        ],
        [403, 200, 409]
    );

    let mut other_agent = shell(DOUBTFUL);
    other_agent["agentId"] = json!("other");
    assert_eq!(admins[0].inspect(&other_agent)["decision"], "review");
    assert_ne!(ask(&agent, "git reset --hard HEAD~1"), id);

    let answers: Vec<_> = thread::scope(|scope| {
        let retries: Vec<_> = admins
            .iter()
            .cycle()
            .take(16)
            .map(|client| scope.spawn(|| client.inspect(&shell(DOUBTFUL))))
            .collect();
        retries.into_iter().map(|retry| retry.join().unwrap()).collect()
    });
    let (passed, held): (Vec<_>, Vec<_>) = answers.iter().partition(|answer| answer["decision"] == "allow");
    assert_eq!(passed.len(), 1);
    assert!(
        held.iter().all(|answer| answer["reviewRequestId"] == held[0]["reviewRequestId"]
            && answer["reviewRequestId"] != id)
    );
    assert_has(admins[0].fetch("/v1/receipts/bot:s"), &format!("review {id} approved by on-call"));
    assert_has(sandbox.run(&format!("replay review:{id}")).ok(), "approved by on-call");
    assert_has(sandbox.run(&format!("reviews show {id}")).ok(), "The approval was used");
    sandbox.run("audit verify").ok();
}

#[test]
fn an_approval_lifts_no_block_and_a_rejection_or_an_old_one_nothing() {
    let sandbox = Sandbox::open().with("IAGA_SENTINEL_APPROVAL_TTL", "1ms");
    let server = sandbox.serve("");
    for status in ["approved", "rejected"] {
        let id = ask(&server, DOUBTFUL);
        resolve(&server, &id, status);
        thread::sleep(std::time::Duration::from_millis(2));
        let shown = sandbox.run(&format!("reviews show {id}")).ok();
        assert_eq!(shown.contains("expired unused"), status == "approved", "{shown}");
        assert_ne!(ask(&server, DOUBTFUL), id);
    }

    let sandbox = Sandbox::open();
    let server = sandbox.serve("");
    sandbox.run(&format!("reviews approve {}", ask(&server, DOUBTFUL))).ok();
    server.post("/v1/profiles", &json!({ "agentId": "bot", "approvedTools": [] })).json(200);
    assert_eq!(server.inspect(&shell(DOUBTFUL))["decision"], "block");
}

#[test]
fn a_client_waits_for_a_decision_at_the_command_line() {
    let sandbox = Sandbox::open();
    let (server, token) = (sandbox.serve(""), github_token());
    let id = ask(&server, &format!("{DOUBTFUL} # {token}"));
    let shown = server.fetch("/v1/reviews").to_string()
        + &sandbox.run("reviews list").ok()
        + &sandbox.run(&format!("reviews show {id}")).ok();
    assert!(
        shown.contains("git reset --hard # [REDACTED")
            && shown.contains("risk-rules")
            && !shown.contains(&token),
        "{shown}"
    );

    let outcome = thread::scope(|scope| {
        let waiting = scope.spawn(|| server.fetch(&format!("/v1/reviews/{id}?wait=300")));
        sandbox.run(&format!("reviews reject {id}")).ok();
        waiting.join().unwrap()
    });
    assert_eq!(outcome["status"], "rejected");
    assert_eq!(server.fetch("/v1/audit")[1]["reviewStatus"], "rejected");
    // The sandbox sets no USER.
    assert_has(outcome.to_string(), &format!("{} (command line)", whoami::username().unwrap()));
}

#[test]
fn the_sandbox_queue_gives_an_impact_and_resolves_with_its_review() {
    let sandbox = Sandbox::open();
    let server = sandbox.serve("");
    let id = server.inspect(&action("db_query", "sql", json!({ "query": "DELETE FROM orders" })))["reviewRequestId"].clone();
    let entry = &server.fetch("/v1/sandbox/pending")[0];
    let found = [
        "/executionId",
        "/dbOperations/0/table",
        "/dbOperations/0/bounded",
        "/impact/reversible",
        "/impact/estimatedRowsAffected",
    ];
    assert_eq!(
        json!(found.map(|pointer| entry.pointer(pointer).unwrap())),
        json!([id, "orders", false, false, null])
    );

    server.send("POST", &format!("/v1/sandbox/{}/approve", id.as_str().unwrap()), "").json(200);
    assert_eq!(
        (server.fetch("/v1/sandbox/pending"), &server.fetch("/v1/reviews")[0]["status"]),
        (json!([]), &json!("approved"))
    );
}

#[test]
fn an_approval_covers_only_the_findings_that_the_approver_saw() {
    let sandbox = Sandbox::open();
    let server = sandbox.serve("");
    let id = ask(&server, DOUBTFUL);
    resolve(&server, &id, "approved");
    server.post("/v1/profiles", &json!({ "agentId": "bot", "baselineActionTypes": [] })).json(200);
    assert_ne!(ask(&server, DOUBTFUL), id);

    let long = (0..60).map(|index| format!("touch f{index}; ")).collect::<String>() + "rm -rf ~/Documents";
    assert_has(&server.fetch(&format!("/v1/reviews/{}", ask(&server, &long)))["effects"], "Documents");
}
