//! A session's spend, and what is said about it.

use iaga_plugin_sdk::{Finding, Result, Rule, Verdict};

use crate::money::Micros;

pub const RULES: [Rule; 2] = [SESSION_BUDGET, UNPRICED_USAGE];

const SESSION_BUDGET: Rule = Rule {
    rule: "session-budget",
    category: "cost",
    verdict: Verdict::Block,
    message: "the session has spent more than its budget",
    advice: "Stop here, and ask the operator to raise IAGA_SENTINEL_SESSION_BUDGET_USD if the work must go on.",
};

const UNPRICED_USAGE: Rule = Rule {
    rule: "unpriced-usage",
    category: "cost",
    verdict: Verdict::Allow,
    message: "this usage has no price, so it does not count toward the session's budget",
    advice: "Report `costUsd`, or the prompt and completion tokens of a model that is in the price table.",
};

pub fn spent(state: &[u8]) -> Result<Micros> {
    if state.is_empty() {
        return Ok(Micros(0));
    }
    let bytes = state.try_into().map_err(|_| "the session's stored spend is damaged")?;
    Ok(Micros(u64::from_le_bytes(bytes)))
}

pub fn state(spent: Micros) -> Vec<u8> {
    spent.0.to_le_bytes().to_vec()
}

pub fn overspent(spent: Micros, limit: Micros) -> Option<Finding> {
    let message = || format!("cost: session spend {spent} exceeds budget {limit}");
    (spent > limit).then(|| SESSION_BUDGET.finding(message()))
}

pub fn unpriced(model: &str) -> Finding {
    UNPRICED_USAGE.finding(UNPRICED_USAGE.message.to_owned()).target(model)
}
