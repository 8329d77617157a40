//! Judging an action, or what a tool returned.

use axum::Json;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use iaga_gate::{Decision, ResultScan};
use iaga_types::{Request, ScanRequest};

use crate::app::Shared;
use crate::auth::Caller;
use crate::error::{ApiError, Result};
use crate::extract::Body;
use crate::reply::Shaped;
use crate::table::Access;
use crate::table::Table;

const USUAL_ANSWER_BYTES: usize = 4096;

pub fn add(table: &mut Table) {
    table.add(Access::Verdict, "POST /v1/inspect", "Judge an action, and sign a receipt", inspect);
    table.add(
        Access::Verdict,
        "POST /v1/response/scan",
        "Judge what a tool returned, and redact its secrets",
        scan_result,
    );
}

async fn inspect(
    State(app): Shared,
    caller: Caller,
    Body(request): Body<Request>,
) -> Result<Shaped<Json<Decision>>> {
    request.check()?;
    let decision = app.decide(caller, request).await?;
    // axum's own `Json` starts with a small buffer, and is slow to write to.
    let mut body = Vec::with_capacity(USUAL_ANSWER_BYTES);
    serde_json::to_writer(&mut body, &decision).map_err(ApiError::internal)?;
    Ok(Shaped::new(([(CONTENT_TYPE, "application/json")], body)))
}

async fn scan_result(
    State(app): Shared,
    caller: Caller,
    Body(scan): Body<ScanRequest>,
) -> Result<Shaped<Json<ResultScan<'static>>>> {
    let (request_id, request) = scan.into_request()?;
    Ok(Shaped::new(Json(app.decide(caller, request).await?.as_result_scan(&request_id))))
}
