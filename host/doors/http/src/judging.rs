//! Takes requests to the gate on a thread for each core. None of them waits for a commit.

use std::collections::VecDeque;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use iaga_gate::{Attempt, Credential, Decision, Gate};
use iaga_types::Request;
use parking_lot::{Condvar, Mutex, MutexGuard};
use tokio::sync::{Semaphore, oneshot};

use crate::error::{ApiError, Result};

/// Requests that conflicted with another writer, and are judged again at once.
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
}

struct Shared {
    gate: Arc<Gate>,
    queue: Mutex<Queue>,
    changed: Condvar,
}

struct Queue {
    waiting: VecDeque<(Request, Credential, oneshot::Sender<Attempt>)>,
    last_judged: Instant,
    is_closed: bool,
}

impl Judging {
    pub fn start(gate: Arc<Gate>) -> std::io::Result<Self> {
        let queue = Queue { waiting: VecDeque::new(), last_judged: Instant::now(), is_closed: false };
        let shared = Arc::new(Shared { gate, queue: Mutex::new(queue), changed: Condvar::new() });
        let start = |_| {
            let shared = Arc::clone(&shared);
            thread::Builder::new().name("judge".to_owned()).spawn(move || shared.work())
        };
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let threads = (0..cores.min(MAX_THREADS)).map(start).collect::<std::io::Result<_>>()?;
        let [extra_threads, repeats] =
            [MAX_THREADS, MAX_REPEATS].map(|count| Arc::new(Semaphore::new(count)));
        Ok(Self { shared, threads, extra_threads, repeats })
    }

    pub async fn decide(&self, request: Request, credential: Credential) -> Result<Decision> {
        let attempt = self.attempt(request, credential).await?;
        if attempt.is_recorded() {
            return Ok(self.shared.gate.conclude(attempt)?);
        }
        let (gate, turn) = (Arc::clone(&self.shared.gate), Arc::clone(&self.repeats).acquire_owned().await);
        let repeated = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            gate.conclude(attempt)
        });
        Ok(repeated.await??)
    }

    async fn attempt(&self, request: Request, credential: Credential) -> Result<Attempt> {
        let (reply, mut attempt) = oneshot::channel();
        self.shared.queue.lock().waiting.push_back((request, credential, reply));
        self.shared.changed.notify_one();
        loop {
            match tokio::time::timeout(PATIENCE, &mut attempt).await {
                Ok(attempt) => {
                    return attempt.map_err(|_| ApiError::internal("the guard failed while it judged"));
                }
                Err(_) => self.help_if_stuck(),
            }
        }
    }

    /// The thread ends with its one verdict, and so keeps no memory.
    fn help_if_stuck(&self) {
        let is_stuck = |queue: &Queue| !queue.waiting.is_empty() && queue.last_judged.elapsed() >= PATIENCE;
        if is_stuck(&self.shared.queue.lock())
            && let Ok(turn) = Arc::clone(&self.extra_threads).try_acquire_owned()
        {
            let shared = Arc::clone(&self.shared);
            let help = move || {
                let _turn = turn;
                shared.judge_next(&mut shared.queue.lock());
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

impl Shared {
    fn work(&self) {
        let mut queue = self.queue.lock();
        while !queue.is_closed {
            if queue.waiting.is_empty() {
                self.changed.wait(&mut queue);
            } else {
                self.judge_next(&mut queue);
                queue.last_judged = Instant::now();
            }
        }
    }

    /// A caller that has hung up while it waited is passed over, so that an overload ends.
    fn judge_next(&self, queue: &mut MutexGuard<'_, Queue>) {
        let next = queue.waiting.pop_front().filter(|(.., reply)| !reply.is_closed());
        let Some((request, credential, reply)) = next else { return };
        let attempt = || self.gate.attempt(request, credential, |attempt| drop(reply.send(attempt)));
        MutexGuard::unlocked(queue, || catch_unwind(AssertUnwindSafe(attempt)).ok());
    }
}
