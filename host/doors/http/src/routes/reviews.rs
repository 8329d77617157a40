//! Actions that wait for a person.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use iaga_gate::Gate;
use iaga_gate::reviews::{self, Resolution, ResolveError};
use iaga_ledger::{ReviewFilter, write_json};
use iaga_types::{Problem, Review, ReviewStatus};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::{Instant, timeout_at};

use crate::app::Shared;
use crate::auth::Caller;
use crate::error::Result;
use crate::extract::{Body, Id, Query};
use crate::stream::{JSON, List, streamed};
use crate::table::Access::{Admin, AnyKey};
use crate::table::Table;

const MAX_WAIT_SECONDS: u32 = 300;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    pub status: Option<ReviewStatus>,
    pub limit: Option<u32>,
    newest_first: Option<bool>,
    /// Go on after the review with this `position`.
    past: Option<u64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Wait {
    /// Seconds to wait for a pending review to be resolved, up to 300.
    wait: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    /// `approved` or `rejected`.
    status: ReviewStatus,
}

pub fn add(table: &mut Table) {
    table.add(AnyKey, "GET /v1/reviews", "Reviews, oldest first", list);
    table.add(AnyKey, "GET /v1/reviews/{id}", "One review, at once or when it is resolved", show);
    table.add(Admin, "POST /v1/reviews/{id}", "Approve or reject, once", resolve);
}

impl Page {
    pub fn filter(&self, caller: &Caller) -> ReviewFilter {
        ReviewFilter {
            agent_id: caller.confined_to(),
            status: self.status,
            newest_first: self.newest_first == Some(true),
            past: self.past,
        }
    }

    pub fn length(&self) -> usize {
        self.limit.map_or(usize::MAX, |limit| limit as usize)
    }
}

async fn list(State(app): Shared, caller: Caller, Query(page): Query<Page>) -> List<Review> {
    streamed(app, JSON, move |gate, out| {
        write_json(gate.ledger.reviews(page.filter(&caller)).take(page.length()), out)
    })
}

/// A key that may speak for the agent may wait for it, since only the verdict gave out the id.
async fn show(
    State(app): Shared,
    caller: Caller,
    Id(id): Id,
    Query(Wait { wait }): Query<Wait>,
) -> Result<Json<Review>> {
    let deadline = Instant::now() + Duration::from_secs(wait.unwrap_or(0).min(MAX_WAIT_SECONDS).into());
    let mut head = app.outbox.head.clone();
    loop {
        let id = id.clone();
        let review =
            app.blocking(|gate| Ok(gate.ledger.review(&id)?.ok_or(ResolveError::Unknown(id))?)).await?;
        caller.check_speaks_for(&review.agent_id)?;
        if review.status != ReviewStatus::Pending
            || Instant::now() >= deadline
            || !matches!(timeout_at(deadline, head.changed()).await, Ok(Ok(())))
        {
            return Ok(Json(review));
        }
    }
}

async fn resolve(
    State(app): Shared,
    caller: Caller,
    Id(id): Id,
    Body(Outcome { status }): Body<Outcome>,
) -> Result<Json<Review>> {
    if !matches!(status, ReviewStatus::Approved | ReviewStatus::Rejected) {
        return Err(Problem::new("status", "must be approved or rejected").into());
    }
    app.blocking(move |gate| decide(gate, &caller, &id, status == ReviewStatus::Approved).map(Json)).await
}

pub fn decide(gate: &Gate, caller: &Caller, id: &str, approves: bool) -> Result<Review> {
    let resolution =
        Resolution { approves, person: caller.name(), valid_for: gate.setup.environment.approval_ttl };
    Ok(reviews::resolve(&gate.ledger, gate.signer(), id, resolution)?)
}
