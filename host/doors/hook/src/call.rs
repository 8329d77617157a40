//! A tool call, read from what any of the agents sends.

use std::env;
use std::path::PathBuf;

use iaga_config::variable;
use iaga_types::{Action, Content, JsonError, Metadata, Payload, Problem, Request, parse_json};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::scene::Whereabouts;
use crate::{Agent, tools};

pub struct Call {
    /// The one that the hook was installed for, whose profile holds.
    pub(crate) agent: Agent,
    pub(crate) caller: Caller,
    pub(crate) tool: String,
    pub(crate) payload: Payload,
    /// What the tool returned, when the hook runs after it.
    pub(crate) result: Option<Content>,
    pub(crate) session: Option<String>,
    pub subagent: Option<String>,
    pub(crate) whereabouts: Whereabouts,
}

/// Who reads the answer. Cursor and Copilot also run the hooks in Claude Code's settings.
#[derive(Clone, Copy)]
pub struct Caller {
    pub agent: Agent,
    pub can_ask: bool,
    /// The tool has run, so all that is left is to warn.
    pub is_after: bool,
}

/// The fields of all five agents.
#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct Input {
    hook_event_name: Option<String>,
    #[serde(alias = "sessionId")]
    session_id: Option<String>,
    conversation_id: Option<String>,
    cwd: Option<PathBuf>,
    tool_name: Option<String>,
    #[serde(alias = "toolArgs")]
    tool_input: Option<Box<RawValue>>,
    #[serde(rename = "toolName")]
    copilot_tool_name: Option<String>,
    tool_response: Option<Content>,
    agent_type: Option<String>,
    scratchpad_dir: Option<PathBuf>,
    workspace_roots: Option<Vec<PathBuf>>,
    command: Option<String>,
    file_path: Option<String>,
    cursor_version: Option<IgnoredAny>,
    timestamp: Option<IgnoredAny>,
    permission_mode: Option<IgnoredAny>,
}

impl Caller {
    /// Before its input has been read.
    pub fn presumed(agent: Agent) -> Self {
        Self { agent, can_ask: false, is_after: false }
    }
}

impl Call {
    pub(crate) fn parse(agent: Agent, bytes: &[u8]) -> Result<Self, JsonError> {
        let input: Input = parse_json(bytes)?;
        let (caller, (tool, payload)) = (input.caller(agent), input.tool_and_payload()?);
        let roots = input.workspace_roots.unwrap_or_default();
        let project = project_from_environment(caller.agent).or_else(|| roots.first().cloned());
        let cwd = input.cwd.filter(|cwd| !cwd.as_os_str().is_empty()).or_else(|| project.clone());
        Ok(Self {
            agent,
            caller,
            tool,
            payload,
            result: caller.is_after.then(|| input.tool_response.unwrap_or_default()),
            session: input.session_id.or(input.conversation_id),
            subagent: input.agent_type,
            whereabouts: Whereabouts {
                cwd: cwd.unwrap_or_else(here),
                project,
                roots,
                scratchpad: input.scratchpad_dir,
            },
        })
    }

    /// As if the agent ran `command` in the working directory.
    pub fn shell(agent: Agent, command: &str) -> Self {
        Self {
            agent,
            caller: Caller::presumed(agent),
            tool: "Bash".to_owned(),
            payload: Payload::of(&[("command", command)]),
            result: None,
            session: None,
            subagent: None,
            whereabouts: Whereabouts { cwd: here(), ..Whereabouts::default() },
        }
    }

    /// `own_files` are the guard's.
    pub fn into_request(self, own_files: &[PathBuf]) -> Result<Request, Problem> {
        let named = |name| variable(name).unwrap_or_else(|| self.agent.name().to_owned());
        let action =
            Action { kind: tools::action_type(&self.tool), tool_name: self.tool, payload: self.payload };
        let request = Request {
            // A hook asks its own user or refuses, so no review waits for an operator.
            metadata: Some(Metadata {
                session_id: self.session,
                subagent_type: self.subagent,
                asks_user: Some(true),
                ..Metadata::default()
            }),
            scene: Some(self.whereabouts.scene(Some(self.caller.agent), own_files)),
            result: self.result,
            ..Request::new(named("IAGA_AGENT_ID"), named("IAGA_FRAMEWORK"), action)
        };
        request.check().map(|()| request)
    }
}

impl Input {
    fn caller(&self, installed_for: Agent) -> Caller {
        let is_copilot =
            self.copilot_tool_name.is_some() || (self.timestamp.is_some() && self.permission_mode.is_none());
        let agent = match installed_for {
            Agent::ClaudeCode if self.cursor_version.is_some() => Agent::Cursor,
            Agent::ClaudeCode if is_copilot => Agent::Copilot,
            other => other,
        };
        let can_ask = match agent {
            Agent::ClaudeCode | Agent::Gemini | Agent::Copilot => true,
            Agent::Codex => false,
            Agent::Cursor => {
                matches!(self.hook_event_name.as_deref(), Some("beforeShellExecution" | "beforeMCPExecution"))
            }
        };
        Caller { agent, can_ask, is_after: self.hook_event_name.as_deref() == Some("PostToolUse") }
    }

    fn tool_and_payload(&self) -> Result<(String, Payload), JsonError> {
        let missing = |key| Problem::new(key, "is missing");
        let only = |tool: &str, key, value: &Option<String>| {
            Ok((tool.to_owned(), Payload::of(&[(key, value.as_deref().ok_or(missing(key))?)])))
        };
        match self.hook_event_name.as_deref() {
            Some("beforeShellExecution") => only("Shell", "command", &self.command),
            Some("beforeReadFile") => only("Read", "file_path", &self.file_path),
            _ => {
                let tool = self
                    .tool_name
                    .as_ref()
                    .or(self.copilot_tool_name.as_ref())
                    .ok_or(missing("tool_name"))?;
                let arguments = self.tool_input.as_ref().ok_or(missing("tool_input"))?;
                let payload = payload(tool, arguments)
                    .map_err(|error| Problem::new("tool_input", error.to_string()))?;
                Ok((tool.clone(), payload))
            }
        }
    }
}

/// Arguments come as an object, as a string that holds one, or as the bare text of a patch.
pub fn payload(tool: &str, arguments: &RawValue) -> Result<Payload, JsonError> {
    match serde_json::from_str::<String>(arguments.get()) {
        Ok(text) if tool == "apply_patch" && !text.trim_start().starts_with('{') => {
            Ok(Payload::of(&[("command", &text)]))
        }
        Ok(text) => parse_json(text.as_bytes()),
        Err(_) => parse_json(arguments.get().as_bytes()),
    }
}

fn project_from_environment(agent: Agent) -> Option<PathBuf> {
    let name = match agent {
        Agent::ClaudeCode => "CLAUDE_PROJECT_DIR",
        Agent::Gemini => "GEMINI_PROJECT_DIR",
        Agent::Codex | Agent::Cursor | Agent::Copilot => return None,
    };
    variable(name).map(PathBuf::from)
}

fn here() -> PathBuf {
    env::current_dir().unwrap_or_default()
}
