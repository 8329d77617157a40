//! Answers that may be larger than memory.

use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::header;
use iaga_gate::Gate;
use tokio::runtime::Handle;
use tokio::sync::mpsc::{Sender, channel};
use tokio_stream::wrappers::ReceiverStream;

use crate::app::App;
use crate::reply::Shaped;

pub const JSON: &str = "application/json";
const CHUNK_BYTES: usize = 64 << 10;
/// A reader that takes nothing for this long loses its answer, and frees the thread.
const PATIENCE: Duration = Duration::from_secs(30);

/// A JSON array that is written as it is read.
pub type List<T> = Shaped<axum::Json<Vec<T>>>;

struct Chunks(Sender<io::Result<Bytes>>);

/// An error in `write` breaks the connection, so that half an answer cannot pass for a whole one.
pub fn streamed<T>(
    app: Arc<App>,
    content_type: &'static str,
    write: impl FnOnce(&Gate, &mut dyn Write) -> io::Result<()> + Send + 'static,
) -> Shaped<T> {
    let (sender, receiver) = channel(2);
    app.runtime.clone().spawn(async move {
        let mut out = BufWriter::with_capacity(CHUNK_BYTES, Chunks(sender.clone()));
        let written =
            tokio::task::spawn_blocking(move || write(&app.gate, &mut out).and_then(|()| out.flush()));
        if let Err(error) = written.await.map_err(io::Error::other).flatten() {
            tracing::warn!("an answer was cut short: {error}");
            sender.send(Err(error)).await.ok();
        }
    });
    Shaped::new(([(header::CONTENT_TYPE, content_type)], Body::from_stream(ReceiverStream::new(receiver))))
}

impl Write for Chunks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent =
            Handle::current().block_on(self.0.send_timeout(Ok(Bytes::copy_from_slice(bytes)), PATIENCE));
        sent.map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
