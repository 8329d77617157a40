//! The HTTP API. `docs/api.md` describes it.

mod app;
mod auth;
mod connections;
mod csv;
mod error;
mod extract;
mod judging;
mod lanes;
mod openapi;
mod origin;
mod queue;
mod reply;
mod routes;
mod stream;
mod table;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use iaga_config::ServerSettings;
use iaga_gate::Gate;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Notify;

use app::App;
use lanes::Lanes;

/// How long the requests under way get to finish after a signal.
const GRACE: Duration = Duration::from_secs(5);

/// A socket that is bound, and accepts nothing yet.
pub struct Server {
    listener: TcpListener,
    settings: ServerSettings,
}

impl Server {
    pub fn bind(settings: ServerSettings) -> io::Result<Self> {
        let listener = TcpListener::bind((settings.host.trim_matches(['[', ']']), settings.port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { listener, settings })
    }

    /// Serves until SIGINT or SIGTERM. `ready` is called once those would be handled.
    pub fn run(self, gate: Gate, ready: impl FnOnce(SocketAddr)) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .max_blocking_threads(app::BLOCKING_THREADS)
            .enable_all()
            .build()?;
        // It is dropped last, off the runtime, since that waits for its threads.
        let app = App::new(gate, self.settings, runtime.handle().clone())?;
        let lanes = Lanes::start()?;
        let served = runtime.block_on(serve(self.listener, Arc::clone(&app), &lanes, ready));
        drop(lanes);
        runtime.shutdown_timeout(GRACE);
        served
    }
}

async fn serve(
    listener: TcpListener,
    app: Arc<App>,
    lanes: &Lanes,
    ready: impl FnOnce(SocketAddr),
) -> io::Result<()> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let router = routes::router(Arc::clone(&app));
    ready(listener.local_addr()?);
    let (listener, stopping) = (tokio::net::TcpListener::from_std(listener)?, Notify::new());
    let drained = connections::serve(listener, router, lanes, stopping.notified());
    let out_of_time = async {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
        tracing::info!("shutting down");
        // That ends the event streams and the long polls.
        app.outbox.stop();
        stopping.notify_one();
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! { () = drained => {}, () = out_of_time => {} }
    Ok(())
}
