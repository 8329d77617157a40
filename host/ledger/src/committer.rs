//! Group commit: verdicts that come close together share one sync.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use crate::append::append;
use crate::database::Database;
use crate::{Appended, Entry, Ledger, LedgerError, Result};

const MAX_BATCH: usize = 256;
/// How long a commit waits for entries that are known to be on their way.
const MAX_DELAY: Duration = Duration::from_millis(4);

type Reply = Box<dyn FnOnce(Result<Appended>) + Send>;

pub struct Committer {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    jobs: VecDeque<(Entry, Reply)>,
    /// As the last submitter saw it.
    following: usize,
    is_closed: bool,
}

impl Ledger {
    /// Entries are appended in the order in which they are submitted. `then` is called once this one
    /// is on disk or never will be, perhaps on the committer's thread, so it must be quick.
    /// `following` is how many more the caller has waiting.
    pub fn submit(
        &self,
        entry: Entry,
        following: usize,
        then: impl FnOnce(Result<Appended>) + Send + 'static,
    ) {
        let Some(Committer { shared, .. }) = &self.committer else {
            return then(self.exclusively(|ledger| ledger.append(entry)));
        };
        let mut queue = shared.queue.lock();
        queue.jobs.push_back((entry, Box::new(then)));
        queue.following = following;
        if queue.jobs.len() == 1 || queue.is_ripe() {
            shared.changed.notify_one();
        }
    }
}

impl Queue {
    /// Half of the callers commit while the other half are judged, which keeps two cores busy.
    fn is_ripe(&self) -> bool {
        self.jobs.len() >= self.following.min(MAX_BATCH)
    }
}

impl Shared {
    /// Waits for a batch, and returns whether there is one.
    fn gather(&self) -> bool {
        let mut queue = self.queue.lock();
        self.changed.wait_while(&mut queue, |queue| queue.jobs.is_empty() && !queue.is_closed);
        self.changed.wait_while_for(&mut queue, |queue| !queue.is_ripe() && !queue.is_closed, MAX_DELAY);
        !queue.jobs.is_empty()
    }

    fn take(&self) -> (Vec<Entry>, Vec<Reply>) {
        let jobs = &mut self.queue.lock().jobs;
        jobs.drain(..jobs.len().min(MAX_BATCH)).unzip()
    }
}

impl Committer {
    pub fn start(database: Arc<Database>) -> Result<Self> {
        let shared = Arc::<Shared>::default();
        let own = Arc::clone(&shared);
        let thread = thread::Builder::new().name("committer".to_owned()).spawn(move || {
            while own.gather() {
                commit(&database, &own);
            }
        });
        let thread = thread.map_err(|error| LedgerError::Unavailable(error.to_string()))?;
        Ok(Self { shared, thread: Some(thread) })
    }
}

impl Drop for Committer {
    fn drop(&mut self) {
        self.shared.queue.lock().is_closed = true;
        self.shared.changed.notify_one();
        self.thread.take().map(JoinHandle::join);
    }
}

/// The batch is taken once the transaction has its lock, so that those who came meanwhile join it.
fn commit(database: &Database, shared: &Shared) {
    let mut taken = None;
    let write = || {
        database.write(|sql| {
            let (entries, replies) = shared.take();
            taken = Some(replies);
            append(sql, entries)
        })
    };
    let written = catch_unwind(AssertUnwindSafe(write)).unwrap_or(Err(LedgerError::WriterFailed));
    let replies = taken.unwrap_or_else(|| shared.take().1).into_iter();
    match written.map_err(Arc::new) {
        Ok(appended) => replies.zip(appended).for_each(|(reply, one)| reply(Ok(one))),
        Err(error) => replies.for_each(|reply| reply(Err(LedgerError::Batch(Arc::clone(&error))))),
    }
}
