//! Searching and exporting audit rows.

use axum::Json;
use axum::extract::State;
use iaga_ledger::write_json;
use iaga_receipts::Receipt;
use iaga_types::parse_verdict;
use iaga_types::{AuditFilter, AuditRow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::app::Shared;
use crate::csv::{self, Columns};
use crate::error::{ApiError, Result};
use crate::extract::{Id, Query, Scope, filled};
use crate::reply::{Csv, Or, Plain, Shaped};
use crate::stream::{JSON, List, streamed};
use crate::table::Access::Admin;
use crate::table::Table;

const NEWEST_ROWS: usize = 100;
const EXPORTED_ROWS: u64 = 1000;
const MAX_PAGE: u64 = 500;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Search {
    decision: Option<String>,
    tool: Option<String>,
    /// Part of the summary, agent, tool, session or a rule, in any letter case.
    q: Option<String>,
    limit: Option<u64>,
    /// Go on after the row with this `id`.
    before: Option<u64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Form {
    /// `csv`, or else JSON.
    format: Option<String>,
    /// `report` for the console's wider CSV.
    columns: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Found {
    total: u64,
    rows: Vec<AuditRow>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Detail {
    row: AuditRow,
    receipt: Receipt,
    /// Whether its signature and its link to its predecessor hold, and the row agrees with it.
    verified: bool,
    problem: Option<String>,
}

pub fn add(table: &mut Table) {
    table.add(Admin, "GET /v1/audit", "The newest 100 audit rows", newest);
    table.add(Admin, "GET /v1/audit/export", "Audit rows as JSON or CSV, newest first", export);
    table.add(
        Admin,
        "GET /v1/decisions",
        "A page of matching audit rows, newest first, and their number",
        search,
    );
    table.add(Admin, "GET /v1/decisions/{id}", "An audit row, its receipt, and whether that verifies", show);
}

impl Search {
    fn filter(&self, Scope(scope): Scope) -> Result<AuditFilter> {
        let decision = filled(&self.decision)
            .map(parse_verdict)
            .transpose()
            .map_err(|error| ApiError::invalid(format!("decision: {error}")))?;
        let [tool_name, text] = [&self.tool, &self.q].map(|given| filled(given).map(str::to_owned));
        Ok(AuditFilter { decision, tool_name, text, before: self.before, ..scope })
    }
}

async fn newest(State(app): Shared) -> List<AuditRow> {
    streamed(app, JSON, |gate, out| {
        write_json(gate.ledger.audit_rows(&AuditFilter::default(), NEWEST_ROWS), out)
    })
}

async fn export(
    State(app): Shared,
    scope: Scope,
    Query(search): Query<Search>,
    Query(form): Query<Form>,
) -> Result<Shaped<Or<Json<Vec<AuditRow>>, Plain<Csv>>>> {
    let (filter, limit) = (search.filter(scope)?, search.limit.unwrap_or(EXPORTED_ROWS) as usize);
    let is =
        |given: &Option<String>, word| given.as_ref().is_some_and(|given| given.eq_ignore_ascii_case(word));
    let columns = if is(&form.columns, "report") { Columns::Report } else { Columns::Audit };
    Ok(if is(&form.format, "csv") {
        streamed(app, "text/csv; charset=utf-8", move |gate, out| {
            csv::write(gate.ledger.audit_rows(&filter, limit), columns, out)
        })
    } else {
        streamed(app, JSON, move |gate, out| write_json(gate.ledger.audit_rows(&filter, limit), out))
    })
}

async fn search(State(app): Shared, scope: Scope, Query(search): Query<Search>) -> Result<Json<Found>> {
    let (filter, limit) = (search.filter(scope)?, search.limit.unwrap_or(50).min(MAX_PAGE) as usize);
    app.blocking(move |gate| {
        let rows: Vec<_> = gate.ledger.audit_rows(&filter, limit).collect::<iaga_ledger::Result<_>>()?;
        // A short first page has read the whole index already.
        let total = if filter.before.is_none() && rows.len() < limit {
            rows.len() as u64
        } else {
            gate.ledger.count_audit_rows(&AuditFilter { before: None, ..filter })?
        };
        Ok(Json(Found { total, rows }))
    })
    .await
}

async fn show(State(app): Shared, Id(id): Id) -> Result<Json<Detail>> {
    app.blocking(move |gate| {
        let row = id.parse().ok().map(|id| gate.ledger.audit_row(id)).transpose()?.flatten();
        let row = row.ok_or_else(|| {
            ApiError::not_found("decision_not_found", format!("no audit row has the id {id}"))
        })?;
        let (receipt, problem) = gate.ledger.check_one(row.id, gate.signer().public())?;
        Ok(Json(Detail { row, receipt, verified: problem.is_none(), problem }))
    })
    .await
}
