//! The requests that wait to be judged, and which of them are judged together.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use iaga_gate::{Attempt, Credential};
use iaga_types::Request;
use tokio::sync::oneshot;

/// Larger batches move in step, and then leave every core idle while the disk syncs.
const MAX_BATCH: usize = 8;
/// Each request of a batch waits for all the others, so a batch is as large as is likely to fit in this.
const BATCH_TIME: Duration = Duration::from_millis(10);
/// After a batch has failed, since what made it fail is likely to come again.
const PAUSE: Duration = Duration::from_secs(2);
/// A larger subject may be slow, and goes alone.
const MAX_BATCHED_BYTES: usize = 4096;

pub struct Waiting {
    pub request: Request,
    pub credential: Credential,
    pub reply: oneshot::Sender<Attempt>,
}

pub struct Queue {
    waiting: VecDeque<Waiting>,
    batch_size: usize,
    paused_until: Instant,
    last_judged: Instant,
    pub is_closed: bool,
}

impl Queue {
    pub fn new() -> Self {
        let now = Instant::now();
        Self {
            waiting: VecDeque::new(),
            batch_size: 1,
            paused_until: now,
            last_judged: now,
            is_closed: false,
        }
    }

    pub fn push(&mut self, waiting: Waiting) {
        self.waiting.push_back(waiting);
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn has_stood_still_for(&self, time: Duration) -> bool {
        !self.is_empty() && self.last_judged.elapsed() >= time
    }

    /// The oldest request, and others from near the front that can go with it.
    pub fn take_batch(&mut self) -> Vec<Waiting> {
        self.take(if Instant::now() < self.paused_until { 1 } else { self.batch_size })
    }

    /// A caller that has hung up while it waited is passed over, so that an overload ends.
    pub fn take(&mut self, at_most: usize) -> Vec<Waiting> {
        let (mut batch, mut skipped) = (Vec::<Waiting>::new(), 0);
        while batch.len() + skipped < at_most
            && let Some(next) = self.waiting.get(skipped)
        {
            let mut earlier = batch.iter().chain(self.waiting.iter().take(skipped));
            let fits = batch.first().is_none_or(|first| first.is_small() && next.is_small());
            if next.reply.is_closed() {
                self.waiting.remove(skipped);
            } else if fits && !earlier.any(|other| other.shares_session_with(next)) {
                batch.extend(self.waiting.remove(skipped));
            } else {
                skipped += 1;
            }
        }
        batch
    }

    pub fn pause_batches(&mut self) {
        self.paused_until = Instant::now() + PAUSE;
    }

    pub fn note_judged(&mut self, requests: usize, time: Duration) {
        let fitting = BATCH_TIME.div_duration_f64(time) * requests as f64;
        self.batch_size = (fitting as usize).clamp(1, MAX_BATCH);
        self.last_judged = Instant::now();
    }
}

impl Waiting {
    fn is_small(&self) -> bool {
        self.request.subject().len() <= MAX_BATCHED_BYTES
    }

    /// If so, the later one must be judged on the state that the earlier leaves.
    fn shares_session_with(&self, Self { request: other, .. }: &Self) -> bool {
        (self.request.session_id(), &self.request.agent_id) == (other.session_id(), &other.agent_id)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const QUICK: Duration = Duration::from_micros(100);

    /// Each call is a session and a payload's size. A request's tool is named by its position.
    fn queue_of(calls: &[(&str, usize)]) -> (Queue, Vec<oneshot::Receiver<Attempt>>) {
        let (mut queue, mut callers) = (Queue::new(), Vec::new());
        for (position, (session, bytes)) in calls.iter().enumerate() {
            let payload = json!({ "text": "x".repeat(*bytes) });
            let action = json!({ "type": "custom", "toolName": position.to_string(), "payload": payload });
            let body = json!({ "agentId": "a", "framework": "f", "action": action, "metadata": { "sessionId": session } });
            let (reply, caller) = oneshot::channel();
            let request = Request::parse(body.to_string().as_bytes()).unwrap();
            queue.push(Waiting { request, credential: Credential::Local, reply });
            callers.push(caller);
        }
        queue.note_judged(1, QUICK);
        (queue, callers)
    }

    fn next(queue: &mut Queue) -> String {
        queue.take_batch().into_iter().map(|one| one.request.action.tool_name).collect()
    }

    #[test]
    fn a_large_request_goes_alone_and_a_session_keeps_its_order() {
        let (mut queue, _callers) =
            queue_of(&[("a", 1), ("b", 5000), ("a", 1), ("c", 1), ("b", 1), ("d", 1)]);
        assert_eq!([(); 4].map(|()| next(&mut queue)), ["035", "1", "24", ""]);
    }

    #[test]
    fn slow_verdicts_make_batches_smaller_until_they_are_quick_again() {
        let (mut queue, _callers) = queue_of(&["a", "b", "c", "d", "e", "f"].map(|session| (session, 1)));
        let after = |(requests, time)| {
            queue.note_judged(requests, time);
            next(&mut queue)
        };
        assert_eq!([(4, BATCH_TIME * 2), (1, BATCH_TIME * 9), (1, QUICK)].map(after), ["01", "2", "345"]);
    }

    #[test]
    fn quick_verdicts_do_not_end_a_pause() {
        let (mut queue, _callers) = queue_of(&[("a", 1), ("b", 1)]);
        queue.pause_batches();
        queue.note_judged(1, QUICK);
        assert_eq!(next(&mut queue), "0");
    }

    #[test]
    fn a_caller_that_has_hung_up_is_passed_over() {
        let (mut queue, mut callers) = queue_of(&[("a", 1), ("b", 1), ("c", 1)]);
        callers.drain(..2);
        assert_eq!((next(&mut queue).as_str(), queue.is_empty()), ("2", true));
    }
}
