//! Reading the files that an operator names.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::syntax::Syntax;

/// LiteLLM's price file has over 5 MB.
const MAX_BYTES: u64 = 16 << 20;

#[derive(Debug, thiserror::Error)]
#[error("{}: {message}", path.display())]
pub struct ConfigError {
    pub path: PathBuf,
    pub message: String,
}

pub fn read_text(path: &Path) -> Result<String, ConfigError> {
    let failed = |message| ConfigError { path: path.to_owned(), message };
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| failed(error.to_string()))? as u64 > MAX_BYTES {
        return Err(failed(format!("over the limit of {} MiB", MAX_BYTES >> 20)));
    }
    String::from_utf8(bytes).map_err(|error| failed(format!("{error}: save it as UTF-8")))
}

/// A JSON file as it is, or a YAML file turned into JSON.
pub fn read_as_json(path: &Path) -> Result<String, ConfigError> {
    let text = read_text(path)?;
    match Syntax::of(path) {
        Syntax::Json => Ok(text.trim_start_matches('\u{feff}').to_owned()),
        Syntax::Yaml => (Syntax::Yaml.parse::<Value>(&text).map(|value| value.to_string()))
            .map_err(|message| ConfigError { path: path.to_owned(), message }),
    }
}

/// YAML, or JSON if its name says so.
pub fn read_as<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T, ConfigError> {
    Syntax::of(path)
        .parse(&read_text(path)?)
        .map_err(|message| ConfigError { path: path.to_owned(), message })
}

pub fn read_toml<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T, ConfigError> {
    parse_toml(path, &read_text(path)?)
}

pub fn parse_toml<T: serde::de::DeserializeOwned>(path: &Path, text: &str) -> Result<T, ConfigError> {
    toml::from_str(text).map_err(|error| ConfigError { path: path.to_owned(), message: error.to_string() })
}
