//! Accepts connections, and closes those that bring no request, which axum's own loop keeps for ever.

use std::io;
use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

use crate::lanes::Lanes;

/// Longer than clients and load balancers keep an idle connection, so that they are the ones to close it.
const HEADER_PATIENCE: Duration = Duration::from_secs(120);

/// Once `stop` is ready, it accepts no more, and returns when the requests under way are answered.
pub async fn serve(mut listener: TcpListener, router: Router, lanes: &Lanes, stop: impl Future<Output = ()>) {
    let ((stopping, has_stopped), mut stop) = (watch::channel(()), pin!(stop));
    loop {
        tokio::select! {
            (stream, _) = Listener::accept(&mut listener) => {
                let (router, has_stopped) = (router.clone(), has_stopped.clone());
                match lanes.free() {
                    Some(lane) => lane.serve(adopt(stream.into_std(), router, has_stopped)),
                    None => drop(tokio::spawn(answer(stream, router, has_stopped))),
                }
            }
            () = &mut stop => break,
        }
    }
    drop((listener, has_stopped));
    stopping.send_replace(());
    stopping.closed().await;
}

/// The socket joins the current runtime, so that its requests wake no other's thread.
async fn adopt(socket: io::Result<std::net::TcpStream>, router: Router, has_stopped: watch::Receiver<()>) {
    match socket.and_then(TcpStream::from_std) {
        Ok(stream) => answer(stream, router, has_stopped).await,
        Err(error) => tracing::warn!("a connection was lost: {error}"),
    }
}

async fn answer(stream: TcpStream, router: Router, mut has_stopped: watch::Receiver<()>) {
    stream.set_nodelay(true).ok();
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEADER_PATIENCE);
    let mut connection =
        pin!(builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)));
    tokio::select! {
        _ = &mut connection => return,
        _ = has_stopped.changed() => connection.as_mut().graceful_shutdown(),
    }
    connection.await.ok();
}
