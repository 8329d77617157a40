//! The injection firewall, the kinds of secret and the threat feed.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::State;
use iaga_gate::feed;
use iaga_gate::names;
use iaga_types::Indicator;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::app::Shared;
use crate::error::{ApiError, Result};
use crate::extract::{Body, Id, Limit, Query};
use crate::reply::{Created, NoContent};
use crate::table::Access::{Admin, AnyKey};
use crate::table::Table;

pub const FALSE_POSITIVES: &str = "injection/falsePositivesReported";
const COUNTERS: [&str; 6] = [
    "totalScanned",
    "totalBlocked",
    "stage1Catches",
    "stage2Catches",
    "stage3Catches",
    "falsePositivesReported",
];

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Passage {
    text: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Firewall {
    blocked: bool,
    risk_score: u8,
    stages_run: u8,
    stage_results: Vec<Value>,
    summary: String,
    #[serde(default)]
    timestamp: i64,
    #[serde(skip_serializing)]
    counters: BTreeMap<String, u64>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SecretKind {
    name: String,
    description: String,
    category: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Content {
    content: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Matches {
    matched: bool,
    count: u64,
    matches: Vec<Value>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct FeedStats {
    total_indicators: usize,
    active_indicators: usize,
    per_type: BTreeMap<&'static str, u64>,
    last_updated: Option<String>,
    /// The `threat_feed_hash` of receipts.
    digest: Option<String>,
}

pub fn add(table: &mut Table) {
    table.add(AnyKey, "POST /v1/firewall/scan", "Look for instructions aimed at an agent", scan);
    table.add(AnyKey, "GET /v1/firewall/stats", "Counts of recorded scans", firewall_stats);
    table.add(AnyKey, "GET /v1/response/patterns", "The kinds of secret that are found", secret_kinds);
    table.add(AnyKey, "GET /v1/threat-intel/indicators", "The threat feed", indicators);
    table.add(Admin, "POST /v1/threat-intel/indicators", "Add or replace an indicator", add_indicator);
    table.add(Admin, "POST /v1/threat-intel/import", "Add or replace many indicators, or none", import);
    table.add(
        Admin,
        "DELETE /v1/threat-intel/indicators/{id}",
        "Remove a stored indicator",
        remove_indicator,
    );
    table.add(AnyKey, "GET /v1/threat-intel/stats", "The size of the feed", feed_stats);
    table.add(AnyKey, "POST /v1/threat-intel/check", "The indicators that a text matches", check);
}

async fn scan(State(app): Shared, Body(passage): Body<Passage>) -> Result<Json<Firewall>> {
    let found: Firewall = app.ask(names::INJECTION, "scan", passage).await?;
    let counters =
        found.counters.iter().map(|(name, count)| (format!("{}/{name}", names::INJECTION), *count)).collect();
    app.blocking(move |gate| Ok(gate.ledger.add_to_counters(&counters)?)).await?;
    Ok(Json(Firewall { timestamp: Timestamp::now().as_millisecond(), ..found }))
}

async fn firewall_stats(State(app): Shared) -> Result<Json<BTreeMap<&'static str, u64>>> {
    app.blocking(|gate| {
        COUNTERS
            .iter()
            .map(|name| Ok((*name, gate.ledger.counter(&format!("{}/{name}", names::INJECTION))?)))
            .collect()
    })
    .await
    .map(Json)
}

async fn secret_kinds(State(app): Shared) -> Result<Json<Vec<SecretKind>>> {
    app.ask(names::SECRETS, "patterns", json!({})).await.map(Json)
}

async fn indicators(State(app): Shared, Query(Limit { limit }): Query<Limit>) -> Json<Vec<Indicator>> {
    Json(app.gate.judge().indicators().iter().take(limit.unwrap_or(u32::MAX) as usize).cloned().collect())
}

async fn add_indicator(app: Shared, Body(indicator): Body<Indicator>) -> Result<Created<Indicator>> {
    Ok(Created(import(app, Body(vec![indicator])).await?.0.remove(0)))
}

async fn import(
    State(app): Shared,
    Body(indicators): Body<Vec<Indicator>>,
) -> Result<Created<Vec<Indicator>>> {
    app.blocking(|gate| Ok(Created(feed::store(gate, indicators)?))).await
}

async fn remove_indicator(State(app): Shared, Id(id): Id) -> Result<NoContent> {
    let was_stored = app.blocking(move |gate| Ok(feed::remove(gate, &id)?)).await?;
    was_stored.then_some(NoContent).ok_or_else(|| {
        let message = "no stored indicator has that id. One from the feed's file is removed there";
        ApiError::not_found("indicator_not_found", message)
    })
}

async fn feed_stats(State(app): Shared) -> Json<FeedStats> {
    let judge = app.gate.judge();
    let (all, mut per_type) = (judge.indicators(), BTreeMap::new());
    all.iter().for_each(|one| *per_type.entry(one.indicator_type.as_str()).or_default() += 1);
    Json(FeedStats {
        total_indicators: all.len(),
        active_indicators: all.iter().filter(|one| one.active).count(),
        per_type,
        last_updated: all.iter().map(|one| &one.created_at).filter(|time| !time.is_empty()).max().cloned(),
        digest: judge.plugins.feed.as_ref().map(|feed| feed.digest().to_owned()),
    })
}

async fn check(State(app): Shared, Body(content): Body<Content>) -> Result<Json<Matches>> {
    app.ask(names::FEED, "check", content).await.map(Json)
}
