//! What the operator sets for an agent. A list left out restricts nothing; an empty one allows nothing.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::number::whole;
use crate::word::word_enum;
use crate::{ActionType, Problem, Protocol, Verdict, case_blind_verdict, check_identifier};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a profile object")]
pub struct Profile {
    /// A name or a glob.
    pub agent_id: String,
    #[serde(default, deserialize_with = "workspace_id", skip_serializing_if = "Option::is_none")]
    pub workspace_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub framework: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Option::is_none")]
    pub approved_tools: Option<Vec<String>>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Option::is_none")]
    pub approved_secrets: Option<Vec<String>>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Option::is_none")]
    pub baseline_action_types: Option<Vec<ActionType>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_trust: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tenant_id: Option<String>,
    /// Record what would have been stopped, and let it run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub observe: bool,
    /// Read and checked by plugins alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guard: Option<Value>,
}

word_enum! {
    Role {
        Builder = "builder",
        Researcher = "researcher",
        Operator = "operator",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a workspace object")]
pub struct Workspace {
    pub workspace_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tenant_id: Option<String>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Option::is_none")]
    pub allowed_protocols: Option<Vec<Protocol>>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Option::is_none")]
    pub allowed_domains: Option<Vec<String>>,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Option::is_none")]
    pub tools: Option<Vec<ToolPolicy>>,
    #[serde(default = "default_block", deserialize_with = "whole")]
    pub threshold_block: u8,
    #[serde(default = "default_review", deserialize_with = "whole")]
    pub threshold_review: u8,
    /// Read and checked by plugins alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a tool object")]
pub struct ToolPolicy {
    pub tool_name: String,
    #[serde(default, deserialize_with = "list", skip_serializing_if = "Option::is_none")]
    pub allowed_action_types: Option<Vec<ActionType>>,
    #[serde(default = "allow", deserialize_with = "case_blind_verdict")]
    pub max_decision: Verdict,
    #[serde(default)]
    pub requires_human_review: bool,
}

/// The scores from which a finding needs a review or blocks.
#[derive(Clone, Copy, Debug)]
pub struct Thresholds {
    pub review: u8,
    pub block: u8,
}

impl Profile {
    pub fn new(agent_id: &str) -> Self {
        Self { agent_id: agent_id.to_owned(), ..Self::default() }
    }

    pub fn check(&self) -> Result<(), Problem> {
        check_identifier("agentId", &self.agent_id)?;
        check_names("agentId", [&self.agent_id])?;
        check_names("approvedTools", self.approved_tools.iter().flatten())?;
        self.workspace_id.as_ref().map_or(Ok(()), |id| check_identifier("workspaceId", id))?;
        if self.tool_trust.is_some_and(|trust| !(0.0..=1.0).contains(&trust)) {
            return Err(Problem::new("toolTrust", "must be between 0 and 1"));
        }
        Ok(())
    }

    /// Whether it only tunes the guard for this agent, and so says nothing about who else may act.
    pub fn only_tunes(&self) -> bool {
        let untuned = Self { guard: None, observe: false, ..self.clone() };
        untuned != *self && untuned == Self::new(&self.agent_id)
    }
}

impl Workspace {
    pub fn check(&self) -> Result<(), Problem> {
        check_identifier("workspaceId", &self.workspace_id)?;
        check_names("tools", self.tools.iter().flatten().map(|tool| &tool.tool_name))?;
        // An IPv6 address has more than one colon.
        let is_address = |domain: &&String| domain.contains('/') || domain.matches(':').count() == 1;
        if let Some(address) = self.allowed_domains.iter().flatten().find(is_address) {
            let message = format!("{address:?} matches no host: leave out its scheme, port and path");
            return Err(Problem::new("allowedDomains", message));
        }
        if self.threshold_block > 100 {
            return Err(Problem::new("thresholdBlock", "must be 100 at most"));
        }
        if self.threshold_review > self.threshold_block {
            let message =
                format!("{} is above thresholdBlock ({})", self.threshold_review, self.threshold_block);
            return Err(Problem::new("thresholdReview", message));
        }
        Ok(())
    }

    pub fn thresholds(&self) -> Thresholds {
        Thresholds { review: self.threshold_review, block: self.threshold_block }
    }
}

/// The workspace of a profile that names none. It restricts nothing.
impl Default for Workspace {
    fn default() -> Self {
        Self {
            workspace_id: "default".to_owned(),
            tenant_id: None,
            allowed_protocols: None,
            allowed_domains: None,
            tools: None,
            threshold_block: default_block(),
            threshold_review: default_review(),
            rules: Vec::new(),
        }
    }
}

const fn default_block() -> u8 {
    70
}

const fn default_review() -> u8 {
    35
}

const fn allow() -> Verdict {
    Verdict::Allow
}

/// A key with no value could mean "all" or "none", so it is refused.
fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<Vec<T>>, D::Error> {
    filled(deserializer, "write [] to allow nothing, or leave the key out to allow everything")
}

/// Read as none, a forgotten one would lift all of a workspace's limits.
fn workspace_id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    filled(deserializer, "name a workspace, or leave the key out to have none")
}

fn filled<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    value: D,
    advice: &str,
) -> Result<Option<T>, D::Error> {
    let blank = || serde::de::Error::custom(format!("has no value: {advice}"));
    Option::deserialize(value)?.map(Some).ok_or_else(blank)
}

/// With a stray space, a name would match nothing, and a glob beside it would hold instead.
fn check_names<'a>(key: &str, names: impl IntoIterator<Item = &'a String>) -> Result<(), Problem> {
    let spaced = names.into_iter().find(|name| name.trim() != *name);
    spaced.map_or(Ok(()), |name| Err(Problem::new(key, format!("{name:?} begins or ends with a space"))))
}
