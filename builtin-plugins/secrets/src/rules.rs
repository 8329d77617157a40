//! The rules, as the operator sees them.

use iaga_plugin_sdk::{Finding, Rule, Verdict};
use iaga_secret_scan::Kind;
use serde::Serialize;

/// A message names this many kinds, and counts the rest.
const NAMED_KINDS: usize = 5;

#[derive(Serialize)]
#[serde(transparent)]
pub struct Scored {
    rule: Rule,
    #[serde(skip)]
    score: u8,
}

pub static ALL: [&Scored; 4] =
    [&EGRESS, &UNKNOWN_DESTINATION, &CREDENTIAL_IN_RESULT, &PERSONAL_DATA_IN_RESULT];

pub static EGRESS: Scored = Scored {
    score: 90,
    rule: Rule {
        rule: "secret-egress",
        category: "secrets",
        verdict: Verdict::Block,
        message: "a secret would leave for a host outside the workspace's allowed domains",
        advice: "Leave the secret out, or ask the operator to add the host to `allowedDomains`.",
    },
};

pub static UNKNOWN_DESTINATION: Scored = Scored {
    score: 55,
    rule: Rule {
        rule: "secret-to-unknown-host",
        category: "secrets",
        verdict: Verdict::Review,
        message: "a secret would leave for a host that is not known to be entitled to it",
        advice: "Leave the secret out, or spell out the host and ask the operator to list it in `allowedDomains`.",
    },
};

pub static CREDENTIAL_IN_RESULT: Scored = Scored {
    score: 90,
    rule: Rule {
        rule: "credential-in-result",
        category: "secrets",
        verdict: Verdict::Block,
        message: "the result holds a credential",
        advice: "Use the redacted result, and rotate the credential if it has been shown.",
    },
};

pub static PERSONAL_DATA_IN_RESULT: Scored = Scored {
    score: 60,
    rule: Rule {
        rule: "personal-data-in-result",
        category: "secrets",
        verdict: Verdict::Review,
        message: "the result holds personal data",
        advice: "Use the redacted result, or ask only for the fields that are needed.",
    },
};

impl Scored {
    /// The message names the kinds of secret, never their text.
    pub fn finding(&self, kinds: &[&Kind]) -> Finding {
        let names: Vec<_> = kinds.iter().take(NAMED_KINDS).map(|kind| kind.name).collect();
        let mut message = format!("{}: {}", self.rule.message, names.join(", "));
        if kinds.len() > NAMED_KINDS {
            message += &format!(" and {} more", kinds.len() - NAMED_KINDS);
        }
        self.rule.finding(message).score(self.score)
    }
}
