//! One call, with the questions that labelling and judging share.

use iaga_plugin_sdk::{ActionKind, Effect, EffectKind, Finding, Input, Payload, Result, paths};
use serde_json::Value;

const COMMANDS: [&str; 9] =
    ["command", "cmd", "script", "commands", "command_line", "commandLine", "argv", "args", "code"];
const MAX_NAME_WORDS: usize = 32;

pub struct Call<'a> {
    pub input: &'a Input,
    pub payload: Payload<'a>,
    /// The words of the tool's name, in lower case.
    name: Vec<String>,
}

impl<'a> Call<'a> {
    pub fn of(input: &'a Input) -> Result<Self> {
        let (mut spaced, mut previous) = (String::new(), ' ');
        for letter in input.action.tool.chars() {
            spaced.extend((letter.is_uppercase() && previous.is_lowercase()).then_some(' '));
            spaced.push(if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
            previous = letter;
        }
        let name = spaced.split_whitespace().take(MAX_NAME_WORDS).map(str::to_owned).collect();
        Ok(Self { input, payload: input.payload()?, name })
    }

    /// A tool whose type was guessed is known only by its name, and so is also `Custom`.
    pub fn is(&self, kind: ActionKind) -> bool {
        let action = &self.input.action;
        action.kind == kind || (kind == ActionKind::Custom && action.has_note("typeIsGuessed"))
    }

    pub fn is_result(&self) -> bool {
        self.input.phase == "result"
    }

    /// Whether it is a tool known only by its name, and one of `globs` matches a word of that.
    pub fn is_named(&self, globs: &str) -> bool {
        self.is(ActionKind::Custom) && self.has_word(globs)
    }

    pub fn has_word(&self, globs: &str) -> bool {
        self.name.iter().any(|word| paths::matches_any(globs, word))
    }

    pub fn effects(&self, kind: EffectKind) -> impl Iterator<Item = &'a Effect> {
        self.input.effects().filter(move |effect| effect.kind == kind)
    }

    pub fn runs(&self, globs: &str) -> Option<&'a str> {
        let mut programs = self.effects(EffectKind::Execute).filter_map(|effect| effect.target.name());
        programs.find(|program| paths::matches_any(globs, program))
    }

    pub fn findings(&self, plugin: &str) -> impl Iterator<Item = &'a Finding> {
        self.input.report(plugin).into_iter().flat_map(|report| &report.findings)
    }

    /// The command line or code that it runs, if any.
    pub fn command(&self) -> String {
        self.texts(&COMMANDS).join(" ")
    }

    /// The strings under all of `keys`, alone or in lists.
    pub fn texts(&self, keys: &[&str]) -> Vec<String> {
        let listed = |key: &&str| self.payload.get::<Vec<String>>(key).unwrap_or_default();
        keys.iter().flat_map(|key| self.payload.get(key).into_iter().chain(listed(key))).collect()
    }

    /// An argument that is there and not empty.
    pub fn has_value(&self, key: &str) -> bool {
        self.payload.has(key)
            && match self.payload.get(key) {
                Some(Value::Null) => false,
                Some(Value::String(text)) => !text.is_empty(),
                Some(Value::Array(items)) => !items.is_empty(),
                Some(Value::Object(fields)) => !fields.is_empty(),
                _ => true,
            }
    }
}

/// Whether `word` is in the space-separated `list`.
pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}
