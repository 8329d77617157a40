//! The signed bytes. Field order is signing order: never reorder, add or rename a field.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A body and its signature.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Receipt {
    #[serde(flatten)]
    pub body: Body,
    /// Hex Ed25519 signature of [`Body::signed_text`].
    pub signature: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Body {
    pub run_id: String,
    pub seq: u64,
    pub parent_hash: Option<String>,
    pub input_hash: String,
    pub policy_hash: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threat_feed_hash: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plugin_digests: Vec<PluginDigest>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub model_digests: Vec<ModelDigest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ml_scores: Option<Value>,
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<String>,
    pub risk_score: u32,
    pub timestamp: String,
    pub signer_key_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pipeline_inputs_capture: Option<Capture>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apl_eval_trace: Option<PolicyTrace>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ml_inference_inputs: Option<MlInputs>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_authoritative: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
}

impl Body {
    /// The text that is signed, and whose digest is the next receipt's `parent_hash`.
    pub fn signed_text(&self) -> String {
        serde_json::to_string(self).expect("a body has only string keys")
    }
}

/// In rising strictness. The default is the one that is safe to fall back on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Allow,
    Review,
    #[default]
    Block,
}

impl Verdict {
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Review => "review",
            Self::Block => "block",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PluginDigest {
    pub name: String,
    pub sha256: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attested: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attestation_issuer: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ModelDigest {
    pub name: String,
    pub sha256: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Capture {
    pub request_json: Value,
    pub framework: String,
    pub payload_sha256: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct PolicyTrace {
    pub policy_hash: String,
    pub policies_evaluated: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub policies_fired: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence_sha256: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct MlInputs {
    pub tokenized_digests: Vec<TokenizedDigest>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct TokenizedDigest {
    pub model_name: String,
    pub tokenized_sha256: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub provider: String,
    pub model: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completion_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_tokens: Option<u64>,
    pub cost_micros: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cache_hit: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub savings_micros: Option<u64>,
    pub cost_source: CostSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum CostSource {
    Caller,
    PricingTable,
    Cache,
    Unpriced,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_fields_are_left_out_but_a_null_parent_is_written() {
        assert_eq!(
            Body::default().signed_text(),
            r#"{"run_id":"","seq":0,"parent_hash":null,"input_hash":"","policy_hash":"","verdict":"block","risk_score":0,"timestamp":"","signer_key_id":""}"#
        );
    }

    #[test]
    fn every_field_is_signed_in_the_order_of_the_format() {
        let text = concat!(
            r#"{"run_id":"r","seq":1,"parent_hash":"p","input_hash":"i","policy_hash":"h","threat_feed_hash":"t","#,
            r#""plugin_digests":[{"name":"n","sha256":"s","attested":true,"attestation_issuer":"k"}],"#,
            r#""model_digests":[{"name":"m","sha256":"s"}],"ml_scores":{"a":[1.0,0.00001,1e-6,1.5e+16],"b":0.25},"#,
            "\"verdict\":\"review\",\"reasons\":[\"\\\"\\\\\\b\\t\\n\\f\\r\\u001f/\u{7f}\u{2028}é\"],",
            r#""risk_score":40,"timestamp":"now","signer_key_id":"k","#,
            r#""pipeline_inputs_capture":{"requestJson":{},"framework":"f","payloadSha256":"p"},"#,
            r#""apl_eval_trace":{"policyHash":"h","policiesEvaluated":2,"policiesFired":["p"],"evidenceSha256":"e"},"#,
            r#""ml_inference_inputs":{"tokenizedDigests":[{"modelName":"m","tokenizedSha256":"t"}]},"#,
            r#""is_authoritative":false,"usage":{"provider":"p","model":"m","promptTokens":1,"completionTokens":2,"#,
            r#""totalTokens":3,"costMicros":4,"cacheHit":true,"savingsMicros":5,"costSource":"pricing_table"}}"#,
        );
        let sorted: Value = serde_json::from_str(text).unwrap();
        assert_eq!(serde_json::from_value::<Body>(sorted).unwrap().signed_text(), text);
    }
}
