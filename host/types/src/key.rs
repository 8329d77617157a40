//! API keys, without their secret.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::is_in_force;
use crate::word::word_enum;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ApiKey {
    pub id: String,
    pub label: String,
    pub created_at: String,
    pub scope: Scope,
    /// The only agent that the key may speak for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub expires_at: Option<Timestamp>,
    /// The types of action and the tools that a token is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capabilities: Option<Vec<String>>,
}

word_enum! {
    #[derive(Default)]
    Scope {
        #[default]
        Admin = "admin",
        Agent = "agent",
    }
}

impl ApiKey {
    pub fn is_live(&self) -> bool {
        let holds_until =
            |end| self.created_at.parse().is_ok_and(|made| is_in_force(made, end, Timestamp::now()));
        self.expires_at.is_none_or(holds_until)
    }
}
