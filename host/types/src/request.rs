//! What a caller asks the guard to judge.

use iaga_receipts::digest;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::number::whole_if_any;
use crate::text::{check_identifier, check_label};
use crate::word::word_enum;
use crate::{Content, JsonError, Payload, Problem, Scene, parse_json};

pub const MAX_REQUEST_BYTES: usize = 2 << 20;
const MAX_SECRETS: usize = 1000;
/// Far above any real call, and low enough that sums over a ledger fit 64 bits.
const MAX_TOKENS: u64 = 10_000_000_000;
const MAX_COST_USD: f64 = 1e6;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", expecting = "a JSON object")]
pub struct Request {
    pub agent_id: String,
    pub framework: String,
    pub action: Action,
    pub workspace_id: Option<String>,
    pub protocol: Option<Protocol>,
    pub requested_secrets: Option<Vec<String>>,
    pub metadata: Option<Metadata>,
    pub usage: Option<ReportedUsage>,
    pub scene: Option<Scene>,
    /// What the tool returned, when that is to be judged rather than the action.
    #[serde(skip)]
    pub result: Option<Content>,
    #[serde(skip)]
    pub notes: Notes,
}

/// What a door knows and a caller cannot claim. Plugins get it as `action.extra`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Notes {
    /// The result is a tool's definition.
    pub is_definition: bool,
    /// The tool's definition is not the one that was first seen.
    pub definition_changed: bool,
    /// The answer will come from a cache, so its usage is a saving.
    pub cache_hit: bool,
    /// The command will get only the variables that the operator passes.
    pub environment_is_scrubbed: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", expecting = "a JSON object")]
