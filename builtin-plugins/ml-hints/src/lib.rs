//! Publishes `ml.<name>.score` for each model. A score is a hint for a policy, never a verdict.

mod text;

use std::collections::BTreeMap;

use iaga_plugin_sdk::{Input, Inspector, Plugin, Report, Result, inference};
use serde::{Deserialize, Serialize};

/// Only the `injection` plugin reads hints on what tools return, and only this model's.
const FOR_RESULTS: &str = "injection";

pub struct MlHints(Settings);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    #[serde(default)]
    models: BTreeMap<String, Model>,
}

#[derive(Deserialize)]
struct Model {
    input: Form,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Form {
    /// The payload as compact JSON.
    Json,
    /// The payload's strings, a line each, which is what a language model was trained on.
    Text,
}

#[derive(Serialize)]
struct Hint {
    score: f64,
}

impl Plugin for MlHints {
    type Settings = Settings;

    fn new(settings: Settings) -> Result<Self> {
        Ok(Self(settings))
    }
}

impl Inspector for MlHints {
    fn inspect(&self, input: &Input) -> Result<Report> {
        let is_action = input.phase == "action";
        let json = if is_action { &input.action.payload } else { &input.content };
        let (text, mut hints) = (text::strings_of(json), BTreeMap::new());
        for (name, model) in self.0.models.iter().filter(|(name, _)| is_action || *name == FOR_RESULTS) {
            let scored = match model.input {
                Form::Json => json,
                Form::Text => &text,
            };
            hints.insert(name, Hint { score: inference::score(name, scored)? });
        }
        Ok(Report { facts: serde_json::to_string(&hints)?, ..Report::default() })
    }
}

iaga_plugin_sdk::export!(MlHints: Inspector);
