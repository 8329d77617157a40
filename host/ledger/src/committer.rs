//! Group commit: the verdicts that arrive during one sync share the next.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread::{self, JoinHandle};

use crate::append::append;
use crate::database::Database;
use crate::{Appended, Entry, Ledger, LedgerError, Result};

const MAX_BATCH: usize = 256;

type Job = (Entry, Box<dyn FnOnce(Result<Appended>) + Send>);

pub struct Committer {
    queue: Option<Sender<Job>>,
    thread: Option<JoinHandle<()>>,
}

impl Ledger {
    /// Entries are appended in the order in which they are submitted. `then` is called once this one
    /// is on disk or never will be, perhaps on the committer's thread, so it must be quick.
    pub fn submit(&self, entry: Entry, then: impl FnOnce(Result<Appended>) + Send + 'static) {
        let Some(Committer { queue: Some(queue), .. }) = &self.committer else {
            return then(self.exclusively(|ledger| ledger.append(entry)));
        };
        if let Err(unsent) = queue.send((entry, Box::new(then))) {
            let (_, then) = unsent.0;
            then(Err(LedgerError::WriterFailed));
        }
    }
}

impl Committer {
    pub fn start(database: Arc<Database>) -> Result<Self> {
        let (queue, jobs) = channel();
        let thread = thread::Builder::new().name("committer".to_owned()).spawn(move || {
            while let Ok(first) = jobs.recv() {
                commit(&database, [first].into_iter().chain(jobs.try_iter()).take(MAX_BATCH));
            }
        });
        let thread = thread.map_err(|error| LedgerError::Unavailable(error.to_string()))?;
        Ok(Self { queue: Some(queue), thread: Some(thread) })
    }
}

impl Drop for Committer {
    fn drop(&mut self) {
        self.queue = None;
        self.thread.take().map(JoinHandle::join);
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
