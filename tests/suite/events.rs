//! Webhooks, the live feed and telemetry.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};
use std::sync::mpsc::channel;

use hmac::{Hmac, KeyInit, Mac};
use nix::sys::signal::Signal;

use crate::support::*;

fn sandbox() -> Sandbox {
    Sandbox::open().with("IAGA_SENTINEL_WEBHOOK_ALLOW_PRIVATE", "1")
}

/// A receiver, and the status that it answers with.
fn receiver(status: u16) -> (Receiver, Arc<AtomicU16>) {
    let status = Arc::new(AtomicU16::new(status));
    let answer = Arc::clone(&status);
    (Receiver::start(move |_| (answer.load(Relaxed), Vec::new())), status)
}

#[test]
fn a_hooks_verdict_is_delivered_signed_past_an_endpoint_that_hangs() {
    let (sandbox, (receiver, _), (_hold, held)) = (sandbox(), receiver(204), channel::<()>());
    let (server, stuck) =
        (sandbox.serve(""), Receiver::start(move |_| (held.recv().map_or(200, |()| 200), Vec::new())));
    server.post("/v1/webhooks", &json!({ "url": stuck.url })).json(201);
    server.post("/v1/webhooks", &json!({ "url": receiver.url, "secret": "any text", "decisions": ["block"], "event_filter": ["action_governed"] })).json(201);
    assert!(!server.fetch("/v1/webhooks").to_string().contains("any text"));
    sandbox.expect("", &[("ls", "pass"), ("cat .env", "deny")]);

    let delivery = receiver.next();
    assert_eq!(
        (&delivery.json()["agent_id"], &delivery.json()["decision"]),
        (&json!("claude-code"), &json!("block"))
    );
    let expected =
        Hmac::<sha2::Sha256>::new_from_slice(b"any text").unwrap().chain_update(&delivery.body).finalize();
    assert_eq!(delivery.headers["x-iaga-sentinel-signature"], hex::encode(expected.into_bytes()));
}

#[test]
fn every_event_arrives_under_one_id_after_a_kill_and_an_outage() {
    let (sandbox, (receiver, status)) = (sandbox(), receiver(503));
    let server = sandbox.serve("");
    server.post("/v1/webhooks", &json!({ "url": receiver.url })).json(201);
    let mut waiting: BTreeSet<_> = (0..20)
        .map(|_| server.inspect(&shell("ls"))["auditEvent"]["eventId"].as_str().unwrap().to_owned())
        .collect();
    receiver.next();
    server.signal(Signal::SIGKILL);
    drop(server);
    receiver.forget();

    status.store(200, Relaxed);
    let _server = sandbox.serve("");
    while !waiting.is_empty() {
        let delivery = receiver.next();
        let event_id = delivery.json()["event_id"].as_str().unwrap().to_owned();
        assert_eq!(delivery.headers["webhook-id"], format!("msg_{event_id}"));
        waiting.remove(&event_id);
    }
}

#[test]
fn a_dead_letter_stays_until_a_replay_succeeds() {
    let (sandbox, (receiver, status)) = (sandbox(), receiver(500));
    let server = sandbox.serve("");
    server.post("/v1/webhooks", &json!({ "url": receiver.url })).json(201);
    server.inspect(&shell("ls"));
    let letter = eventually(|| server.fetch("/v1/webhooks/dlq").get(0).cloned());
    assert_eq!((&letter["attempts"], &letter["eventType"]), (&json!(4), &json!("action_governed")));
    let retry = || {
        server.send("POST", &format!("/v1/webhooks/dlq/{}/retry", letter["id"].as_str().unwrap()), "").status
    };
    assert_eq!(retry(), 500);
    status.store(200, Relaxed);
    assert_eq!([retry(), retry()], [200, 400]);
    server.send("DELETE", &format!("/v1/webhooks/dlq/{}", letter["id"].as_str().unwrap()), "").refusal(404);

    status.store(410, Relaxed);
    server.inspect(&shell("ls"));
    eventually(|| (server.fetch("/v1/webhooks")[0]["active"] == false).then_some(()));
    assert_eq!(server.fetch("/v1/webhooks/dlq")[0]["nextAttemptAt"], Value::Null);
}

#[test]
fn a_loopback_address_is_refused_when_it_is_registered_and_when_it_is_dialled() {
    let (sandbox, (receiver, _)) = (sandbox(), receiver(200));
    sandbox
        .serve("")
        .post("/v1/webhooks", &json!({ "url": receiver.url.replace("127.0.0.1", "localhost") }))
        .json(201);
    let sandbox = sandbox.with("IAGA_SENTINEL_WEBHOOK_ALLOW_PRIVATE", "");
    let server = sandbox.serve("");
    assert_has(server.post("/v1/webhooks", &json!({ "url": receiver.url })).refusal(422), "internal address");
    server.inspect(&shell("ls"));
    assert_has(eventually(|| sandbox.texts("SELECT document FROM deliveries").pop()), "internal address");
    assert_eq!(receiver.forget(), 0);
}

#[test]
fn the_feed_carries_every_processs_events_and_resumes() {
    let sandbox = Sandbox::open();
    let server = sandbox.serve("");
    let live = server.events();
    let id = server.inspect(&shell("git reset --hard"))["reviewRequestId"].clone();
    sandbox.run(&format!("reviews approve {}", id.as_str().unwrap())).ok();
    sandbox.expect("", &[("ls", "pass")]);
    let events: Vec<_> = live.take(4).collect();
    assert_eq!(
        json!(events.iter().map(|(_, data)| &data["type"]).collect::<Vec<_>>()),
        json!(["action_governed", "review_created", "review_resolved", "action_governed"])
    );
    assert_eq!(
        server.with_header("last-event-id", &events[0].0).events().take(3).collect::<Vec<_>>(),
        events[1..]
    );

    let _open = server.events();
    server.stop();
}

#[test]
fn a_receipt_is_a_span_here_and_at_a_collector() {
    let (collector, _) = receiver(200);
    let sandbox = Sandbox::open()
        .with("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url)
        .with("OTEL_EXPORTER_OTLP_PROTOCOL", "http/json");
    let server = sandbox.serve("");
    server.inspect(&shell("cat .env"));
    let span = &server.fetch("/v1/telemetry/spans")[0]["attributes"];
    assert_eq!(
        [&span["iaga.receipt.id"], &span["iaga.policy.verdict"], &span["iaga.is_authoritative"]],
        [&json!("bot:s:0"), &json!("block"), &json!(false)]
    );
    assert_eq!(span["iaga.chain.head"], server.fetch("/v1/receipts")["runs"][0]["head_hash"]);

    let exported = collector.next();
    assert_eq!(exported.path, "/v1/traces");
    assert_has(
        &exported.json()["resourceSpans"][0]["scopeSpans"][0]["spans"],
        span["iaga.chain.head"].as_str().unwrap(),
    );
    assert_has(server.send("GET", "/metrics", "").text, "iaga_verdicts_total{decision=\"block\"} 1");
}

#[test]
fn checkpoints_are_made_on_a_schedule_and_sent_away() {
    let (sandbox, (receiver, _)) = (sandbox().with("IAGA_SENTINEL_CHECKPOINT_INTERVAL", "1s"), receiver(200));
    let server = sandbox.serve("");
    server.post("/v1/webhooks", &json!({ "url": receiver.url, "eventFilter": ["checkpoint"] })).json(201);
    server.inspect(&shell("ls"));
    assert_eq!(receiver.next().json()["checkpoint"], sandbox.run("checkpoint").ok());
}
