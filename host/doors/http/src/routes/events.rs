//! The live feed. A reader follows the ledger at its own pace, so a slow one holds no memory.

use std::sync::Arc;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::sse::{self, KeepAlive, Sse};
use futures_util::stream::{self, TryStreamExt};
use iaga_outbox::Event;

use crate::app::{App, Shared};
use crate::auth::Caller;
use crate::error::{ApiError, Result};
use crate::reply::{EventStream, Plain, Shaped};
use crate::table::Access::AnyKey;
use crate::table::Table;

pub fn add(table: &mut Table) {
    table.add(
        AnyKey,
        "GET /v1/events/stream",
        "Every verdict, review and resolution, from Last-Event-ID on",
        feed,
    );
}

async fn feed(State(app): Shared, caller: Caller, headers: HeaderMap) -> Result<Shaped<Plain<EventStream>>> {
    let last_seen =
        headers.get("last-event-id").map(|id| id.to_str().ok().and_then(|id| id.trim().parse::<u64>().ok()));
    let last_seen = last_seen
        .map(|id| id.ok_or_else(|| ApiError::invalid("Last-Event-ID: must be the id of an event")))
        .transpose()?;
    let now = Event::position_after(app.blocking(|gate| Ok(gate.ledger.head()?)).await?);
    let start = last_seen.unwrap_or(now).min(now);
    let pages =
        stream::try_unfold(start, move |position| next_page(Arc::clone(&app), caller.clone(), position));
    let frame = |Event { position, kind, body, .. }| {
        Ok::<_, std::io::Error>(
            sse::Event::default().id(position.to_string()).event(kind.as_str()).data(body),
        )
    };
    let frames = pages.map_ok(move |page| stream::iter(page.into_iter().map(frame))).try_flatten();
    // It tells a reader that has seen no event yet where to go on from.
    let hello =
        stream::iter([Ok::<_, std::io::Error>(sse::Event::default().comment("live").id(start.to_string()))]);
    Ok(Shaped::new(Sse::new(futures_util::StreamExt::chain(hello, frames)).keep_alive(KeepAlive::default())))
}

/// `None` when the server stops, or the caller's key no longer holds.
async fn next_page(
    app: Arc<App>,
    caller: Caller,
    position: u64,
) -> std::io::Result<Option<(Vec<Event>, u64)>> {
    let mut head = app.outbox.head.clone();
    if head.has_changed().is_err()
        || head.wait_for(|head| Event::position_after(*head) > position).await.is_err()
    {
        return Ok(None);
    }
    let page = app.blocking(move |gate| {
        let judge = gate.catch_up()?;
        let is_admitted = judge.rulebook.admits(&caller.0);
        Ok(is_admitted
            .then(|| Event::after(&gate.ledger, position, caller.confined_to().as_deref()))
            .transpose()?)
    });
    page.await.map_err(|error| std::io::Error::other(format!("{error:?}")))
}
