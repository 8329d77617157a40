//! YAML and JSON, read so that every error has a key and a line.

use std::fmt;
use std::path::Path;

use iaga_types::{Problem, Step, parse_json};
use serde::de::{DeserializeOwned, DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

#[derive(Clone, Copy, Debug)]
pub enum Syntax {
    Yaml,
    Json,
}

impl Syntax {
    /// YAML reads JSON too, so it is the default.
    pub fn of(path: &Path) -> Self {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            Self::Json
        } else {
            Self::Yaml
        }
    }

    pub fn parse<T: DeserializeOwned>(self, text: &str) -> Result<T, String> {
        match self {
            Self::Json => parse_json(text.as_bytes()).map_err(|error| error.to_string()),
            Self::Yaml => {
                let mut track = serde_path_to_error::Track::new();
                let parsed = with_yaml(text, |yaml| {
                    Deserialize::deserialize(serde_path_to_error::Deserializer::new(yaml, &mut track))
                });
                parsed.map_err(|error| match (&error, error.location()) {
                    (serde_saphyr::Error::MultipleDocuments { .. }, Some(place)) => {
                        format!("a second document starts near line {}: join the two", place.line())
                    }
                    _ => serde_path_to_error::Error::new(track.path(), error).to_string(),
                })
            }
        }
    }

    /// Reads `text` again and fails at the problem's key, so that the parser tells the line.
    pub fn line_of(self, text: &str, problem: &Problem) -> Option<u64> {
        // A problem with a key that was left out is shown at the nearest one that is there.
        (1..=problem.key.0.len()).rev().find_map(|depth| {
            let seek = Seek(&problem.key.0[..depth]);
            match self {
                Self::Yaml => Some(with_yaml(text, |yaml| seek.deserialize(yaml)).err()?.location()?.line()),
                Self::Json => {
                    let json = &mut serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
                    Some(seek.deserialize(json).err()?.line() as u64)
                }
            }
        })
    }
}

fn with_yaml<T>(
    text: &str,
    read: impl FnOnce(serde_saphyr::Deserializer<'_, '_>) -> Result<T, serde_saphyr::Error>,
) -> Result<T, serde_saphyr::Error> {
    let options = serde_saphyr::options! { with_snippet: false };
    // A separator at the end would start a second document.
    let text = text.trim_end().strip_suffix("\n---").unwrap_or(text);
    serde_saphyr::with_deserializer_from_str_with_options(text, options, read)
}

/// Walks a document and fails where the path ends.
#[derive(Clone, Copy)]
struct Seek<'a>(&'a [Step]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the way to a key")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (step, rest) = self.0.split_first().ok_or_else(|| Error::custom("here"))?;
        while let Some(key) = map.next_key()? {
            if *step != Step::Key(key) {
                map.next_value::<IgnoredAny>()?;
            } else if rest.is_empty() {
                return Err(Error::unknown_field("here", &[]));
            } else {
                map.next_value_seed(Seek(rest))?;
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Some((Step::Index(index), rest)) = self.0.split_first() else {
            return Err(Error::custom("here"));
        };
        for _ in 0..*index {
            items.next_element::<IgnoredAny>()?;
        }
        items.next_element_seed(Seek(rest))?;
        while items.next_element::<IgnoredAny>()?.is_some() {}
        Ok(())
    }
}
