//! Endpoints, and the events that they have not received.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use iaga_ledger::write_json;
use iaga_outbox::Event;
use iaga_outbox::webhooks::{self, NewWebhook};
use iaga_types::{Delivery, Webhook};

use crate::app::Shared;
use crate::error::{ApiError, Result};
use crate::extract::{Body, Id, Limit, Query};
use crate::reply::{Created, NoContent};
use crate::stream::{JSON, List, streamed};
use crate::table::Access::Admin;
use crate::table::Table;

pub fn add(table: &mut Table) {
    table.add(Admin, "GET /v1/webhooks", "The endpoints, without their secrets", list);
    table.add(Admin, "POST /v1/webhooks", "Register an endpoint", register);
    table.add(Admin, "DELETE /v1/webhooks/{id}", "Remove an endpoint, and what it has not received", remove);
    table.add(Admin, "GET /v1/webhooks/dlq", "The dead letters, oldest first", dead_letters);
    table.add(
        Admin,
        "POST /v1/webhooks/dlq/{id}/retry",
        "Send a dead letter now. If that fails, it stays",
        retry,
    );
    table.add(Admin, "DELETE /v1/webhooks/dlq/{id}", "Drop a dead letter", discard);
}

async fn list(State(app): Shared) -> Result<Json<Vec<Webhook>>> {
    let mut all: Vec<Webhook> = app.blocking(|gate| Ok(gate.ledger.all()?)).await?;
    all.sort_by(|a, b| a.created_at.cmp(&b.created_at));
    Ok(Json(all.into_iter().map(without_secret).collect()))
}

async fn register(State(app): Shared, Body(new): Body<NewWebhook>) -> Result<Created<Webhook>> {
    let post = Arc::clone(&app.outbox.post);
    app.blocking(move |gate| Ok(Created(without_secret(webhooks::register(gate, &post, new)?)))).await
}

async fn remove(State(app): Shared, Id(id): Id) -> Result<NoContent> {
    app.blocking(move |gate| Ok(webhooks::remove(&gate.ledger, &id).map(|()| NoContent)?)).await
}

async fn dead_letters(State(app): Shared, Query(Limit { limit }): Query<Limit>) -> List<Delivery> {
    streamed(app, JSON, move |gate, out| {
        write_json(gate.ledger.dead_letters().take(limit.unwrap_or(1000) as usize), out)
    })
}

async fn retry(State(app): Shared, Id(id): Id) -> Result<()> {
    let post = Arc::clone(&app.outbox.post);
    app.blocking(move |gate| {
        let unknown = || ApiError::invalid(format!("no dead letter has the id {id}"));
        let delivery = gate.ledger.delivery(&id)?.ok_or_else(unknown)?;
        let webhook: Webhook = gate.ledger.get(&delivery.webhook_id)?.ok_or_else(unknown)?;
        let sent = post.send(&gate.judge().plugins, &webhook, &Event::from(&delivery));
        sent.map_err(|failure| {
            ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, "delivery_failed", failure.error)
        })?;
        Ok(gate.ledger.note(|change| change.remove_delivery(&id)).map(drop)?)
    })
    .await
}

async fn discard(State(app): Shared, Id(id): Id) -> Result<NoContent> {
    app.blocking(move |gate| {
        let was_there = gate.ledger.note(|change| change.remove_delivery(&id))?;
        let unknown = || ApiError::not_found("delivery_not_found", format!("no dead letter has the id {id}"));
        was_there.then_some(NoContent).ok_or_else(unknown)
    })
    .await
}

fn without_secret(webhook: Webhook) -> Webhook {
    Webhook { secret: None, ..webhook }
}
