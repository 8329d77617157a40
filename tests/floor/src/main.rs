//! `iaga-floor PORT`: parses each request, signs it once, and group-commits one row to `floor.db`.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Context, Result};
use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use iaga_receipts::Signer;
use rusqlite::Connection;
use serde_json::{Value, json};
use tokio::sync::oneshot;

struct Row {
    body: String,
    signature: String,
    stored: oneshot::Sender<()>,
}

#[tokio::main]
async fn main() -> Result<()> {
    let port: u16 = std::env::args().nth(1).context("usage: iaga-floor PORT")?.parse()?;
    let database = Connection::open("floor.db")?;
    database.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE receipts (body, signature)",
    )?;
    let (queue, rows) = channel();
    std::thread::spawn(move || commit(database, &rows));

    let router = Router::new().route("/health", get(async || ())).route("/v1/inspect", post(inspect));
    let listener = tokio::net::TcpListener::bind(("127.0.0.1", port)).await?.tap_io(|stream| {
        stream.set_nodelay(true).ok();
    });
    Ok(axum::serve(listener, router.with_state(Arc::new((Signer::generate()?, queue)))).await?)
}

async fn inspect(
    State(shared): State<Arc<(Signer, Sender<Row>)>>,
    Json(request): Json<Value>,
) -> Result<Json<Value>, StatusCode> {
    let ((signer, queue), body, (stored, is_stored)) = (&*shared, request.to_string(), oneshot::channel());
    queue.send(Row { signature: signer.sign(&body), body, stored }).ok();
    is_stored.await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok(Json(json!({ "decision": "allow" })))
}

fn commit(mut database: Connection, rows: &Receiver<Row>) -> Result<()> {
    loop {
        let batch: Vec<_> = [rows.recv()?].into_iter().chain(rows.try_iter()).collect();
        let transaction = database.transaction()?;
        for Row { body, signature, .. } in &batch {
            transaction.prepare_cached("INSERT INTO receipts VALUES (?1, ?2)")?.execute((body, signature))?;
        }
        transaction.commit()?;
        for row in batch {
            row.stored.send(()).ok();
        }
    }
}
