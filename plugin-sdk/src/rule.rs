//! A rule, as the `rules` tool lists it for the operator.

use serde::{Serialize, Serializer};

use crate::{Finding, Verdict};

#[derive(Debug, Serialize)]
pub struct Rule {
    pub rule: &'static str,
    pub category: &'static str,
    /// The strictest that it gives.
    pub verdict: Verdict,
    pub message: &'static str,
    pub advice: &'static str,
}

impl Rule {
    pub fn finding(&self, message: String) -> Finding {
        Finding::new(self.verdict, self.rule, message).category(self.category).advice(self.advice)
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(match self {
            Self::Allow => "allow",
            Self::Review => "review",
            Self::Block => "block",
        })
    }
}
