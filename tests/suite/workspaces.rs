//! Workspace rules, templates, and the advice beside a verdict.

use crate::support::*;

#[test]
fn a_workspace_rule_decides_and_outlasts_a_change_of_its_workspace() {
    let sandbox = Sandbox::open();
    let server = sandbox.serve("");
    let workspace =
        json!({ "workspaceId": "w", "tools": [{ "toolName": "bash", "requiresHumanReview": true }] });
    server.post("/v1/workspaces", &workspace).json(200);
    server.post("/v1/profiles", &json!({ "agentId": "bot", "workspaceId": "w" })).json(200);
    let rule = |conditions| {
        let rule = json!({ "id": "r", "name": "listing", "decision": "allow", "conditions": conditions });
        server.post("/v1/workspaces/w/rules", &rule)
    };
    assert_has(rule(json!({ "timeWindow": { "start": "25:00", "end": "09:00" } })).refusal(422), "start");
    rule(json!({ "payloadContains": ["ls"] })).json(201);
    server.post("/v1/workspaces", &workspace).json(200);
    assert_eq!(
        ["ls", "pwd"].map(|command| server.inspect(&shell(command))["decision"].clone()),
        ["allow", "review"]
    );
    assert_eq!(server.fetch("/v1/policy/verify/w")["workspaceId"], "w");
}

#[test]
fn feedback_moves_only_the_advice() {
    let sandbox = Sandbox::open();
    let server = sandbox.serve("");
    let before = server.inspect(&shell("cat .env"));
    for _ in 0..5 {
        server.post("/v1/risk/feedback", &json!({ "feedback": "false_positive" })).json(200);
    }
    let after = server.inspect(&shell("cat .env"));
    assert_eq!((&after["risk"], &after["advisory"]["signed"]), (&before["risk"], &json!(false)));
    assert_ne!(after["advisory"]["score"], before["advisory"]["score"]);
}

#[test]
fn each_template_is_a_workspace() {
    let sandbox = Sandbox::open();
    let server = sandbox.serve("");
    let listed = server.fetch("/v1/templates")["templates"].as_array().unwrap().clone();
    assert_eq!(listed.len(), 5);
    for id in listed.iter().map(|template| template["templateId"].as_str().unwrap()) {
        server.post("/v1/workspaces", &server.fetch(&format!("/v1/templates/{id}"))["workspace"]).json(200);
    }
}
