//! When the machine or a client misbehaves, the answer is a clear refusal, and nothing is lost.

use std::fs;
use std::io::Write;
use std::net::TcpStream;
use std::path::Path;
use std::thread;

use nix::sys::signal::Signal;

use crate::support::*;

/// With one receipt in it.
fn used_ledger() -> Sandbox {
    let sandbox = Sandbox::open().on_sqlite();
    sandbox.expect("", &[("ls", "pass")]);
    sandbox
}

/// A hook on `ls`, in a shell that has run `limits`.
fn hook_under(sandbox: &Sandbox, limits: &str) -> Ran {
    let limited = format!("-c '{limits}; exec {} hook claude-code'", env!("CARGO_BIN_EXE_iaga"));
    Ran::of(&mut sandbox.program("/bin/sh".as_ref(), &limited), bash("ls").to_string().as_bytes())
}

#[track_caller]
fn assert_recovers(sandbox: &Sandbox) {
    sandbox.expect("", &[("ls", "pass")]);
    assert_eq!(sandbox.texts("SELECT signature FROM receipts").len(), 2);
    sandbox.run("audit verify").ok();
}

#[test]
fn a_disk_that_takes_no_more_is_a_refusal() {
    let sandbox = used_ledger();
    let answer = hook_under(&sandbox, "trap \"\" XFSZ; ulimit -f 0").json();
    assert_eq!(answer["hookSpecificOutput"]["permissionDecision"], "deny");
    assert_has(&answer, "disk");
    assert_recovers(&sandbox);
}

#[test]
fn a_limit_on_data_size_is_not_used_up_by_memory_that_is_only_reserved() {
    let sandbox = used_ledger();
    // Each is a little over a size that the allocator might reserve at once.
    for mib in [128 + 5, 256 + 5, 1024 + 5] {
        let ran = hook_under(&sandbox, &format!("ulimit -d {}", mib << 10));
        assert_eq!(ran.ok(), "", "{mib} MiB");
    }
}

#[test]
fn a_locked_ledger_is_a_refusal() {
    let sandbox = used_ledger();
    let holder = rusqlite::Connection::open(sandbox.data.join("ledger.db")).unwrap();
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_has(sandbox.hook("", bash("ls")).denied(), "locked");
    drop(holder);
    assert_recovers(&sandbox);
}

#[test]
fn a_verdict_that_waits_for_the_ledger_holds_up_no_other_connection_and_outlasts_a_shutdown() {
    let sandbox = used_ledger();
    let server = sandbox.serve("");
    server.inspect(&shell("ls"));
    let holder = rusqlite::Connection::open(sandbox.data.join("ledger.db")).unwrap();
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    thread::scope(|scope| {
        let waiting = scope.spawn(|| server.inspect(&shell("ls")));
        let others = [(); 4].map(|()| Client::new(server.url.trim_start_matches("http://")));
        for other in &others {
            let is_second_call = |plugin: &Value| plugin["name"] == "effects" && plugin["calls"] == 2;
            eventually(|| {
                other.fetch("/v1/plugins")["plugins"].as_array()?.iter().any(is_second_call).then_some(())
            });
        }
        server.signal(Signal::SIGTERM);
        drop(holder);
        assert_eq!(waiting.join().unwrap()["receiptSeq"], 1);
    });
    server.stop();
}

#[test]
fn a_damaged_ledger_is_a_refusal_and_is_kept() {
    let sandbox = used_ledger();
    sandbox.sql("PRAGMA wal_checkpoint(TRUNCATE)");
    let path = sandbox.data.join("ledger.db");
    let whole = fs::read(&path).unwrap();
    let mut damaged = whole.clone();
    damaged[4096..].fill(0xAA);
    fs::write(&path, &damaged).unwrap();
    assert_has(sandbox.hook("", bash("ls")).denied(), "malformed");
    assert!(fs::read(&path).unwrap() == damaged);
    fs::write(&path, whole).unwrap();
    assert_recovers(&sandbox);
}

