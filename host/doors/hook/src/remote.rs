//! Asks a server for the verdict.

use iaga_config::variable;
use iaga_types::{Content, Request, parse_json, shortened};
use serde_json::{Value, json};

use crate::answer::Ruling;
use crate::hook::Failure;

#[derive(serde::Deserialize)]
struct Scanned {
    decision: iaga_types::Verdict,
    details: Vec<iaga_types::Finding>,
}

pub fn base_url() -> Option<String> {
    variable("IAGA_BASE_URL")
}

/// Any answer but a verdict is a failure. The hook's own deadline bounds the wait.
pub fn ask(base_url: &str, request: &Request) -> Result<Ruling, Failure> {
    // The agent's proxy would see the key and the payload, and could answer for the server.
    let config = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
    let client: ureq::Agent = config.build().into();
    let (route, body) = match &request.result {
        None => ("inspect", json!(request)),
        Some(result) => ("response/scan", scan_body(request, result)),
    };
    let mut post = client
        .post(format!("{}/v1/{route}", base_url.trim_end_matches('/')))
        .content_type("application/json");
    if let Some(key) = variable("IAGA_API_KEY") {
        post = post.header("Authorization", format!("Bearer {key}"));
    }
    // The URL is not quoted, since it may hold a password.
    let unreachable = |error| format!("the server at IAGA_BASE_URL gave no answer: {error}");
    let mut response = post.send(body.to_string()).map_err(unreachable)?;
    let body = response.body_mut().read_to_vec().map_err(unreachable)?;
    if response.status() != 200 {
        let said = shortened(&String::from_utf8_lossy(&body), 300);
        return Err(format!("the server at IAGA_BASE_URL answered {}: {said}", response.status()).into());
    }
    let ruling = if request.result.is_some() {
        parse_json(&body).map(|Scanned { decision, details }| Ruling { decision, findings: details })
    } else {
        parse_json(&body)
    };
    ruling.map_err(|error| format!("the server at IAGA_BASE_URL gave no verdict: {error}").into())
}

fn scan_body(Request { agent_id, action, metadata, scene, .. }: &Request, result: &Content) -> Value {
    json!({ "requestId": "hook", "agentId": agent_id, "toolName": action.tool_name, "responsePayload": result, "action": action, "metadata": metadata, "scene": scene })
}
