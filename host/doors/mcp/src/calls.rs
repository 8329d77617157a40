//! Judges a `tools/call`, and forwards, holds, refuses or answers it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use iaga_gate::Decision;
use iaga_hook::explain;
use iaga_types::{
    Action, ActionType, MAX_REQUEST_BYTES, Notes, Payload, Request, ReviewStatus, Verdict, parse_json,
};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::cache::Ticket;
use crate::message::{self, INVALID_PARAMS, Message};
use crate::proxy::{Asked, Proxy};

const LOOK_EVERY: Duration = Duration::from_millis(100);
const MAX_FINDINGS: usize = 3;
/// A file that is written travels in the arguments.
const MAX_PARAMS_BYTES: usize = 8 * MAX_REQUEST_BYTES;

/// A call that the server is working on.
pub struct Call {
    pub request: Request,
    /// With none, it may have changed what is cached.
    pub ticket: Option<Ticket>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object with a name and arguments")]
struct Params {
    name: String,
    arguments: Option<Payload>,
    /// These three make it one step of a longer exchange.
    input_responses: Option<BTreeMap<String, Box<RawValue>>>,
    request_state: Option<IgnoredAny>,
    task: Option<IgnoredAny>,
}

struct Pending {
    id: Value,
    line: String,
    action: Action,
    is_one_step: bool,
}

impl Proxy {
    pub fn call(self: &Arc<Self>, line: &str, Message { id, params, .. }: &Message<'_>) {
        let params = params.map_or("null", RawValue::get);
        let parsed = if params.len() > MAX_PARAMS_BYTES {
            Err(format!("over the limit of {} MiB", MAX_PARAMS_BYTES >> 20))
        } else {
            parse_json::<Params>(params.as_bytes()).map_err(|error| error.to_string())
        };
        let Params { name, arguments, input_responses, request_state, task } = match parsed {
            Ok(params) => params,
            Err(error) => {
                return self.tell_client(&message::error(id, INVALID_PARAMS, &format!("params: {error}")));
            }
        };
        input_responses.iter().flatten().for_each(|(_, response)| self.note_roots(response.get()));
        let is_one_step = input_responses.is_some() || request_state.is_some() || task.is_some();
        let action = Action {
            kind: ActionType::of_tool(&name),
            tool_name: name,
            payload: arguments.unwrap_or_else(|| Payload::of(&[])),
        };
        let pending = Pending { id: id.clone(), line: line.to_owned(), action, is_one_step };

        let Some(refused) = self.judge(&pending) else { return };
        match refused.audit.review_request_id.clone().filter(|_| !self.options.hold.is_zero()) {
            None => self.refuse(id, &refused, ""),
            Some(review_id) => {
                self.asked.lock().insert(id.to_string(), Asked::Held);
                let proxy = Arc::clone(self);
                thread::spawn(move || proxy.hold(&pending, &review_id, &refused));
            }
        }
    }

    /// Returns the decision if it is a refusal. Anything else has been dealt with.
    fn judge(&self, Pending { id, line, action, is_one_step }: &Pending) -> Option<Decision> {
        let definition = self.definitions.of(&self.gate, &action.tool_name);
        let is_cacheable = !is_one_step && definition.only_reads(&action.tool_name);
        let cached = is_cacheable.then(|| self.cache.lock().get(action)).flatten();
        let request = Request {
            notes: Notes {
                definition_changed: definition.needs_review(),
                cache_hit: cached.is_some(),
                ..Notes::default()
            },
            usage: cached.as_ref().map(|cached| cached.usage.clone()),
            ..self.request(action.clone())
        };
        let judged = request.check().map_err(|problem| problem.to_string());
        let decision =
            match judged.and_then(|()| self.gate.inspect(request).map_err(|refused| refused.to_string())) {
                Ok(decision) if decision.judgement.verdict != Verdict::Allow => return Some(decision),
                Ok(decision) => decision,
                Err(error) => {
                    self.tell_client(&message::error(id, INVALID_PARAMS, &error));
                    return None;
                }
            };
        if decision.audit.review_status == ReviewStatus::Approved {
            self.definitions.accept(&self.gate, &action.tool_name, definition);
        }

        let request = Request { notes: Notes::default(), usage: None, ..decision.request };
        if let Some(cached) = cached {
            let screened = self.screen(id, request, "result", &cached.result, true);
            self.tell_client(&screened.unwrap_or_else(|| message::answer(id, "result", &cached.result)));
            return None;
        }
        let ticket = self.cache.lock().begin(is_cacheable, &request, &decision.judgement.effects);
        self.asked.lock().insert(id.to_string(), Asked::Call(Box::new(Call { request, ticket })));
        self.tell_server(line);
        None
    }

    fn hold(&self, pending: &Pending, review_id: &str, refused: &Decision) {
        let (key, deadline) = (pending.id.to_string(), Instant::now() + self.options.hold);
        let mut status = ReviewStatus::Pending;
        while status == ReviewStatus::Pending
            && Instant::now() < deadline
            && self.asked.lock().contains_key(&key)
        {
            thread::sleep(LOOK_EVERY);
            status = self.gate.ledger.review(review_id).ok().flatten().map_or(status, |review| review.status);
        }
        // A call that was cancelled gets no answer.
        if self.asked.lock().remove(&key).is_none() {
            return;
        }
        match status {
            ReviewStatus::Approved => {
                self.judge(pending).iter().for_each(|again| self.refuse(&pending.id, again, ""))
            }
            ReviewStatus::Rejected => {
                self.refuse(&pending.id, refused, "Blocked: a person has rejected this call.")
            }
            _ => self.refuse(&pending.id, refused, ""),
        }
    }

    fn refuse(&self, id: &Value, Decision { judgement, audit, .. }: &Decision, heading: &str) {
        let heading = match &audit.review_request_id {
            _ if !heading.is_empty() => heading.to_owned(),
            Some(review) => format!(
                "Not run: it needs a person's review ({review}). Once that is approved, make the same call again."
            ),
            None => "Blocked by iaga.".to_owned(),
        };
        let findings =
            judgement.findings.iter().filter(|finding| finding.stops()).take(MAX_FINDINGS).map(explain);
        let governance = json!({ "governance": audit.decision, "riskScore": audit.risk_score, "reasons": audit.reasons, "tool": audit.tool_name, "reviewId": audit.review_request_id });
        self.tell_client(&message::refusal(
            id,
            &[heading].into_iter().chain(findings).collect::<Vec<_>>().join("\n"),
            governance,
        ));
    }
}
