//! Registering and removing endpoints.

use iaga_gate::{Gate, GateError, names};
use iaga_ledger::{Ledger, LedgerError};
use iaga_types::{EventKind, Problem, Verdict, Webhook, rfc3339};
use schemars::JsonSchema;
use serde::Deserialize;
use url::{Host, Url};

use crate::resolver::INTERNAL;
use crate::{Event, Post, address};

/// Each has a thread.
const MAX_WEBHOOKS: usize = 100;
const MAX_TEXT_BYTES: usize = 4096;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a JSON object")]
pub struct NewWebhook {
    url: String,
    /// Any text. With none, deliveries are not signed.
    secret: Option<String>,
    #[serde(alias = "event_filter")]
    event_filter: Option<Vec<EventKind>>,
    decisions: Option<Vec<Verdict>>,
    /// `json` or `slack`.
    format: Option<String>,
    /// Another plugin to shape its requests.
    sink: Option<String>,
}

/// It gets the events from now on.
pub fn register(gate: &Gate, post: &Post, new: NewWebhook) -> Result<Webhook, GateError> {
    check_url(&new.url, post.allows_private).map_err(|problem| Problem::new("url", problem))?;
    if new.secret.as_ref().is_some_and(|secret| secret.len() > MAX_TEXT_BYTES) {
        return Err(Problem::new("secret", format!("over the limit of {MAX_TEXT_BYTES} bytes")).into());
    }
    let webhook = Webhook {
        id: uuid::Uuid::new_v4().to_string(),
        url: Url::parse(&new.url).map_or(new.url, String::from),
        secret: new.secret.filter(|secret| !secret.is_empty()),
        event_filter: new.event_filter.unwrap_or_default(),
        decisions: new.decisions.unwrap_or_default(),
        format: new.format.unwrap_or_else(|| "json".to_owned()).to_lowercase(),
        sink: new.sink.unwrap_or_else(|| names::WEBHOOKS.to_owned()),
        created_at: rfc3339(jiff::Timestamp::now()),
        active: true,
    };
    let trial =
        Event { position: 0, id: "msg_trial".to_owned(), kind: EventKind::Checkpoint, body: "{}".to_owned() };
    let unfiltered = Webhook { event_filter: Vec::new(), ..webhook.clone() };
    crate::post::render(&gate.judge().plugins, &unfiltered, &trial).map_err(|error| {
        Problem::new(if webhook.sink == names::WEBHOOKS { "format" } else { "sink" }, error.to_string())
    })?;

    let starts = [
        Event::position_after(gate.ledger.head()?),
        gate.ledger.checkpoints(1)?.first().map_or(0, |last| last.size),
    ];
    let has_room = gate.ledger.note(|change| {
        if change.all::<Webhook>()?.len() >= MAX_WEBHOOKS {
            return Ok(false);
        }
        cursors(&webhook.id)
            .iter()
            .zip(starts)
            .try_for_each(|(name, start)| change.set_cursor(name, start))?;
        change.put(&webhook).map(|()| true)
    })?;
    if has_room {
        Ok(webhook)
    } else {
        Err(Problem::new("url", format!("over the limit of {MAX_WEBHOOKS} webhooks")).into())
    }
}

/// What it has not received is dropped with it.
pub fn remove(ledger: &Ledger, id: &str) -> Result<(), LedgerError> {
    ledger.note(|change| change.remove::<Webhook>(id).and_then(|_| change.remove_deliveries_to(id)))
}

/// For its events, and for its checkpoints.
pub(crate) fn cursors(id: &str) -> [String; 2] {
    [format!("webhook/{id}/events"), format!("webhook/{id}/checkpoints")]
}

/// A name is checked again whenever it is dialled.
fn check_url(text: &str, allows_private: bool) -> Result<(), String> {
    let url = Url::parse(text).map_err(|error| error.to_string())?;
    if !["http", "https"].contains(&url.scheme()) || text.len() > MAX_TEXT_BYTES {
        return Err(format!("must start with http:// or https://, and have {MAX_TEXT_BYTES} bytes at most"));
    }
    let is_internal = match url.host() {
        Some(Host::Ipv4(ip)) => !address::is_public(ip.into()),
        Some(Host::Ipv6(ip)) => !address::is_public(ip.into()),
        Some(Host::Domain(name)) => name.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
        None => true,
    };
    if is_internal && !allows_private { Err(INTERNAL.to_owned()) } else { Ok(()) }
}
