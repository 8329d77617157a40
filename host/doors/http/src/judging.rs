//! Takes requests to the gate on a thread for each core. None of them waits for a commit.
//! A request that is the only one, and has a lane, is judged and committed there.

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use iaga_gate::{Attempt, Credential, Decision, Gate};
use iaga_types::Request;
use parking_lot::{Condvar, Mutex, MutexGuard};
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, oneshot};

use crate::error::{ApiError, Result};
use crate::lanes::Worker;
use crate::queue::{Queue, Waiting};

/// Requests that conflicted with another writer or left their batch, and are judged again at once.
pub const MAX_REPEATS: usize = 32;
const MAX_THREADS: usize = 32;
/// When nothing has been judged for this long, each waiting request calls in an extra thread, so that
/// slow verdicts hold up no others.
const PATIENCE: Duration = Duration::from_millis(50);

pub struct Judging {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
    extra_threads: Arc<Semaphore>,
    repeats: Arc<Semaphore>,
    under_way: AtomicUsize,
    /// The server's own, whose limit on threads holds for lanes too.
    runtime: Handle,
}

/// Counts a request until it is answered or dropped.
struct UnderWay<'a>(&'a AtomicUsize);

struct Shared {
    gate: Arc<Gate>,
    queue: Mutex<Queue>,
    changed: Condvar,
}

impl Judging {
    pub fn start(gate: Arc<Gate>, runtime: Handle) -> std::io::Result<Self> {
        let shared = Arc::new(Shared { gate, queue: Mutex::new(Queue::new()), changed: Condvar::new() });
        let start = |_| {
            let shared = Arc::clone(&shared);
            thread::Builder::new().name("judge".to_owned()).spawn(move || shared.work())
        };
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let threads = (0..cores.min(MAX_THREADS)).map(start).collect::<std::io::Result<_>>()?;
        let [extra_threads, repeats] =
            [MAX_THREADS, MAX_REPEATS].map(|count| Arc::new(Semaphore::new(count)));
        Ok(Self { shared, threads, extra_threads, repeats, under_way: AtomicUsize::new(0), runtime })
    }

    pub async fn decide(&self, request: Request, credential: Credential) -> Result<Decision> {
        let (others, _counted) = (self.under_way.fetch_add(1, Relaxed), UnderWay(&self.under_way));
        if others == 0
            && let Some(lane) = Worker::current()
        {
            let gate = Arc::clone(&self.shared.gate);
            return Ok(lane.run(move || gate.inspect_for(request, credential)).await.ok_or_else(fault)??);
        }
        let attempt = self.attempt(request, credential).await?;
        if attempt.is_recorded() {
            return Ok(self.shared.gate.conclude(attempt)?);
        }
        let (gate, turn) = (Arc::clone(&self.shared.gate), Arc::clone(&self.repeats).acquire_owned().await);
        let repeated = self.runtime.spawn_blocking(move || {
            let _turn = turn;
            gate.conclude(attempt)
        });
        Ok(repeated.await??)
    }

    async fn attempt(&self, request: Request, credential: Credential) -> Result<Attempt> {
        let (reply, mut attempt) = oneshot::channel();
        self.shared.queue.lock().push(Waiting { request, credential, reply });
        self.shared.changed.notify_one();
        loop {
            match tokio::time::timeout(PATIENCE, &mut attempt).await {
                Ok(attempt) => return attempt.map_err(|_| fault()),
                Err(_) => self.help_if_stuck(),
            }
        }
    }

    /// The thread ends with its one verdict, and so keeps no memory.
    fn help_if_stuck(&self) {
        if self.shared.queue.lock().has_stood_still_for(PATIENCE)
            && let Ok(turn) = Arc::clone(&self.extra_threads).try_acquire_owned()
        {
            let shared = Arc::clone(&self.shared);
            let help = move || {
                let _turn = turn;
                let oldest = shared.queue.lock().take(1);
                shared.judge(oldest);
            };
            thread::Builder::new().spawn(help).ok();
        }
    }
}

impl Drop for Judging {
    fn drop(&mut self) {
        self.shared.queue.lock().is_closed = true;
        self.shared.changed.notify_all();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl Drop for UnderWay<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

impl Shared {
    fn work(&self) {
        let mut queue = self.queue.lock();
        while !queue.is_closed {
            if queue.is_empty() {
                self.changed.wait(&mut queue);
                continue;
            }
            // On busy cores, this lets the requests that are being read join the batch.
            MutexGuard::unlocked(&mut queue, thread::yield_now);
            let batch = queue.take_batch();
            if !batch.is_empty() {
                let (requests, began) = (batch.len(), Instant::now());
                if !MutexGuard::unlocked(&mut queue, || self.judge(batch)) {
                    queue.pause_batches();
                }
                queue.note_judged(requests, began.elapsed());
            }
        }
    }

    /// Returns false if they could not be judged together.
    fn judge(&self, batch: Vec<Waiting>) -> bool {
        let mut requests = batch.into_iter().map(|Waiting { request, credential, reply }| {
            (request, credential, |attempt| drop(reply.send(attempt)))
        });
        if requests.len() > 1 {
            return self.gate.attempt_together(requests);
        }
        if let Some((request, credential, then)) = requests.next() {
            catch_unwind(AssertUnwindSafe(|| self.gate.attempt(request, credential, then))).ok();
        }
        true
    }
}

fn fault() -> ApiError {
    ApiError::internal("the guard failed while it judged")
}
