//! The impact of the side-effecting actions under review. Nothing is executed.

use std::time::Instant;

use axum::Json;
use axum::extract::State;
use iaga_gate::{Gate, names};
use iaga_ledger::{ReviewFilter, write_json};
use iaga_types::{Review, ReviewStatus};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::reviews::{Page, decide};
use crate::app::Shared;
use crate::auth::Caller;
use crate::error::{ApiError, Result};
use crate::extract::{Id, Query};
use crate::stream::{JSON, List, streamed};
use crate::table::Access::{Admin, AnyKey};
use crate::table::Table;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Entry {
    /// The same as `reviewId`.
    execution_id: String,
    review_id: String,
    agent_id: String,
    tool_name: String,
    status: &'static str,
    #[serde(flatten)]
    assessed: Assessed,
    /// How long the assessment took.
    duration_ms: u64,
    requires_approval: bool,
    approval_status: ReviewStatus,
    timestamp: i64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Assessed {
    impact: Impact,
    captured_network: Vec<Value>,
    db_operations: Vec<Value>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Impact {
    severity: String,
    summary: String,
    details: Vec<String>,
    estimated_rows_affected: Option<u64>,
    reversible: bool,
    files: Vec<String>,
    hosts: Vec<String>,
}

pub fn add(table: &mut Table) {
    table.add(
        AnyKey,
        "GET /v1/sandbox/pending",
        "The impact of each pending review that has side effects",
        pending,
    );
    table.add(AnyKey, "GET /v1/sandbox/{id}", "The impact of one review", show);
    table.add(
        Admin,
        "POST /v1/sandbox/{id}/approve",
        "Approve its review",
        |app: Shared, caller: Caller, id: Id| resolve(app, caller, id, true),
    );
    table.add(
        Admin,
        "POST /v1/sandbox/{id}/reject",
        "Reject its review",
        |app: Shared, caller: Caller, id: Id| resolve(app, caller, id, false),
    );
}

async fn pending(State(app): Shared, caller: Caller, Query(page): Query<Page>) -> List<Entry> {
    let filter = ReviewFilter { status: Some(ReviewStatus::Pending), ..page.filter(&caller) };
    streamed(app, JSON, move |gate, out| {
        let entries = gate
            .ledger
            .reviews(filter)
            .filter_map(|review| review.map(|review| entry(gate, review)).transpose());
        write_json(entries.take(page.length()), out)
    })
}

async fn show(State(app): Shared, caller: Caller, Id(id): Id) -> Result<Json<Entry>> {
    app.blocking(move |gate| find(gate, &caller, &id).map(Json)).await
}

async fn resolve(State(app): Shared, caller: Caller, Id(id): Id, approves: bool) -> Result<Json<Entry>> {
    app.blocking(move |gate| {
        let entry = find(gate, &caller, &id)?;
        Ok(Json(Entry { approval_status: decide(gate, &caller, &id, approves)?.status, ..entry }))
    })
    .await
}

fn find(gate: &Gate, caller: &Caller, id: &str) -> Result<Entry> {
    let review = gate.ledger.review(id)?.filter(|review| caller.may_read(&review.agent_id));
    review.and_then(|review| entry(gate, review)).ok_or_else(|| {
        ApiError::not_found(
            "sandbox_entry_not_found",
            format!("no action with side effects has the review {id}"),
        )
    })
}

/// `None` when the action has no side effects.
fn entry(gate: &Gate, review: Review) -> Option<Entry> {
    let began = Instant::now();
    let assessed = review.payload.as_ref().map(|payload| {
let action = json!({ "actionType": review.action_type, "toolName": review.tool_name, "payload": payload, "effects": review.effects, "riskScore": review.risk_score });
gate.judge().plugins.call::<Option<Assessed>>(names::IMPACT, "assess", &action) });
    Some(Entry {
        assessed: assessed.and_then(std::result::Result::ok).unwrap_or_else(|| Some(unknown()))?,
        execution_id: review.id.clone(),
        review_id: review.id,
        agent_id: review.agent_id,
        tool_name: review.tool_name,
        status: "completed",
        duration_ms: began.elapsed().as_millis() as u64,
        requires_approval: true,
        approval_status: review.status,
        timestamp: review.created_at.parse().map_or(0, Timestamp::as_millisecond),
    })
}

fn unknown() -> Assessed {
    let (details, files, hosts) = Default::default();
    let impact = Impact {
        severity: "high".to_owned(),
        summary: "its impact could not be assessed".to_owned(),
        estimated_rows_affected: None,
        reversible: false,
        details,
        files,
        hosts,
    };
    Assessed { impact, captured_network: Vec::new(), db_operations: Vec::new() }
}
