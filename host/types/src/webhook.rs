//! Where events go, and those that have not arrived yet.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::Verdict;
use crate::word::word_enum;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Webhook {
    pub id: String,
    pub url: String,
    /// Never shown again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
    /// Empty means all.
    pub event_filter: Vec<EventKind>,
    /// Narrows `action_governed`. Empty means all.
    pub decisions: Vec<Verdict>,
    /// For the sink: `json` or `slack` for the built-in one.
    pub format: String,
    /// The plugin that shapes and signs its requests.
    pub sink: String,
    pub created_at: String,
    /// False once the endpoint has answered 410.
    pub active: bool,
}

word_enum! {
    EventKind {
        ActionGoverned = "action_governed",
        ReviewCreated = "review_created",
        ReviewResolved = "review_resolved",
        Checkpoint = "checkpoint",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Delivery {
    pub id: String,
    pub webhook_id: String,
    pub webhook_url: String,
    /// The same on every attempt.
    pub event_id: String,
    pub event_type: EventKind,
    #[schemars(with = "serde_json::Value")]
    pub payload: Box<RawValue>,
    pub error: String,
    pub attempts: u32,
    pub failed_at: String,
    /// Null when only a replay will try it again.
    pub next_attempt_at: Option<String>,
}
