//! The answers of imports, kept so that a call can be made again without the disk or the models.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::host::Host;

/// Each plugin's questions and their answers, in order.
pub type Answers = BTreeMap<String, Vec<(String, Value)>>;

#[derive(Clone, Copy)]
pub enum Imports<'a> {
    Live,
    Recorded,
    Replayed(&'a Answers),
}

#[derive(Clone, Default)]
pub enum Tape {
    #[default]
    Off,
    Recording(Vec<(String, Value)>),
    Playing(Vec<(String, Value)>),
}

impl Imports<'_> {
    /// A plugin that did not run then gets what the others were told.
    pub(crate) fn tape(self, plugin: &str) -> Tape {
        match self {
            Self::Live => Tape::Off,
            Self::Recorded => Tape::Recording(Vec::new()),
            Self::Replayed(answers) => Tape::Playing(
                answers.get(plugin).cloned().unwrap_or_else(|| answers.values().flatten().cloned().collect()),
            ),
        }
    }
}

impl Host {
    /// A question that is not on the tape is answered live.
    pub fn ask<T: Serialize + DeserializeOwned>(
        &mut self,
        question: std::fmt::Arguments<'_>,
        live: impl FnOnce(&mut Self) -> T,
    ) -> wasmtime::Result<T> {
        self.check_deadline()?;
        if let Tape::Playing(answers) = &mut self.tape {
            let question = question.to_string();
            let found =
                answers.iter().position(|(asked, _)| *asked == question).map(|index| answers.remove(index));
            if let Some(answer) = found.and_then(|(_, answer)| serde_json::from_value(answer).ok()) {
                return Ok(answer);
            }
        }
        let answer = live(self);
        if let Tape::Recording(answers) = &mut self.tape {
            answers.push((question.to_string(), serde_json::to_value(&answer).unwrap_or_default()));
        }
        Ok(answer)
    }
}