#[test]
fn a_server_whose_ledger_takes_no_writes_blocks_and_is_unready_until_it_does() {
    let sandbox = used_ledger();
    let server = sandbox.serve("");
    for table in ["receipts", "numbers"] {
        sandbox.sql(&format!(
            "CREATE TRIGGER no_{table} BEFORE INSERT ON {table} BEGIN SELECT raise(ABORT, 'read-only'); END"
        ));
    }
    assert_eq!(rules_of(&server.inspect(&shell("ls"))), ["gate[not-recorded]"]);
    server.send("GET", "/ready", "").refusal(503);
    assert_has(sandbox.run("hooks install").fails(1), "read-only");
    sandbox.sql("DROP TRIGGER no_receipts; DROP TRIGGER no_numbers");
    server.fetch("/ready");
    assert_recovers(&sandbox);
}

#[test]
fn a_cache_that_cannot_be_written_is_named() {
    let sandbox = Sandbox::new().with("IAGA_SENTINEL_CACHE_DIR", "/dev/null/cache");
    assert_has(sandbox.run("hooks warm").fails(1), "/dev/null/cache");
}

/// A copy of the shared cache, in which `damage` has made the entry of `flow` from the sound one.
fn with_damaged_cache(damage: impl Fn(&Path, &Path)) -> Sandbox {
    let sandbox = used_ledger();
    sandbox.run("hooks warm").ok();
    let shared = concat!(env!("CARGO_TARGET_TMPDIR"), "/compiled-plugins");
    let (cache, flow) =
        (sandbox.home.join("cache"), include_str!("../../builtin-plugins/dist/flow.wasm.manifest.json"));
    fs::create_dir(&cache).unwrap();
    for entry in fs::read_dir(shared).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        let Some((digest, _)) = name.split_once('-').filter(|_| name.ends_with(".cwasm")) else { continue };
        if flow.contains(digest) {
            damage(&entry.path(), &cache.join(&name));
        } else {
            fs::hard_link(entry.path(), cache.join(&name)).unwrap();
        }
    }
    sandbox.with("IAGA_SENTINEL_CACHE_DIR", cache.to_str().unwrap())
}

#[test]
fn code_that_cannot_be_kept_still_runs_and_fails_the_checks() {
    let sandbox = with_damaged_cache(|_, entry| fs::create_dir(entry).unwrap());
    assert_has(sandbox.run("check ls").exits(0).stderr, "cannot keep compiled code");
    assert_has(sandbox.run("hooks warm").fails(1), "flow: its compiled code could not be kept");
    assert_has(sandbox.run("doctor").exits(1).stdout, "FAIL  cache");
}

#[test]
fn code_that_was_cut_short_in_the_cache_is_compiled_again() {
    let sandbox =
        with_damaged_cache(|sound, entry| fs::write(entry, &fs::read(sound).unwrap()[..9000]).unwrap());
    assert_has(sandbox.run("check ls").exits(0).stderr, "flow");
    assert_recovers(&sandbox);
}

#[test]
fn clients_that_stall_hold_up_no_verdict() {
    let sandbox = Sandbox::open();
    let server = sandbox.serve("");
    let head = "POST /v1/inspect HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n";
    let starts = [String::new(), head.to_owned(), format!("{head}Content-Length: 99\r\n\r\n{{")];
    let stall = |start: &String| {
        let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    };
    let _stalled: Vec<_> = starts.iter().cycle().take(300).map(stall).collect();
    assert_eq!(server.inspect(&shell("ls"))["decision"], "allow");
}

#[test]
fn under_overload_each_request_gets_its_own_verdict() {
    let sandbox = Sandbox::open();
    let server = sandbox.serve("");
    server.post("/v1/workspaces", &json!({ "workspaceId": "ws" })).json(200);
    server.post("/v1/profiles", &json!({ "agentId": "bot", "workspaceId": "ws" })).json(200);
    let kinds = [("ls", "allow"), ("cat ~/.ssh/id_rsa", "block"), ("git reset --hard", "review")];
    thread::scope(|scope| {
        for client in 0..100 {
            let (server, (command, verdict)) = (&server, kinds[client % kinds.len()]);
            scope.spawn(move || {
                let mut request = shell(&format!("{command} # {client}"));
                if client % 5 == 0 {
                    request["workspaceId"] = "other".into();
                    return drop(server.post("/v1/inspect", &request).json(403));
                }
                let answer = server.inspect(&request);
                assert_eq!(answer["decision"], verdict);
                assert_has(&answer["normalizedPayload"], &format!("# {client}\""));
            });
        }
    });
    assert_has(sandbox.run("replay s --verify-only").ok(), "receipts=80");
}
