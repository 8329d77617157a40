//! Group commit: the verdicts that arrive during one sync share the next.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};
use std::thread::{self, JoinHandle};

use parking_lot::{Mutex, MutexGuard};

use crate::append::append;
use crate::database::Database;
use crate::{Appended, Entry, Ledger, LedgerError, Result, Tuning};

const MAX_BATCH: usize = 256;

type Job = (Entry, Box<dyn FnOnce(Result<Appended>) + Send>);

pub struct Committer {
    queue: Arc<Queue>,
    /// Only a server has a thread to commit on, and a bell that wakes it.
    thread: Option<(SyncSender<()>, JoinHandle<()>)>,
}

struct Queue {
    database: Arc<Database>,
    jobs: Mutex<VecDeque<Job>>,
    /// Held by the thread that commits.
    turn: Mutex<()>,
}

/// An entry that has its place in the queue. Dropping this starts its commit.
#[must_use]
pub struct Submitted<'a>(&'a Committer);

impl Ledger {
    /// Entries are appended in the order in which they are submitted. `then` is called once this one
    /// is on disk or never will be, perhaps on another thread, so it must be quick.
    pub fn submit(
        &self,
        entry: Entry,
        then: impl FnOnce(Result<Appended>) + Send + 'static,
    ) -> Submitted<'_> {
        self.committer.queue.jobs.lock().push_back((entry, Box::new(then)));
        Submitted(&self.committer)
    }
}

impl Submitted<'_> {
    /// For a caller that would only wait. Waking another thread, and being woken by it, takes longer.
    pub fn commit_here(self) {
        if let Some(turn) = self.0.queue.turn.try_lock() {
            self.0.queue.commit_next(turn);
        }
    }
}

impl Drop for Submitted<'_> {
    fn drop(&mut self) {
        if !self.0.queue.is_empty() && !self.0.wake_thread() {
            self.0.queue.commit_all();
        }
    }
}

impl Committer {
    pub fn start(database: Arc<Database>, tuning: Tuning) -> Result<Self> {
        let queue = Arc::new(Queue { database, jobs: Mutex::default(), turn: Mutex::default() });
        let start = || {
            let (queue, (bell, rings)) = (Arc::clone(&queue), sync_channel(1));
            let work = move || rings.iter().for_each(|()| queue.commit_all());
            thread::Builder::new().name("committer".to_owned()).spawn(work).map(|thread| (bell, thread))
        };
        let thread = (tuning == Tuning::Server).then(start).transpose();
        Ok(Self { thread: thread.map_err(|error| LedgerError::Unavailable(error.to_string()))?, queue })
    }

    /// Returns false if there is none.
    fn wake_thread(&self) -> bool {
        self.thread.as_ref().is_some_and(|(bell, _)| bell.try_send(()) != Err(TrySendError::Disconnected(())))
    }
}

impl Drop for Committer {
    fn drop(&mut self) {
        if let Some((bell, thread)) = self.thread.take() {
            drop(bell);
            thread.join().ok();
        }
    }
}

impl Queue {
    fn is_empty(&self) -> bool {
        self.jobs.lock().is_empty()
    }

    fn commit_all(&self) {
        while !self.is_empty() {
            self.commit_next(self.turn.lock());
        }
    }

    fn commit_next(&self, _turn: MutexGuard<'_, ()>) {
        if !self.is_empty() {
            commit(&self.database, std::iter::from_fn(|| self.jobs.lock().pop_front()).take(MAX_BATCH));
        }
    }
}

/// `jobs` is read once the transaction has its lock, so that those who came meanwhile join it.
fn commit(database: &Database, mut jobs: impl Iterator<Item = Job>) {
    let mut replies = Vec::new();
    let write = || {
        database.write(|sql| {
            let entries;
            (entries, replies) = jobs.by_ref().unzip();
            append(sql, entries)
        })
    };
    match catch_unwind(AssertUnwindSafe(write)).unwrap_or(Err(LedgerError::WriterFailed)) {
        Ok(appended) => replies.into_iter().zip(appended).for_each(|(reply, one)| reply(Ok(one))),
        Err(error) => {
            let error = Arc::new(error);
            replies.extend(jobs.map(|(_, reply)| reply));
            replies.into_iter().for_each(|reply| reply(Err(LedgerError::Batch(Arc::clone(&error)))));
        }
    }
}
