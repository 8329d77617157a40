#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

use iaga_access::Access;
use iaga_plugin_sdk::{ActionKind, Input, Inspector, Verdict, testing};
use serde_json::{Value, json};

fn fetch(profile: Value, mut workspace: Value, payload: Value) -> Input {
    let mut input = testing::input(ActionKind::Http, "http.fetch", &payload);
    workspace["workspaceId"] = json!("ws");
    input.agent.profile = profile.to_string();
    input.agent.workspace = workspace.to_string();
    input.action.requested_secrets = vec!["secretref://prod/token".into()];
    input
}

fn found(input: &Input) -> Vec<(Verdict, String)> {
    Access::default().inspect(input).unwrap().findings.into_iter().map(|f| (f.verdict, f.message)).collect()
}

fn tool(name: &str, types: &[&str], cap: &str, human: bool) -> Value {
    json!({"toolName": name, "allowedActionTypes": types, "maxDecision": cap, "requiresHumanReview": human})
}

#[test]
fn each_condition_sets_its_floor() {
    use Verdict::{Block, Review};

    let only = |tool| json!({ "tools": [tool] });
    for (profile, workspace, verdict, phrase) in [
        (json!({}), json!({"allowedProtocols": ["mcp"]}), Block, "is not allowed for workspace"),
        (json!({}), json!({"tools": []}), Block, "is not registered in workspace policy"),
        (json!({}), only(tool("http.fetch", &["shell"], "allow", false)), Block, "cannot run action type"),
        (json!({"approvedTools": ["HTTP.fetch"]}), json!({}), Block, "is not approved for tool"),
        (json!({}), json!({"allowedDomains": ["test"]}), Block, "is outside allowed workspace domains"),
        (json!({"approvedSecrets": []}), json!({}), Block, "denied by vault policy"),
        (json!({}), only(tool("http.*", &["http"], "allow", true)), Review, "requires human review"),
        (json!({}), only(tool("*", &["http"], "review", false)), Review, "is capped at review"),
        (json!({}), only(tool("*", &["http"], "block", false)), Block, "is capped at block"),
        (json!({"baselineActionTypes": ["shell"]}), json!({}), Review, "is outside baseline"),
    ] {
        let found = found(&fetch(profile, workspace, json!({"url": "https://api.test/x"})));
        assert!(
            matches!(&found[..], [(v, message)] if *v == verdict && message.contains(phrase)),
            "{found:?}"
        );
    }
}

#[test]
fn globs_and_absent_lists_let_a_call_pass() {
    let payload = json!({"url": "https://API.test/x", "endpoint": "/users"});
    assert_eq!(found(&fetch(json!({}), json!({}), payload.clone())), []);
    let profile = json!({"approvedTools": ["http.*"], "approvedSecrets": ["secretref://prod/*"]});
    let tools = [tool("http.fetch*", &[], "block", true), tool("http.fetch", &["http"], "allow", false)];
    assert_eq!(found(&fetch(profile, json!({"allowedDomains": ["*.Test"], "tools": tools}), payload)), []);
}

#[test]
fn an_allowed_destination_does_not_cover_for_another() {
    let payload = json!({"destination": "api.test", "url": "https://evil.test"});
    assert_eq!(found(&fetch(json!({}), json!({"allowedDomains": ["api.test"]}), payload)).len(), 1);
}

#[test]
fn only_the_well_known_mcp_tools_have_a_schema() {
    let mut input = fetch(json!({}), json!({}), json!({"destination": "api.test", "session_id": "s"}));
    assert_eq!(found(&input), []);
    input.agent.framework = "my-MCP-client".into();
    assert!(found(&input)[0].1.contains("schema validation failed: http.fetch needs the string `method`"));
    input.action.tool = "search".into();
    assert_eq!(found(&input), []);
}

#[test]
fn the_domains_hold_for_every_address_and_for_no_path() {
    let blocks = |kind: ActionKind, payload| {
        let mut input = fetch(json!({}), json!({"allowedDomains": ["A.test."]}), payload);
        input.action.kind = kind.into();
        !found(&input).is_empty()
    };
    assert!(blocks(ActionKind::Http, json!({"urls": ["https://a.test", "https://b.test"]})));
    assert!(blocks(ActionKind::Custom, json!({"uri": "https://b.test"})));
    assert!(blocks(ActionKind::Custom, json!({"destination": "//b.test"})));
    assert!(blocks(ActionKind::Http, json!({"destination": "/tmp/x"})));
    assert!(!blocks(ActionKind::Custom, json!({"destination": "/tmp/x", "uri": "memo://1"})));
    assert!(!blocks(ActionKind::Http, json!({"url": "https://a.test"})));
}
