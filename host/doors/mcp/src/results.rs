//! What the server answers passes the plugins before the model sees it.

use iaga_hook::explain;
use iaga_types::{Action, ActionType, Payload, Request, Verdict};
use serde_json::{Value, json};

use crate::calls::Call;
use crate::message::{self, INTERNAL_ERROR, Message};
use crate::proxy::{Asked, Proxy};

/// Besides `tools/call`, these bring content for the model.
const CONTENT: [&str; 3] = ["resources/read", "prompts/get", "tasks/result"];

impl Proxy {
    /// What to send in place of the server's answer, if anything.
    pub fn answer(&self, asked: Asked, Message { id, result, error, .. }: &Message<'_>) -> Option<String> {
        let (key, json) = match (result, error) {
            (Some(result), None) => ("result", result.get()),
            (None, Some(error)) => ("error", error.get()),
            _ if matches!(asked, Asked::Method(_)) && error.is_none() => return None,
            _ => {
                return Some(message::error(
                    id,
                    INTERNAL_ERROR,
                    "the MCP server's answer has no single result or error",
                ));
            }
        };
        match asked {
            Asked::Call(call) => {
                let Call { request, ticket } = *call;
                self.cache.lock().end(ticket, &request.action, result.map(|result| result.get()));
                self.screen(id, request, key, json, true)
            }
            Asked::Method(method) if method == "tools/list" && key == "result" => {
                match self.definitions.take_in(self, json) {
                    Ok(listed) => listed.map(|listed| message::answer(id, key, &listed)),
                    Err(error) => {
                        let message = format!("iaga could not pin the server's tools: {error}");
                        Some(message::error(id, INTERNAL_ERROR, &message))
                    }
                }
            }
            Asked::Method(method) if CONTENT.contains(&method.as_str()) => {
                let action =
                    Action { kind: ActionType::Custom, tool_name: method, payload: Payload::of(&[]) };
                self.screen(id, self.request(action), key, json, false)
            }
            Asked::Method(_) | Asked::Held => None,
        }
    }

    /// Redacts secrets, puts a warning before what needs a review, and withholds what is blocked.
    pub fn screen(
        &self,
        id: &Value,
        request: Request,
        key: &str,
        json: &str,
        is_tool: bool,
    ) -> Option<String> {
        let withheld = |why: &str| {
            let text = format!("The server answered, but iaga has withheld the answer.\n{why}");
            Some(if is_tool {
                message::refusal(id, &text, json!({ "governance": "block" }))
            } else {
                message::error(id, INTERNAL_ERROR, &text)
            })
        };
        let screened = serde_json::from_str(json).map_err(|error| error.to_string()).and_then(|result| {
            self.gate
                .screen(Request { result: Some(result), ..request })
                .map_err(|refused| refused.to_string())
        });
        let judgement = match screened {
            Ok(decision) => decision?.judgement,
            Err(error) => return withheld(&error),
        };
        let why = judgement.beyond_redaction().map(explain).collect::<Vec<_>>().join("\n");
        let verdict = judgement.beyond_redaction().map(|finding| finding.verdict).max();
        let Some(redacted) = judgement.redacted.as_ref().filter(|_| verdict != Some(Verdict::Block)) else {
            // The findings' targets would quote what is being withheld.
            return withheld(
                &judgement.beyond_redaction().map(iaga_types::Finding::reason).collect::<Vec<_>>().join("\n"),
            );
        };
        let mut result: Value = serde_json::from_str(redacted).unwrap_or_default();
        match result.get_mut("content").and_then(Value::as_array_mut).filter(|_| verdict.is_some()) {
            Some(content) => {
                content.insert(0, json!({ "type": "text", "text": format!("A warning from iaga about this result:\n{why}") }));
                Some(message::answer(id, key, &result.to_string()))
            }
            None => Some(message::answer(id, key, redacted)),
        }
    }
}
