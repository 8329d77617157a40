#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod rules;
mod templates;
mod verify;

use iaga_access::Access;
use iaga_plugin_sdk::{ActionKind, Finding, Input, Inspector, Report, Tool, Verdict, testing};
use serde_json::{Value, json};

fn action(workspace: &Value, kind: ActionKind, tool: &str, payload: &Value) -> Input {
    let mut input = testing::input(kind, tool, payload);
    let mut workspace = workspace.clone();
    workspace["workspaceId"] = json!("ws");
    input.agent.workspace = workspace.to_string();
    input
}

fn at(mut input: Input, time: &str) -> Input {
    input.time_ms = time.parse::<jiff::Timestamp>().unwrap().as_millisecond().try_into().unwrap();
    input
}

fn scored(input: Input, score: u8) -> Input {
    input.with_report("risk-rules", Report::from_iter([Finding::review("risk", "risk").score(score)]))
}

fn verdict(input: &Input) -> Verdict {
    let findings = Access::default().inspect(input).unwrap().findings;
    findings.iter().map(|finding| finding.verdict).max().unwrap_or(Verdict::Allow)
}

fn call(name: &str, arguments: &Value) -> Value {
    serde_json::from_str(&Access::default().call(name, &arguments.to_string()).unwrap().unwrap()).unwrap()
}
