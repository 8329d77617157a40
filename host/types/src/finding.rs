//! What plugins say about an action, and how a person loosens it.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Verdict;
use crate::word::word_enum;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub plugin: String,
    pub rule: String,
    pub category: String,
    pub verdict: Verdict,
    pub score: u8,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    /// What a failed plugin said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The action could not be judged. No override or observe mode lifts such a finding.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub failure: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lifted_by: Option<Lift>,
}

word_enum! {
    /// How a person has let an action run in spite of a finding.
    Lift {
        Observe = "observe",
        Override = "override",
        Approval = "approval",
    }
}

impl Finding {
    pub fn name(&self) -> String {
        format!("{}[{}]", self.plugin, self.rule)
    }

    /// Its line in a receipt.
    pub fn reason(&self) -> String {
        format!("{}: {}", self.name(), self.message)
    }

    /// Whether it keeps the action from running.
    pub fn stops(&self) -> bool {
        self.verdict != Verdict::Allow && self.lifted_by.is_none()
    }

    /// Without the fields that may quote the payload.
    #[must_use]
    pub fn without_quotes(&self) -> Self {
        Self { target: None, advice: None, detail: None, ..self.clone() }
    }
}

/// One entry of a plugin's list of rules.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Rule {
    #[serde(default)]
    pub plugin: String,
    pub rule: String,
    pub category: String,
    pub verdict: Verdict,
    pub message: String,
    pub advice: Option<String>,
    pub example: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Effect {
    pub kind: String,
    /// The name, or for an unnamed target the text that stands in its place.
    pub target: String,
    pub named: bool,
    pub traits: Vec<String>,
    pub origin: String,
}

/// A person's decision to lift one rule for a while.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Override {
    pub id: String,
    pub plugin: String,
    pub rule: String,
    /// Every agent, if none.
    pub agent_id: Option<String>,
    pub reason: String,
    pub person: String,
    #[schemars(with = "String")]
    pub created_at: Timestamp,
    #[schemars(with = "String")]
    pub expires_at: Timestamp,
    /// By a person. Unlike a time, this holds when the clock is set back.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ended: bool,
}

impl Override {
    pub fn is_over(&self, now: Timestamp) -> bool {
        self.ended || self.expires_at <= now
    }

    pub fn lifts(&self, finding: &Finding, agent_id: &str, now: Timestamp) -> bool {
        (&self.plugin, &self.rule) == (&finding.plugin, &finding.rule)
            && self.agent_id.as_ref().is_none_or(|only| only == agent_id)
            && self.created_at <= now
            && !self.is_over(now)
    }
}