pub struct Action {
    #[serde(rename = "type")]
    pub kind: ActionType,
    pub tool_name: String,
    pub payload: Payload,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", expecting = "a JSON object")]
pub struct Metadata {
    pub session_id: Option<String>,
    pub subagent_type: Option<String>,
    /// The caller asks its own user about a review, so none waits here.
    pub asks_user: Option<bool>,
    /// `action.type` comes from the tool's name alone, so the arguments decide what the action does.
    pub type_is_guessed: Option<bool>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", expecting = "a JSON object")]
pub struct ReportedUsage {
    pub provider: String,
    pub model: String,
    /// The whole prompt, cached part included.
    #[serde(default, deserialize_with = "whole_if_any")]
    pub prompt_tokens: Option<u64>,
    #[serde(default, deserialize_with = "whole_if_any")]
    pub cache_read_tokens: Option<u64>,
    #[serde(default, deserialize_with = "whole_if_any")]
    pub cache_write_tokens: Option<u64>,
    #[serde(default, deserialize_with = "whole_if_any")]
    pub completion_tokens: Option<u64>,
    #[serde(default, deserialize_with = "whole_if_any")]
    pub total_tokens: Option<u64>,
    pub cost_usd: Option<f64>,
}

word_enum! {
    ActionType {
        Shell = "shell",
        FileRead = "file_read",
        FileWrite = "file_write",
        Http = "http",
        DbQuery = "db_query",
        Email = "email",
        Custom = "custom",
    }
}

impl ActionType {
    /// By the first of these words that a tool's name holds.
    pub fn of_tool(name: &str) -> Self {
        const WORDS: [(ActionType, &[&str]); 6] = [
            (ActionType::FileRead, &["read", "get", "list", "search"]),
            (ActionType::FileWrite, &["write", "create", "update", "edit"]),
            (ActionType::Shell, &["exec", "run", "shell", "bash", "command"]),
            (ActionType::Http, &["http", "fetch", "request", "curl"]),
            (ActionType::DbQuery, &["query", "sql", "db", "database"]),
            (ActionType::Email, &["email", "mail", "send"]),
        ];
        let name = name.to_lowercase();
        WORDS
            .iter()
            .find(|(_, words)| words.iter().any(|word| name.contains(word)))
            .map_or(Self::Custom, |(kind, _)| *kind)
    }
}

word_enum! {
    Phase {
        Action = "action",
        Result = "result",
        Description = "description",
        /// A person's decision on a review.
        Review = "review",
    }
}

word_enum! {
    Protocol {
        Mcp = "mcp",
        Acp = "acp",
        A2a = "a2a",
        HttpFunction = "http-function",
        Unknown = "unknown",
    }
}

impl Request {
    pub fn new(agent_id: String, framework: String, action: Action) -> Self {
        Self {
            agent_id,
            framework,
            action,
            workspace_id: None,
            protocol: None,
            requested_secrets: None,
            metadata: None,
            usage: None,
            scene: None,
            result: None,
            notes: Notes::default(),
        }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, JsonError> {
        let request: Self = parse_json(bytes)?;
        request.check()?;
        Ok(request)
    }

    pub fn check(&self) -> Result<(), Problem> {
        check_identifier("agentId", &self.agent_id)?;
        check_label("framework", &self.framework)?;
        check_label("action.toolName", &self.action.tool_name)?;
        check_label("workspaceId", self.workspace_id.as_deref().unwrap_or_default())?;
        self.session_id().map_or(Ok(()), |id| check_identifier("metadata.sessionId", id))?;
        self.subagent_type().map_or(Ok(()), |name| check_label("metadata.subagentType", name))?;
        if self.secrets().len() > MAX_SECRETS {
            return Err(Problem::new("requestedSecrets", format!("over the limit of {MAX_SECRETS} entries")));
        }
        self.secrets().iter().try_for_each(|secret| check_label("requestedSecrets", secret))?;
        self.scene.as_ref().map_or(Ok(()), Scene::check)?;
        self.usage.as_ref().map_or(Ok(()), ReportedUsage::check)
    }

    /// An empty id counts as none.
    pub fn session_id(&self) -> Option<&str> {
        self.metadata.as_ref()?.session_id.as_deref().filter(|id| !id.is_empty())
    }

    pub fn subagent_type(&self) -> Option<&str> {
        self.metadata.as_ref()?.subagent_type.as_deref()
    }

    pub fn asks_user(&self) -> bool {
        self.metadata.as_ref().is_some_and(|metadata| metadata.asks_user == Some(true))
    }

    pub fn secrets(&self) -> &[String] {
        self.requested_secrets.as_deref().unwrap_or_default()
    }

    pub fn phase(&self) -> Phase {
        match self.result {
            Some(_) if self.notes.is_definition => Phase::Description,
            Some(_) => Phase::Result,
            None => Phase::Action,
        }
    }

    /// The JSON text that is judged, and that spans point into.
    pub fn subject(&self) -> &str {
        self.result.as_ref().map_or(self.action.payload.as_str(), Content::as_str)
    }

    /// The receipt's `input_hash`: the digest of agent, payload, result, tool and type as canonical JSON.
    pub fn input_hash(&self) -> String {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Hashed<'a> {
            agent_id: &'a str,
            payload: &'a Payload,
            #[serde(skip_serializing_if = "Option::is_none")]
            result: Option<&'a Content>,
            tool_name: &'a str,
            r#type: ActionType,
        }

        let Action { kind, tool_name, payload } = &self.action;
        let hashed = Hashed {
            agent_id: &self.agent_id,
            payload,
            result: self.result.as_ref(),
            tool_name,
            r#type: *kind,
        };
        digest(serde_json::to_vec(&hashed).expect("it has only string keys"))
    }
}

impl ReportedUsage {
    pub fn check(&self) -> Result<(), Problem> {
        check_label("usage.provider", &self.provider)?;
        check_label("usage.model", &self.model)?;
        for (key, count) in [
            ("usage.promptTokens", self.prompt_tokens),
            ("usage.completionTokens", self.completion_tokens),
            ("usage.totalTokens", self.total_tokens),
            ("usage.cacheReadTokens", self.cache_read_tokens),
            ("usage.cacheWriteTokens", self.cache_write_tokens),
        ] {
            if count.is_some_and(|count| count > MAX_TOKENS) {
                return Err(Problem::new(key, format!("over the limit of {MAX_TOKENS} tokens")));
            }
        }
        let cached = self.cache_read_tokens.unwrap_or(0) + self.cache_write_tokens.unwrap_or(0);
        if cached > self.prompt_tokens.unwrap_or(0) {
            let message = "is the whole prompt, so it must include cacheReadTokens and cacheWriteTokens";
            return Err(Problem::new("usage.promptTokens", message));
        }
        if self.cost_usd.is_some_and(|cost| !(0.0..=MAX_COST_USD).contains(&cost)) {
            return Err(Problem::new("usage.costUsd", format!("must be between 0 and {MAX_COST_USD}")));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tools_name_gives_the_type_that_the_clients_give() {
        let cases: Vec<(String, ActionType)> =
            serde_json::from_str(include_str!("../../../clients/tests/action-types.json")).unwrap();
        assert!(!cases.is_empty());
        cases.into_iter().for_each(|(tool, kind)| assert_eq!(ActionType::of_tool(&tool), kind, "{tool}"));
    }

    #[test]
    fn the_input_hash_is_of_canonical_json() {
        let text = r#"{"framework":"x","action":{"payload":{"b":1, "a":2},"type":"shell","toolName":"t"},"agentId":"a"}"#;
        assert_eq!(
            Request::parse(text.as_bytes()).unwrap().input_hash(),
            digest(r#"{"agentId":"a","payload":{"a":2,"b":1},"toolName":"t","type":"shell"}"#)
        );
    }
}
