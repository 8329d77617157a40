//! Threads that serve one connection each, and so may keep it waiting.
//!
//! A request that moves between threads waits each time for a core to wake, and finds its caches cold.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use tokio::runtime::{Builder, Handle};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::{Mutex, OwnedMutexGuard, oneshot};

/// Under load, connections that share threads are served faster: eight lanes cost 4% of the verdicts.
const LANES: usize = 2;

enum Order {
    Run(Box<dyn FnOnce() + Send>),
    Stop,
}

tokio::task_local! {
    static CURRENT: Worker;
}

/// Dropping it ends its threads, and closes their connections.
pub struct Lanes(Vec<Lane>);

struct Lane {
    runtime: Handle,
    worker: Worker,
    taken: Arc<Mutex<()>>,
    thread: Option<JoinHandle<()>>,
}

/// A lane that is kept for one connection.
pub struct Reserved<'a>(&'a Lane, OwnedMutexGuard<()>);

/// Runs work that blocks on a lane's thread.
#[derive(Clone)]
pub struct Worker(UnboundedSender<Order>);

impl Lanes {
    pub fn start() -> io::Result<Self> {
        (0..LANES).map(|_| Lane::start()).collect::<io::Result<_>>().map(Self)
    }

    pub fn reserve(&self) -> Option<Reserved<'_>> {
        self.0.iter().find_map(|lane| Some(Reserved(lane, Arc::clone(&lane.taken).try_lock_owned().ok()?)))
    }
}

impl Lane {
    fn start() -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let (handle, (sender, mut orders)) = (runtime.handle().clone(), unbounded_channel());
        let thread = thread::Builder::new().name("lane".to_owned()).spawn(move || {
            // Outside the runtime, since PostgreSQL's client and WASI start their own.
            while let Some(Order::Run(work)) = runtime.block_on(orders.recv()) {
                catch_unwind(AssertUnwindSafe(work)).ok();
            }
        })?;
        Ok(Self { runtime: handle, worker: Worker(sender), taken: Arc::default(), thread: Some(thread) })
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        self.worker.0.send(Order::Stop).ok();
        self.thread.take().map(JoinHandle::join);
    }
}

impl Reserved<'_> {
    pub fn serve(self, connection: impl Future<Output = ()> + Send + 'static) {
        let Self(lane, taken) = self;
        lane.runtime.spawn(CURRENT.scope(lane.worker.clone(), async move {
            let _taken = taken;
            connection.await;
        }));
    }
}

impl Worker {
    /// If the caller's connection has a lane.
    pub fn current() -> Option<Self> {
        CURRENT.try_with(Self::clone).ok()
    }

    /// `None` if it panics.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let (reply, value) = oneshot::channel();
        self.0.send(Order::Run(Box::new(move || drop(reply.send(work()))))).ok()?;
        value.await.ok()
    }
}
