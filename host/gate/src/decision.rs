//! A recorded verdict, and the shapes in which callers receive it.

use std::borrow::Cow;

use iaga_kernel::{Call, strictest};
use iaga_receipts::Usage;
use iaga_types::{
    ActionType, AuditRow, Finding, Profile, ReceiptId, Request, ReviewStatus, Verdict, Workspace,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use crate::{Judgement, names};

/// It serialises as the answer of `POST /v1/inspect`.
pub struct Decision {
    pub request: Request,
    pub judgement: Judgement,
    pub audit: AuditRow,
}

/// The answer of `POST /v1/response/scan`.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ResultScan<'a> {
    request_id: &'a str,
    decision: Verdict,
    risk_score: u8,
    findings: Vec<String>,
    details: &'a [Finding],
    #[serde(skip_serializing_if = "Option::is_none")]
    redacted_payload: Option<&'a RawValue>,
    #[serde(flatten)]
    receipt: &'a Option<ReceiptId>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Response<'a> {
    trace_id: String,
    decision: Verdict,
    risk: Risk<'a>,
    findings: &'a [Finding],
    #[serde(flatten)]
    receipt: &'a Option<ReceiptId>,
    review_status: ReviewStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    review_request_id: &'a Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    advisory: Option<&'a iaga_types::Advisory>,
    policy_findings: Vec<String>,
    audit_event: AuditEvent<'a>,
    protocol: &'a str,
    normalized_payload: NormalizedPayload<'a>,
    schema_validation: Cow<'a, RawValue>,
    secret_plan: Cow<'a, RawValue>,
    #[schemars(with = "Profile")]
    profile: &'a RawValue,
    #[schemars(with = "Workspace")]
    workspace_policy: &'a RawValue,
    plugin_results: Vec<PluginResult<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Risk<'a> {
    score: u8,
    decision: Verdict,
    reasons: &'a [String],
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct AuditEvent<'a> {
    event_id: &'a str,
    agent_id: &'a str,
    framework: &'a str,
    action_type: ActionType,
    tool_name: &'a str,
    decision: Verdict,
    timestamp: &'a str,
    reasons: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    usage: &'a Option<Usage>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum NormalizedPayload<'a> {
    Plain(&'a RawValue),
    Mcp {
        tool_name: &'a str,
        action_type: ActionType,
        payload: &'a RawValue,
        requested_secrets: &'a [String],
    },
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct PluginResult<'a> {
    plugin_name: &'a str,
    plugin_version: &'a str,
    execution_ms: u64,
    result: PluginReport<'a>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct PluginReport<'a> {
    risk_score: u8,
    findings: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decision_hint: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    facts: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct AccessFacts<'a> {
    protocol: Option<&'a str>,
    #[serde(borrow)]
    schema_validation: Option<&'a RawValue>,
    secret_plan: Option<&'a RawValue>,
}

impl Decision {
    pub fn as_result_scan<'a>(&'a self, request_id: &'a str) -> ResultScan<'a> {
        let redacted = self.judgement.redacted.as_deref().filter(|text| *text != self.request.subject());
        ResultScan {
            request_id,
            decision: self.judgement.verdict,
            risk_score: self.judgement.score,
            findings: self.judgement.findings.iter().map(Finding::reason).collect(),
            details: &self.judgement.findings,
            redacted_payload: redacted.and_then(raw),
            receipt: &self.audit.receipt,
        }
    }

    fn plugin_result<'a>(&'a self, call: &'a Call) -> PluginResult<'a> {
        let manifest = self.judgement.plugins.snapshot.plugins()[call.plugin].manifest();
        let own = || self.judgement.findings.iter().filter(|finding| finding.plugin == manifest.name);
        let (verdict, risk_score) = strictest(own());
        PluginResult {
            plugin_name: &manifest.name,
            plugin_version: &manifest.version,
            execution_ms: call.time.as_millis() as u64,
            result: PluginReport {
                risk_score,
                findings: own().map(|finding| finding.message.as_str()).collect(),
                decision_hint: Some(verdict).filter(|verdict| *verdict != Verdict::Allow),
                facts: Some(call.facts.as_str()).filter(|facts| !facts.is_empty()).and_then(raw),
            },
        }
    }

    /// Empty when secrets could not be looked for.
    fn normalized_payload(&self, protocol: &str) -> NormalizedPayload<'_> {
        let payload = raw(self.judgement.redacted.as_deref().unwrap_or("{}")).unwrap_or(RawValue::NULL);
        if protocol != "mcp" {
            return NormalizedPayload::Plain(payload);
        }
        let (action, requested_secrets) = (&self.request.action, self.request.secrets());
        NormalizedPayload::Mcp {
            tool_name: &action.tool_name,
            action_type: action.kind,
            payload,
            requested_secrets,
        }
    }
}

impl JsonSchema for Decision {
    fn schema_name() -> Cow<'static, str> {
        "Decision".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        Response::json_schema(generator)
    }
}

impl Serialize for Decision {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { request, judgement, audit } = self;
        let mut plugin_results: Vec<_> =
            judgement.calls.iter().map(|call| self.plugin_result(call)).collect();
        // Its facts fill `protocol`, `schemaValidation` and `secretPlan`.
        let access = plugin_results.iter_mut().find(|result| result.plugin_name == names::ACCESS);
        let access: AccessFacts<'_> = access
            .and_then(|one| serde_json::from_str(one.result.facts.take()?.get()).ok())
            .unwrap_or_default();
        let protocol = access.protocol.or(request.protocol.map(|one| one.as_str())).unwrap_or("unknown");
        let unchecked =
            || json!({ "toolName": audit.tool_name, "valid": false, "findings": ["not checked"] });
        let response = Response {
            trace_id: uuid::Uuid::new_v4().to_string(),
            decision: judgement.verdict,
            risk: Risk { score: judgement.score, decision: judgement.verdict, reasons: &judgement.reasons() },
            findings: &judgement.findings,
            receipt: &audit.receipt,
            review_status: audit.review_status,
            review_request_id: &audit.review_request_id,
            advisory: judgement.advisory.as_deref(),
            policy_findings: judgement.findings.iter().map(Finding::reason).collect(),
            audit_event: AuditEvent {
                event_id: &audit.event_id,
                agent_id: &audit.agent_id,
                framework: &audit.framework,
                action_type: audit.action_type,
                tool_name: &audit.tool_name,
                decision: audit.decision,
                timestamp: &audit.timestamp,
                reasons: &audit.reasons,
                usage: &audit.usage,
            },
            protocol,
            normalized_payload: self.normalized_payload(protocol),
            schema_validation: raw_or(access.schema_validation, unchecked),
            secret_plan: raw_or(
                access.secret_plan,
                || json!({ "approved": [], "denied": request.secrets() }),
            ),
            profile: &judgement.terms.shown_profile,
            workspace_policy: &judgement.terms.shown_workspace,
            plugin_results,
        };
        response.serialize(serializer)
    }
}

fn raw(json: &str) -> Option<&RawValue> {
    serde_json::from_str(json).ok()
}

fn raw_or(known: Option<&RawValue>, otherwise: impl FnOnce() -> Value) -> Cow<'_, RawValue> {
    known.map_or_else(|| Cow::Owned(to_raw_value(&otherwise()).unwrap_or_default()), Cow::Borrowed)
}
