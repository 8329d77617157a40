//! Reading JSON so that an error names its place.

use std::fmt;

use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Debug, thiserror::Error)]
pub enum JsonError {
    #[error("invalid JSON: {0}")]
    Syntax(String),
    #[error("invalid JSON: the text is not UTF-8 at byte {}", .0.valid_up_to())]
    Encoding(#[from] std::str::Utf8Error),
    /// Well-formed, but not what was asked for.
    #[error("{0}")]
    Content(String),
}

/// A value that has the right type and is still wrong.
#[derive(Debug, Deserialize, thiserror::Error)]
#[error("{key}: {message}")]
pub struct Problem {
    pub key: KeyPath,
    pub message: String,
}

/// The way to a value, shown as `profiles[0].guard`.
#[derive(Debug, Default, Deserialize)]
pub struct KeyPath(pub Vec<Step>);

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(untagged)]
pub enum Step {
    Key(String),
    Index(usize),
}

pub fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, JsonError> {
    let text = str::from_utf8(bytes)?.trim_start_matches('\u{feff}');
    // Keeping track of the place copies every key, so only a text that has failed pays for it.
    serde_json::from_str(text).or_else(|_| parse_with_place(text))
}

fn parse_with_place<T: DeserializeOwned>(text: &str) -> Result<T, JsonError> {
    let mut json = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut json).map_err(|error| {
        let text = abridged(&error.to_string());
        if error.inner().is_data() { JsonError::Content(text) } else { JsonError::Syntax(text) }
    })?;
    json.end().map_err(|error| JsonError::Syntax(error.to_string()))?;
    Ok(value)
}

/// An error quotes the wrong value, which may be megabytes long. Its two ends say what and where.
fn abridged(text: &str) -> String {
    const END_BYTES: usize = 250;
    if text.len() <= 2 * END_BYTES {
        return text.to_owned();
    }
    let (head, tail) = (text.floor_char_boundary(END_BYTES), text.ceil_char_boundary(text.len() - END_BYTES));
    format!("{}…{}", &text[..head], &text[tail..])
}

impl Problem {
    /// `key` is a dotted path.
    pub fn new(key: &str, message: impl Into<String>) -> Self {
        Self::at(key.split('.'), message)
    }

    pub fn at<'a>(keys: impl IntoIterator<Item = &'a str>, message: impl Into<String>) -> Self {
        let steps = keys.into_iter().map(|key| Step::Key(key.to_owned()));
        Self { key: KeyPath(steps.collect()), message: message.into() }
    }

    /// The same problem, seen from the document that has it in `list[index]`.
    #[must_use]
    pub fn within(mut self, list: &str, index: usize) -> Self {
        self.key.0.splice(..0, [Step::Key(list.to_owned()), Step::Index(index)]);
        self
    }
}

impl From<Problem> for JsonError {
    fn from(problem: Problem) -> Self {
        Self::Content(problem.to_string())
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Key(key) if position == 0 => write!(f, "{key}"),
            Step::Key(key) => write!(f, ".{key}"),
            Step::Index(index) => write!(f, "[{index}]"),
        })
    }
}
