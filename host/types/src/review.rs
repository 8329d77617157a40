//! An action that waits for a person.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{ActionType, Effect, Finding, ReviewStatus, Verdict, is_in_force};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    pub id: String,
    /// The id of the audit row that opened it.
    pub position: u64,
    pub agent_id: String,
    pub workspace_id: String,
    pub session_id: Option<String>,
    pub tool_name: String,
    pub action_type: ActionType,
    /// With its secrets redacted. Null if they could not be looked for, or once it is pruned.
    #[schemars(with = "Option<serde_json::Value>")]
    pub payload: Option<Box<RawValue>>,
    /// The receipt's `input_hash`.
    pub input_sha256: String,
    /// Covers that, the working directory, the requested secrets and the findings. An approval is for this alone.
    pub action_key: String,
    pub effects: Vec<Effect>,
    pub findings: Vec<Finding>,
    pub decision: Verdict,
    pub status: ReviewStatus,
    pub risk_score: u8,
    pub reasons: Vec<String>,
    pub created_at: String,
    pub updated_at: String,
    pub resolved_by: Option<String>,
    /// Until when an approval can be used.
    #[schemars(with = "Option<String>")]
    pub expires_at: Option<Timestamp>,
    /// When the approved action was let through.
    pub released_at: Option<String>,
}

impl Review {
    /// Whether a repeat of its action has to look at it.
    pub fn is_open(&self) -> bool {
        self.status != ReviewStatus::Rejected && self.released_at.is_none()
    }

    /// Whether it holds an approval that is unused and in force.
    pub fn releases_at(&self, now: Timestamp) -> bool {
        let span = self.updated_at.parse().ok().zip(self.expires_at);
        self.is_open() && span.is_some_and(|(approved, end)| is_in_force(approved, end, now))
    }
}
