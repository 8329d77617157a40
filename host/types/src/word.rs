//! Enums that people type: one word each, in any letter case.

use serde::{Deserialize, Deserializer};

use crate::Verdict;

#[derive(Debug, thiserror::Error)]
#[error("unknown value {found:?}, expected one of {}", expected.join(", "))]
pub struct UnknownWord {
    found: String,
    expected: Vec<&'static str>,
}

pub(crate) fn parse<T: Copy>(text: &str, words: &[(&'static str, T)]) -> Result<T, UnknownWord> {
    match words.iter().find(|(word, _)| word.eq_ignore_ascii_case(text.trim())) {
        Some((_, value)) => Ok(*value),
        None => Err(UnknownWord {
            found: text.chars().take(64).collect(),
            expected: words.iter().map(|(word, _)| *word).collect(),
        }),
    }
}

/// A receipt spells its verdict exactly. People need not.
pub fn parse_verdict(text: &str) -> Result<Verdict, UnknownWord> {
    parse(text, &[Verdict::Allow, Verdict::Review, Verdict::Block].map(|verdict| (verdict.as_str(), verdict)))
}

pub fn case_blind_verdict<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Verdict, D::Error> {
    parse_verdict(&Option::<String>::deserialize(deserializer)?.unwrap_or_default())
        .map_err(serde::de::Error::custom)
}

macro_rules! word_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$case_meta:meta])* $case:ident = $word:literal,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        $(#[$meta])*
        #[serde(try_from = "String")]
        pub enum $name {
            $($(#[$case_meta])* #[serde(rename = $word)] $case,)+
        }

        impl $name {
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$case => $word,)+
                }
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::UnknownWord;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $crate::word::parse(text, &[$(($word, Self::$case)),+])
            }
        }

        impl TryFrom<String> for $name {
            type Error = $crate::UnknownWord;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                text.parse()
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "enum": [$($word),+] })
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}
pub(crate) use word_enum;
