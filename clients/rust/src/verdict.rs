//! What the server answers.

use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Allow,
    Review,
    Block,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Verdict {
    pub decision: Decision,
    pub risk: Risk,
    pub findings: Vec<Finding>,
    pub run_id: Option<String>,
    pub receipt_seq: Option<u64>,
    pub review_request_id: Option<String>,
}

impl Verdict {
    /// The findings that stop the call, on one line.
    pub(crate) fn causes(&self) -> String {
        let stopping =
            self.findings.iter().filter(|one| one.verdict != Decision::Allow && one.lifted_by.is_none());
        let causes: Vec<_> =
            stopping.map(|one| format!("{}[{}]: {}", one.plugin, one.rule, one.message)).collect();
        causes.join("; ")
    }
}

#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct Risk {
    pub score: u8,
    pub reasons: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Finding {
    pub plugin: String,
    pub rule: String,
    pub verdict: Decision,
    pub message: String,
    pub target: Option<String>,
    pub advice: Option<String>,
    pub lifted_by: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Scan {
    pub decision: Decision,
    pub risk_score: u8,
    pub findings: Vec<String>,
    /// The result without its secrets, if it had any.
    pub redacted_payload: Option<Value>,
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_findings_that_stop_a_call_are_its_causes() {
        let findings = [("a", "allow", None), ("b", "block", Some("override")), ("c", "review", None)].map(
            |(rule, verdict, lift)| json!({ "plugin": "p", "rule": rule, "verdict": verdict, "message": "m", "liftedBy": lift }),
        );
        let answer =
            json!({ "decision": "review", "risk": { "score": 40, "reasons": [] }, "findings": findings });
        assert_eq!(Verdict::deserialize(answer).unwrap().causes(), "p[c]: m");
    }
}
