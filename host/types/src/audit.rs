//! The searchable record of each verdict.

use std::collections::BTreeMap;
use std::sync::Arc;

use iaga_receipts::Usage;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::word::word_enum;
use crate::{ActionType, Effect, Finding, Phase, Verdict};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AuditRow {
    /// Its place in the ledger, from 1.
    pub id: u64,
    pub event_id: String,
    pub agent_id: String,
    pub tenant_id: Option<String>,
    pub framework: String,
    pub action_type: ActionType,
    pub tool_name: String,
    pub input_sha256: String,
    pub decision: Verdict,
    pub timestamp: String,
    pub reasons: Vec<String>,
    pub review_status: ReviewStatus,
    pub risk_score: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    pub phase: Phase,
    /// The start of the payload, with secrets redacted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    pub findings: Vec<Finding>,
    pub effects: Vec<Effect>,
    /// How long the plugins took.
    pub duration_micros: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review_request_id: Option<String>,
    /// As opposed to sharing an earlier one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub opens_review: bool,
    /// Kept only when it has flags.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advisory: Option<Arc<Advisory>>,
    #[serde(flatten)]
    pub receipt: Option<ReceiptId>,
}

/// Where a verdict's receipt is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReceiptId {
    pub run_id: String,
    pub receipt_seq: u64,
}

word_enum! {
    ReviewStatus {
        NotRequired = "not_required",
        Pending = "pending",
        Approved = "approved",
        Rejected = "rejected",
    }
}

/// Both times are inclusive.
#[derive(Clone, Debug, Default)]
pub struct AuditFilter {
    pub agent_id: Option<String>,
    pub decision: Option<Verdict>,
    pub from: Option<Timestamp>,
    pub to: Option<Timestamp>,
    pub tool_name: Option<String>,
    /// Part of the summary, or of a name in the row, in any letter case.
    pub text: Option<String>,
    /// Both ids are exclusive.
    pub after: Option<u64>,
    pub before: Option<u64>,
}

/// Signals from an agent's history. They never move a verdict, and no receipt covers them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Advisory {
    /// Always false.
    #[serde(default)]
    pub signed: bool,
    pub score: f64,
    pub signals: BTreeMap<String, f64>,
    pub flags: Vec<String>,
}

impl AuditRow {
    /// Without all that quotes the payload.
    pub fn forget_action(&mut self) {
        self.summary = None;
        self.effects.clear();
        self.findings = self.findings.iter().map(Finding::without_quotes).collect();
    }
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AuditStats {
    pub total_events: u64,
    pub decisions: BTreeMap<String, u64>,
    /// Each is a name and a count.
    #[schemars(with = "Vec<[serde_json::Value; 2]>")]
    pub top_agents: Vec<(String, u64)>,
    #[schemars(with = "Vec<[serde_json::Value; 2]>")]
    pub top_tools: Vec<(String, u64)>,
    pub avg_risk_score: f64,
}
