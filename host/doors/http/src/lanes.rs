//! Threads that serve one connection each, and so may keep it waiting.
//!
//! A request that moves between threads waits each time for a core to wake, and finds its caches cold.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use tokio::runtime::{Builder, Handle};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;

/// Few, since under load the connections that share threads cost less. The second serves a client whose
/// last connection has not closed yet.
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

pub struct Lane {
    runtime: Handle,
    /// Its connection and that connection's work each hold a clone.
    worker: Worker,
    thread: Option<JoinHandle<()>>,
}

/// Runs work that blocks on a lane's thread.
#[derive(Clone)]
pub struct Worker(Arc<UnboundedSender<Order>>);

impl Lanes {
    pub fn start() -> io::Result<Self> {
        (0..LANES).map(|_| Lane::start()).collect::<io::Result<_>>().map(Self)
    }

    pub fn free(&self) -> Option<&Lane> {
        self.0.iter().find(|lane| Arc::strong_count(&lane.worker.0) == 1)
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
        Ok(Self { runtime: handle, worker: Worker(Arc::new(sender)), thread: Some(thread) })
    }

    pub fn serve(&self, connection: impl Future<Output = ()> + Send + 'static) {
        self.runtime.spawn(CURRENT.scope(self.worker.clone(), connection));
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        self.worker.0.send(Order::Stop).ok();
        self.thread.take().map(JoinHandle::join);
    }
}

impl Worker {
    /// If the caller's connection has a lane.
    pub fn current() -> Option<Self> {
        CURRENT.try_with(Self::clone).ok()
    }

    /// `None` if it panics.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let ((reply, value), busy) = (oneshot::channel(), self.clone());
        let work = move || {
            let _busy = busy;
            reply.send(work()).ok();
        };
        self.0.send(Order::Run(Box::new(work))).ok()?;
        value.await.ok()
    }
}
