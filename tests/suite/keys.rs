//! Who may call the server.

use crate::support::*;

const ADMIN: &str = "a bootstrap secret";

fn locked() -> (Sandbox, Server, Client) {
    let secret = ADMIN.replace(' ', "-");
    let sandbox = Sandbox::new().with("IAGA_SENTINEL_BOOTSTRAP_API_KEY", &secret);
    let server = sandbox.serve("--seed-demo");
    let admin = server.with_key(&secret);
    (sandbox, server, admin)
}

fn new_key(admin: &Client, request: Value) -> (Client, String) {
    let made = admin.post("/v1/auth/keys", &request).json(201);
    (admin.with_key(made["key"].as_str().unwrap()), made["id"].as_str().unwrap().to_owned())
}

#[test]
fn only_a_person_is_shown_a_first_key() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve("");
    server.post("/v1/inspect", &shell("ls")).refusal(401);
    assert_has(server.stop(), "iaga gen-key");

    let mut terminal = sandbox.at_terminal("serve --port 0", "");
    let key = terminal.after("shown only now:");
    let client = Client::new(&terminal.after("listening on "));
    assert_eq!(client.with_key(&key).inspect(&shell("ls"))["decision"], "allow");
}

#[test]
fn an_agent_key_asks_for_verdicts_and_manages_nothing() {
    let (_sandbox, _server, admin) = locked();
    let (agent, _) = new_key(&admin, json!({ "label": "a", "scope": "agent" }));
    assert_eq!(agent.inspect(&shell("ls"))["decision"], "allow");
    for route in [
        "GET /v1/auth/keys",
        "POST /v1/auth/keys",
        "GET /v1/audit",
        "GET /v1/audit/export",
        "GET /v1/receipts",
        "GET /v1/receipts/bot:s",
        "POST /v1/profiles",
        "PUT /v1/profiles/bot",
        "DELETE /v1/workspaces/ws-demo",
        "POST /v1/plugins/reload",
        "POST /v1/rate-limit/config",
        "GET /v1/profiles/cli-runner",
    ] {
        let (method, path) = route.split_once(' ').unwrap();
        assert_eq!(agent.send(method, path, "").json(403)["error"], "admin_scope_required", "{route}");
    }
}

#[test]
fn a_bound_key_speaks_for_one_agent_and_sees_its_data_alone() {
    let (_sandbox, _server, admin) = locked();
    let (bound, _) = new_key(&admin, json!({ "label": "a", "agentId": "cli-runner" }));
    let mut spending = shell("ls");
    spending["usage"] = json!({ "provider": "p", "model": "m", "costUsd": 1 });
    admin.inspect(&spending);

    assert_eq!(bound.post("/v1/inspect", &spending).json(403)["error"], "scope_mismatch");
    assert_eq!(bound.fetch("/v1/cost/summary")["summary"]["totalActions"], 0);
    assert_eq!(bound.fetch("/v1/profiles"), json!([admin.fetch("/v1/profiles/cli-runner")]));
    assert_eq!(bound.fetch("/v1/workspaces"), json!([admin.fetch("/v1/workspaces/ws-cli")]));
}

#[test]
fn a_misspelt_field_is_refused_rather_than_left_at_its_wider_default() {
    let (_sandbox, _server, admin) = locked();
    for (route, mut body, misspelt) in [
        ("auth/keys", json!({ "label": "a" }), "agent_id"),
        ("nhi/identities", json!({ "agentId": "a" }), "capabilites"),
        ("nhi/tokens", json!({ "agentId": "a", "capabilities": ["*"] }), "ttl"),
        ("webhooks", json!({ "url": "http://127.0.0.1:1/" }), "secert"),
    ] {
        body[misspelt] = json!("a");
        assert_has(admin.post(&format!("/v1/{route}"), &body).json(422)["message"].to_string(), misspelt);
    }
}

#[test]
fn a_deleted_key_stops_working_at_once_and_none_is_stored() {
    let (sandbox, server, admin) = locked();
    let (second, id) = new_key(&admin, json!({ "label": "second" }));
    second.fetch("/v1/audit");
    assert_eq!(admin.send("DELETE", &format!("/v1/auth/keys/{id}"), "").status, 204);
    second.send("GET", "/v1/audit", "").refusal(401);

    let log = server.stop();
    let stored: String = sandbox.texts("SELECT document FROM rules").concat();
    assert!(!(log + &stored).contains(&ADMIN.replace(' ', "-")));
}

#[test]
fn open_mode_keeps_web_pages_out() {
    let sandbox = Sandbox::open().with("IAGA_SENTINEL_CORS_ORIGINS", "https://ops.example/");
    let server = sandbox.serve("");
    let audit = |header, value| server.with_header(header, value).send("GET", "/v1/audit", "");
    assert_has(audit("origin", "https://evil.example").refusal(403), "Origin");
    assert_has(audit("host", "evil.example:4010").refusal(403), "Host");
    assert_eq!(audit("origin", &server.url).status, 200);
    assert_eq!(
        audit("origin", "https://ops.example").headers["access-control-allow-origin"],
        "https://ops.example"
    );
}
