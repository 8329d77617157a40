//! A tool call, and the type of action that it stands for.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Action {
    #[serde(rename = "type")]
    pub kind: ActionType,
    /// Then the guard finds the call's effects from its arguments, since a name can mislead.
    #[serde(skip)]
    pub type_is_guessed: bool,
    pub tool_name: String,
    pub payload: Map<String, Value>,
    /// What the model spent to arrive at this call.
    #[serde(skip)]
    pub usage: Option<Usage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActionType {
    Shell,
    FileRead,
    FileWrite,
    Http,
    DbQuery,
    Email,
    Custom,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub provider: String,
    pub model: String,
    /// The whole prompt, cached part included.
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
    pub cache_read_tokens: u64,
    pub cache_write_tokens: u64,
    pub cost_usd: Option<f64>,
}

/// The rule of `iaga proxy`: the first type that has a word anywhere in the tool's name.
const TYPE_WORDS: [(ActionType, &str); 6] = [
    (ActionType::FileRead, "read get list search"),
    (ActionType::FileWrite, "write create update edit"),
    (ActionType::Shell, "exec run shell bash command"),
    (ActionType::Http, "http fetch request curl"),
    (ActionType::DbQuery, "query sql db database"),
    (ActionType::Email, "email mail send"),
];

/// The guard finds a bare value only under the name of what it is. These words of a tool's name tell.
const BARE_NAMES: [(&str, &str); 5] = [
    ("command", "shell bash sh terminal command powershell"),
    ("query", "query sql db database"),
    ("url", "http requests curl url"),
    ("path", "file directory"),
    ("code", "python"),
];

impl Action {
    /// Guesses the type from the tool's name.
    pub fn new(tool_name: impl Into<String>, arguments: Value) -> Self {
        Self::of(tool_name.into(), arguments, None)
    }

    /// The guard reads the call only as `kind`.
    pub fn typed(tool_name: impl Into<String>, arguments: Value, kind: ActionType) -> Self {
        Self::of(tool_name.into(), arguments, Some(kind))
    }

    fn of(tool_name: String, arguments: Value, given: Option<ActionType>) -> Self {
        let payload = match arguments {
            Value::Object(payload) => payload,
            bare => Map::from_iter([(bare_name(&tool_name, given).to_owned(), bare)]),
        };
        let kind = given.unwrap_or_else(|| guess_type(&tool_name));
        Self { kind, type_is_guessed: given.is_none(), tool_name, payload, usage: None }
    }
}

fn guess_type(tool_name: &str) -> ActionType {
    let name = tool_name.to_lowercase();
    let fitting = TYPE_WORDS.iter().find(|(_, words)| words.split(' ').any(|word| name.contains(word)));
    fitting.map_or(ActionType::Custom, |(kind, _)| *kind)
}

fn bare_name(tool_name: &str, given: Option<ActionType>) -> &'static str {
    match given {
        Some(ActionType::Shell) => "command",
        Some(ActionType::FileRead | ActionType::FileWrite) => "path",
        Some(ActionType::Http) => "url",
        Some(ActionType::DbQuery) => "query",
        Some(ActionType::Email) => "to",
        Some(ActionType::Custom) | None => {
            let words = words_in(tool_name);
            let is_word = |cue: &str| words.split(' ').any(|word| word == cue);
            BARE_NAMES.iter().find(|(_, cues)| cues.split(' ').any(is_word)).map_or("input", |row| row.0)
        }
    }
}

/// `fs.readFile` gives `fs read file`.
fn words_in(name: &str) -> String {
    let mut words = String::new();
    let mut previous = ' ';
    for character in name.chars() {
        if previous.is_ascii_lowercase() && character.is_ascii_uppercase() {
            words.push(' ');
        }
        words.push(if character.is_ascii_alphanumeric() { character.to_ascii_lowercase() } else { ' ' });
        previous = character;
    }
    words
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn types_are_guessed_as_by_the_proxy() {
        let cases: Vec<(String, ActionType)> =
            serde_json::from_str(include_str!("../../tests/action-types.json")).unwrap();
        for (tool, kind) in cases {
            assert_eq!(Action::new(&tool, json!({})).kind, kind, "{tool}");
        }
    }

    #[test]
    fn a_bare_value_is_named_by_the_given_type_or_else_the_tool() {
        for (tool, name) in [("readQuery", "query"), ("run_python", "code"), ("create_ticket", "input")] {
            assert_eq!(Action::new(tool, json!("x")).payload[name], "x");
        }
        assert_eq!(Action::typed("read_file", json!("ls"), ActionType::Shell).payload["command"], "ls");
    }
}
