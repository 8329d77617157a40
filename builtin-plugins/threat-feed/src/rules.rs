//! The rules, as the operator sees them: one for each consequence of a match.

use iaga_plugin_sdk::{Finding, Rule, Verdict};

use crate::indicator::Indicator;

const MAX_NAME_BYTES: usize = 128;

pub static ALL: [Rule; 3] = [
    rule("threat-critical", Verdict::Block, "matches a critical threat indicator"),
    rule("threat-high", Verdict::Review, "matches a threat indicator of high severity"),
    rule("threat-noted", Verdict::Allow, "matches a threat indicator of lower severity"),
];

const fn rule(rule: &'static str, verdict: Verdict, message: &'static str) -> Rule {
    let advice = "Avoid what the indicator names, or ask the operator to remove it from the feed.";
    Rule { rule, category: "threat-feed", verdict, message, advice }
}

pub fn finding(indicator: &Indicator) -> Finding {
    let is = |severity| indicator.severity.trim().eq_ignore_ascii_case(severity);
    // A score of its own could raise a note to a verdict in a workspace with low thresholds.
    let (rule, score) = match () {
        () if is("critical") => (&ALL[0], 95),
        () if is("high") => (&ALL[1], 60),
        () => (&ALL[2], 0),
    };
    let id = &indicator.id[..indicator.id.floor_char_boundary(MAX_NAME_BYTES)];
    let message = format!("{}: {}", rule.message, id.replace(char::is_control, " "));
    rule.finding(message).score(score).target(&indicator.pattern)
}
