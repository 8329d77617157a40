//! Several servers on one ledger behave as one.

use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;

use nix::sys::signal::Signal;

use crate::support::*;

#[test]
fn a_revoked_key_and_a_reload_reach_every_replica() {
    let sandbox = Sandbox::open();
    sandbox.write("a.yaml", "");
    sandbox.write("b.yaml", "");
    let (first, second) = thread::scope(|scope| {
        let second = scope.spawn(|| sandbox.serve("--config b.yaml"));
        (sandbox.serve("--config a.yaml"), second.join().unwrap())
    });
    let admin = first.as_new_key(json!({ "label": "admin" }));
    let key = admin.post("/v1/auth/keys", &json!({ "label": "bot", "scope": "agent" })).json(201);
    let agent = second.with_key(key["key"].as_str().unwrap());
    agent.inspect(&shell("ls"));
    admin.send("DELETE", &format!("/v1/auth/keys/{}", key["id"].as_str().unwrap()), "");
    assert_eq!(
        [agent.post("/v1/inspect", &shell("ls")).status, second.post("/v1/inspect", &shell("ls")).status],
        [401, 401]
    );

    let (reload, judged) = (|| admin.reload(200), || admin.at(&second).inspect(&shell("ls")));
    sandbox.install_probes(json!({ "p": { "settings": { "always": { "review": 40 } } } }));
    reload();
    assert_eq!(judged()["decision"], "review");

    sandbox.write("b.yaml", "broken");
    reload();
    assert_eq!(
        (rules_of(&judged()), second.send("GET", "/ready", "").status),
        (vec!["gate[outdated]".to_owned()], 503)
    );
    sandbox.write("b.yaml", "");
    eventually(|| (second.send("GET", "/ready", "").status == 200).then_some(()));
    assert_eq!(judged()["decision"], "review");
}

#[test]
fn one_replica_at_a_time_delivers_and_another_takes_over() {
    let sandbox = Sandbox::open().with("IAGA_SENTINEL_WEBHOOK_ALLOW_PRIVATE", "1");
    let (first, receiver) = (sandbox.serve(""), Receiver::start(|_| (200, Vec::new())));
    first.post("/v1/webhooks", &json!({ "url": receiver.url })).json(201);
    let delivered = |server: &Server| {
        let answer = server.inspect(&shell("ls"));
        assert_eq!(receiver.next().json()["event_id"], answer["auditEvent"]["eventId"]);
    };
    delivered(&first);
    let second = sandbox.serve("");
    [&second, &first, &second].into_iter().for_each(delivered);
    first.stop();
    delivered(&second);
}

/// `IAGA_TEST_POSTGRES_CONTROL` is a command that takes `start` or `stop`.
#[test]
#[ignore = "stops the database: cargo xtask postgres"]
fn under_load_a_killed_replica_and_a_restarted_database_lose_no_verdict() {
    let control = |verb| {
        let words = shlex::split(&std::env::var("IAGA_TEST_POSTGRES_CONTROL").unwrap()).unwrap();
        assert!(Command::new(&words[0]).args(&words[1..]).arg(verb).status().unwrap().success());
    };
    let sandbox = Sandbox::open();
    let (servers, done, count) =
        ([sandbox.serve(""), sandbox.serve("")], AtomicBool::new(false), AtomicUsize::new(0));
    let load = |server: &Server, session: usize| {
        let (mut request, mut receipted) = (shell("ls"), Vec::new());
        request["metadata"]["sessionId"] = json!(session.to_string());
        while !done.load(Relaxed)
            && let Ok(reply) = server.try_send("POST", "/v1/inspect", request.to_string().as_bytes())
        {
            let answer = reply.json(200);
            assert_eq!(answer["decision"] == "allow", answer.get("runId").is_some());
            receipted.extend(
                answer
                    .get("runId")
                    .map(|_| answer["auditEvent"]["eventId"].as_str().unwrap().to_owned())
                    .inspect(|_| _ = count.fetch_add(1, Relaxed)),
            );
        }
        receipted
    };
    let go_on = || {
        let target = count.load(Relaxed) + 200;
        eventually(|| (count.load(Relaxed) > target).then_some(()));
    };
    let acknowledged: Vec<_> = thread::scope(|scope| {
        let (load, servers) = (&load, &servers);
        let workers: Vec<_> =
            (0..12).map(|index| scope.spawn(move || load(&servers[index % 2], index % 3))).collect();
        let faults = scope.spawn(|| {
            go_on();
            servers[0].signal(Signal::SIGKILL);
            go_on();
            control("stop");
            let away = (
                servers[1].inspect(&shell("ls")),
                ["/health", "/ready"].map(|path| servers[1].send("GET", path, "").status),
            );
            control("start");
            assert_has(&away.0["risk"]["reasons"], "PostgreSQL");
            assert_eq!((&away.0["decision"], away.1), (&json!("block"), [200, 503]));
            go_on();
        });
        let faults = faults.join();
        done.store(true, Relaxed);
        faults.unwrap();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    let stored = sandbox.texts("SELECT audit FROM receipts").concat();
    assert!(acknowledged.iter().all(|event_id| stored.contains(event_id)));
    sandbox.run("audit verify").ok();
    (0..3).for_each(|session| drop(sandbox.run(&format!("replay bot:{session} --verify-only")).ok()));
}

#[test]
#[ignore = "needs a server with TLS: cargo xtask postgres"]
fn a_connection_is_encrypted_and_its_certificate_checked_when_the_url_says_so() {
    let (sandbox, root) = (Sandbox::new(), std::env::var("IAGA_TEST_POSTGRES_ROOT").unwrap());
    let migrate =
        |options: &str| sandbox.run(&format!("migrate --db {}?{options}", sandbox.postgres_url().unwrap()));
    assert_has(migrate("sslmode=require").ok(), "Postgres");
    migrate(&format!("sslmode=verify-full&sslrootcert={root}")).ok();
    assert_has(migrate("sslmode=verify-full").fails(1), "certificate");

    let theirs = Sandbox::new();
    theirs.sql("CREATE TABLE customers (id INTEGER)");
    assert_has(theirs.run("migrate").fails(1), "belongs to another program");
}
