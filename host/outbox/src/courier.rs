//! Delivers one webhook's events, at least once each, on a thread of its own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use iaga_gate::Gate;
use iaga_ledger::Result;
use iaga_types::{Delivery, Webhook, rfc3339};
use jiff::Timestamp;
use serde_json::value::RawValue;
use tokio::sync::watch;

use crate::post::Undelivered;
use crate::webhooks::cursors;
use crate::{Event, POLL, Post, Running};

/// After the first, second and further failures. From the fourth, it is a dead letter.
const RETRY_SECONDS: [u64; 11] = [1, 2, 4, 30, 300, 1800, 7200, 18_000, 36_000, 50_400, 86_400];
const MAX_RETRY_AFTER: Duration = Duration::from_secs(3600);
/// An endpoint that is failing gets ten attempts a second at most.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);
/// At most this much work is done again after a crash.
const SAVE_EVERY: Duration = Duration::from_millis(500);
const LOOK_EVERY: Duration = Duration::from_millis(250);

pub struct Courier {
    gate: Arc<Gate>,
    post: Arc<Post>,
    head: watch::Receiver<u64>,
    webhook: Webhook,
}

/// What has happened since the last save.
#[derive(Default)]
struct Round {
    cursors: Vec<(String, u64)>,
    failed_first: Vec<Delivery>,
    failed_again: Vec<Delivery>,
    delivered: Vec<String>,
    is_gone: bool,
    pause: Duration,
}

impl Courier {
    pub fn new(gate: Arc<Gate>, post: Arc<Post>, head: watch::Receiver<u64>, webhook: Webhook) -> Self {
        Self { gate, post, head, webhook }
    }

    /// Ends when the webhook is deleted or gone. After a failure of the ledger the keeper starts it again.
    pub fn run(&self, running: &Running) {
        // A delivery can wait, and a verdict cannot. Only Linux gives a thread a priority of its own.
        #[cfg(target_os = "linux")]
        rustix::process::nice(19).ok();
        let is_wanted = || {
            self.gate
                .ledger
                .get::<Webhook>(&self.webhook.id)
                .is_ok_and(|found| found.is_some_and(|one| one.active))
        };
        while running.goes_on() && is_wanted() {
            let head = *self.head.borrow();
            match self.round(running) {
                Ok(Some(pause)) => drop(running.after(pause)),
                Ok(None) => {
                    let until = Instant::now() + LOOK_EVERY;
                    while *self.head.borrow() == head && Instant::now() < until && running.after(POLL / 2) {}
                }
                Err(error) => {
                    tracing::error!("the webhook {} waits: {error}", self.webhook.id);
                    running.after(20 * LOOK_EVERY);
                }
            }
        }
    }

    /// Returns how long to wait, or `None` if there was nothing to do.
    fn round(&self, running: &Running) -> Result<Option<Duration>> {
        let (ledger, mut round) = (&self.gate.ledger, Round::default());
        let [events, checkpoints] = cursors(&self.webhook.id);
        let has_time = |round: &Round, until| {
            !round.is_gone && round.pause.is_zero() && Instant::now() < until && running.goes_on()
        };

        let until = Instant::now() + SAVE_EVERY;
        for delivery in ledger.due_deliveries(&self.webhook.id)? {
            if !has_time(&round, until) {
                break;
            }
            match self.attempt(&Event::from(&delivery), &mut round, running) {
                Ok(()) => round.delivered.push(delivery.id),
                Err(failure) => round.failed_again.push(after_failure(delivery, failure)),
            }
        }
        if has_time(&round, Instant::now() + SAVE_EVERY)
            && let Some(checkpoint) = ledger.checkpoint_after(ledger.cursor(&checkpoints)?)?
        {
            round.cursors.push((checkpoints, checkpoint.size));
            self.first_attempt(Event::of_checkpoint(checkpoint), &mut round, running);
        }

        let (start, until) = (ledger.cursor(&events)?, Instant::now() + SAVE_EVERY);
        let mut position = start;
        'pages: while has_time(&round, until) {
            let (page, reached) = Event::after(ledger, position, None)?;
            if reached <= position {
                break;
            }
            for event in page {
                if !has_time(&round, until) {
                    break 'pages;
                }
                position = event.position;
                self.first_attempt(event, &mut round, running);
            }
            position = reached;
        }
        round.cursors.extend((position != start).then_some((events, position)));
        self.save(round)
    }

    fn first_attempt(&self, event: Event, round: &mut Round, running: &Running) {
        let Err(failure) = self.attempt(&event, round, running) else { return };
        let delivery = Delivery {
            // It sorts by age.
            id: format!("{:014x}{}", Timestamp::now().as_microsecond(), iaga_gate::keys::random_hex::<9>()),
            webhook_id: self.webhook.id.clone(),
            webhook_url: self.webhook.url.clone(),
            event_id: event.id,
            event_type: event.kind,
            payload: RawValue::from_string(event.body).unwrap_or_default(),
            error: String::new(),
            attempts: 0,
            failed_at: String::new(),
            next_attempt_at: None,
        };
        round.failed_first.push(after_failure(delivery, failure));
    }

    fn attempt(&self, event: &Event, round: &mut Round, running: &Running) -> Result<(), Undelivered> {
        self.post.send(&self.gate.judge().plugins, &self.webhook, event).inspect_err(|failure| {
            (round.is_gone, round.pause) =
                (failure.is_gone, failure.retry_after.unwrap_or_default().min(MAX_RETRY_AFTER));
            running.after(PAUSE_AFTER_FAILURE);
        })
    }

    fn save(&self, round: Round) -> Result<Option<Duration>> {
        if round.cursors.is_empty() && round.delivered.is_empty() && round.failed_again.is_empty() {
            return Ok(None);
        }
        self.gate.ledger.note(|change| {
            let Some(stored) = change.get::<Webhook>(&self.webhook.id)? else { return Ok(()) };
            round.cursors.iter().try_for_each(|(name, position)| change.set_cursor(name, *position))?;
            round.failed_first.iter().try_for_each(|delivery| change.add_delivery(delivery))?;
            round.failed_again.iter().try_for_each(|delivery| change.update_delivery(delivery))?;
            round.delivered.iter().try_for_each(|id| change.remove_delivery(id).map(drop))?;
            if round.is_gone { change.put(&Webhook { active: false, ..stored }) } else { Ok(()) }
        })?;
        Ok(Some(round.pause))
    }
}

fn after_failure(delivery: Delivery, Undelivered { error, is_gone, .. }: Undelivered) -> Delivery {
    let now = Timestamp::now();
    // Up to a tenth more, so that deliveries which failed together do not come back together.
    let jittered = |seconds: &u64| {
        Duration::from_millis(seconds * (1000 + u64::from(now.subsec_microsecond().unsigned_abs() % 100)))
    };
    let delay = RETRY_SECONDS.get(delivery.attempts as usize).filter(|_| !is_gone).map(jittered);
    Delivery {
        error,
        attempts: delivery.attempts + 1,
        failed_at: rfc3339(now),
        next_attempt_at: delay.map(|delay| rfc3339(now + delay)),
        ..delivery
    }
}

impl From<&Delivery> for Event {
    fn from(delivery: &Delivery) -> Self {
        Self {
            position: 0,
            id: delivery.event_id.clone(),
            kind: delivery.event_type,
            body: delivery.payload.get().to_owned(),
        }
    }
}
