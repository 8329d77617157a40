//! What follows a commit: live events, webhooks, telemetry, sums and the Merkle log.
//!
//! All of it follows the ledger's audit rows, so it sees the verdicts of every process.

mod address;
mod courier;
mod events;
mod keeper;
mod otlp;
mod post;
mod resolver;
pub mod telemetry;
pub mod webhooks;

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use iaga_config::ServerSettings;
use iaga_gate::Gate;
use parking_lot::{Condvar, Mutex};
use tokio::sync::watch;

pub use events::Event;
pub use post::Post;

/// How soon another process's verdict is noticed.
const POLL: Duration = Duration::from_millis(50);
const POLLS_BETWEEN_CATCH_UPS: u32 = 20;

/// Its threads end when it is dropped.
pub struct Outbox {
    /// The id of the ledger's newest audit row. It closes when the outbox stops.
    pub head: watch::Receiver<u64>,
    pub post: Arc<Post>,
    running: Arc<Running>,
    threads: Vec<JoinHandle<()>>,
}

/// Tells threads when to end.
#[derive(Default)]
struct Running {
    stopped: Mutex<bool>,
    changed: Condvar,
}

impl Outbox {
    pub fn start(gate: &Arc<Gate>, settings: &ServerSettings) -> std::io::Result<Self> {
        let (running, post) =
            (Arc::new(Running::default()), Arc::new(Post::new(settings.allow_private_webhooks)?));
        let (sender, head) = watch::channel(0);
        let keeper = keeper::Keeper {
            gate: Arc::clone(gate),
            post: Arc::clone(&post),
            head: head.clone(),
            checkpoint_interval: settings.checkpoint_interval,
            otlp: otlp::Exporter::from_environment().map_err(std::io::Error::other)?.map(Arc::new),
        };
        let (gate, [watching, keeping]) = (Arc::clone(gate), [(); 2].map(|()| Arc::clone(&running)));
        let threads = vec![
            thread::spawn(move || watch(&gate, &sender, &watching)),
            thread::spawn(move || keeper.run(&keeping)),
        ];
        Ok(Self { head, post, running, threads })
    }

    pub fn stop(&self) {
        self.running.stop();
    }
}

impl Drop for Outbox {
    fn drop(&mut self) {
        self.stop();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl Running {
    /// Sleeps, and returns whether to go on.
    fn after(&self, pause: Duration) -> bool {
        let mut stopped = self.stopped.lock();
        self.changed.wait_while_for(&mut stopped, |stopped| !*stopped, pause);
        !*stopped
    }

    fn goes_on(&self) -> bool {
        !*self.stopped.lock()
    }

    fn stop(&self) {
        *self.stopped.lock() = true;
        self.changed.notify_all();
    }
}

/// A failure is left for the next round, since verdicts and `/ready` report it.
fn watch(gate: &Gate, head: &watch::Sender<u64>, running: &Running) {
    for round in (0..POLLS_BETWEEN_CATCH_UPS).cycle().take_while(|_| running.after(POLL)) {
        if let Ok(newest) = gate.ledger.head() {
            head.send_if_modified(|known| std::mem::replace(known, newest) != newest);
        }
        gate.ledger.shorten_log().ok();
        if round == 0 {
            gate.catch_up().and_then(|_| gate.mend()).ok();
        }
    }
}
