//! Takes requests to the gate on few threads and several at a time, which costs half of what a
//! thread for each does.

use std::collections::VecDeque;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use iaga_gate::{Attempt, Credential, Decision, Gate};
use iaga_types::Request;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, oneshot};

use crate::error::{ApiError, Result};

/// For first attempts, and as many again for those that must be repeated.
const MAX_THREADS: usize = 32;
pub const THREADS_IN_ALL: usize = 2 * MAX_THREADS;
const MAX_TOGETHER: usize = 12;
/// When nothing has been judged for this long, each waiting request calls in a thread of its own, so
/// that slow verdicts hold up no more than those that were taken with them.
const PATIENCE: Duration = Duration::from_millis(25);

pub struct Judging {
    gate: Arc<Gate>,
    queue: Mutex<Queue>,
    usual_threads: usize,
    repeats: Arc<Semaphore>,
}

struct Queue {
    waiting: VecDeque<(Request, Credential, oneshot::Sender<Attempt>)>,
    threads: usize,
    last_judged: Instant,
}

impl Judging {
    pub fn new(gate: Arc<Gate>) -> Arc<Self> {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Arc::new(Self {
            gate,
            queue: Mutex::new(Queue { waiting: VecDeque::new(), threads: 0, last_judged: Instant::now() }),
            usual_threads: cores.min(MAX_THREADS),
            repeats: Arc::new(Semaphore::new(MAX_THREADS)),
        })
    }

    pub async fn decide(self: &Arc<Self>, request: Request, credential: Credential) -> Result<Decision> {
        let attempt = self.attempt(request, credential).await?;
        if attempt.is_recorded() {
            return Ok(self.gate.conclude(attempt)?);
        }
        let (gate, turn) = (Arc::clone(&self.gate), Arc::clone(&self.repeats).acquire_owned().await);
        let repeated = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            gate.conclude(attempt)
        });
        Ok(repeated.await??)
    }

    async fn attempt(self: &Arc<Self>, request: Request, credential: Credential) -> Result<Attempt> {
        let (reply, mut attempt) = oneshot::channel();
        self.queue.lock().waiting.push_back((request, credential, reply));
        self.add_thread_if(|queue| queue.threads < self.usual_threads);
        loop {
            if let Ok(attempt) = tokio::time::timeout(PATIENCE, &mut attempt).await {
                return attempt.map_err(|_| ApiError::internal("the guard failed while it judged"));
            }
            self.add_thread_if(|queue| {
                queue.threads < MAX_THREADS && queue.last_judged.elapsed() >= PATIENCE
            });
        }
    }

    fn add_thread_if(self: &Arc<Self>, is_wanted: impl FnOnce(&Queue) -> bool) {
        let mut queue = self.queue.lock();
        if !queue.waiting.is_empty() && is_wanted(&queue) {
            queue.threads += 1;
            drop(queue);
            let this = Arc::clone(self);
            tokio::task::spawn_blocking(move || this.work());
        }
    }

    fn work(&self) {
        let mut queue = self.queue.lock();
        while !queue.waiting.is_empty() {
            let is_extra = queue.threads > self.usual_threads;
            let count = if is_extra { 1 } else { queue.waiting.len().min(MAX_TOGETHER) };
            let wanted = queue.waiting.drain(..count).filter(|(.., reply)| !reply.is_closed());
            let requests = wanted
                .map(|(request, credential, reply)| {
                    (request, credential, |attempt| drop(reply.send(attempt)))
                })
                .collect();
            drop(queue);
            let following = || self.queue.lock().waiting.len();
            catch_unwind(AssertUnwindSafe(|| self.gate.attempt_all(requests, following))).ok();
            queue = self.queue.lock();
            queue.last_judged = Instant::now();
            if queue.threads > self.usual_threads {
                break;
            }
        }
        queue.threads -= 1;
    }
}
