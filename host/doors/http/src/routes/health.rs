//! Whether the server lives, and whether it can give verdicts.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::Serialize;

use crate::app::{App, Shared};
use crate::error::{ApiError, Result};
use crate::table::Access::{AnyKey, Public};
use crate::table::Table;

/// Liveness must not wait for a database that is away.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Health {
    ok: bool,
    service: &'static str,
    mode: String,
    version: &'static str,
    auth_required: bool,
    open_mode: bool,
    api_keys_configured: bool,
}

pub fn add(table: &mut Table) {
    table.add(Public, "GET /health", "Liveness, which holds while the database is away", live);
    table.add(Public, "GET /dashboard/context", "The same as /health", live);
    table.add(Public, "GET /ready", "Readiness: 503 unless it has the ledger and its current rules", ready);
    table.add(
        AnyKey,
        "GET /v1/kernel/status",
        "What `iaga run` enforces on the server's machine",
        async || Json(iaga_run::Status::of_this_machine()),
    );
}

async fn live(State(app): Shared) -> Json<Health> {
    tokio::time::timeout(PATIENCE, app.blocking(|gate| Ok(gate.catch_up()?))).await.ok();
    Json(health(&app))
}

/// The cause is logged and not shown, since anybody may ask.
async fn ready(State(app): Shared) -> Result<Json<Health>> {
    let unready = |message| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "unready", message);
    let judge = app
        .blocking(|gate| Ok(gate.check_ledger().and_then(|()| gate.catch_up())?))
        .await
        .map_err(|_| unready("the database does not answer, or takes no receipts"))?;
    judge
        .outdated
        .as_ref()
        .map_or_else(|| Ok(Json(health(&app))), |_| Err(unready("this server could not follow a reload")))
}

fn health(app: &App) -> Health {
    let rulebook = &app.gate.judge().rulebook;
    Health {
        ok: true,
        service: iaga_outbox::telemetry::SERVICE,
        mode: app.settings.mode.clone(),
        version: env!("CARGO_PKG_VERSION"),
        auth_required: !app.is_open(rulebook),
        open_mode: app.settings.open_mode,
        api_keys_configured: rulebook.has_keys(),
    }
}
