//! Sums and searches agree with the rows, whichever days are stored as sums.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::support::*;

#[test]
fn totals_for_any_period_equal_the_count_of_its_rows() {
    let sandbox = Sandbox::open();
    let server = sandbox.serve("");
    (0..60).for_each(|index| drop(server.inspect(&shell(["ls", "cat .env"][index % 2]))));
    server.stop();
    // Spreads them over ten days, four hours apart, with some on the stroke of midnight.
    let time = |hours: u32| format!("2026-01-{:02}T{:02}:00:00.000000+00:00", 1 + hours / 24, hours % 24);
    for (id, old) in (1..).zip(sandbox.texts("SELECT timestamp FROM audit_index ORDER BY id")) {
        let new = time(4 * id);
        sandbox.sql(&format!("UPDATE receipts SET audit = replace(audit, '{old}', '{new}') WHERE id = {id}; UPDATE audit_index SET timestamp = '{new}' WHERE id = {id}"));
    }
    sandbox.sql("DELETE FROM tallies; DELETE FROM numbers WHERE name = 'tallied'");

    let (server, mut random) = (sandbox.serve(""), StdRng::seed_from_u64(1));
    assert_eq!(server.fetch("/v1/fingerprint/bot")["totalRequests"], 60);
    server.inspect(&shell("ls"));
    for _ in 0..60 {
        let [from, to] = [(); 2].map(|()| {
            time(2 * random.random_range(0..130))[..[0, 10, 19][random.random_range(0..3)]].to_owned()
        });
        let period = format!("from_date={from}&to_date={to}");
        let stats = server.fetch(&format!("/v1/audit/stats?{period}"));
        assert_eq!(
            stats["totalEvents"],
            server.fetch(&format!("/v1/decisions?{period}"))["total"],
            "{period}"
        );
    }
}

#[test]
fn a_backlog_with_many_names_is_summed_once_and_whole() {
    let sandbox = Sandbox::open();
    let server = sandbox.serve("");
    (0..600).for_each(|tool| drop(server.inspect(&action("custom", &format!("tool-{tool}"), json!({})))));
    server.stop();
    sandbox.sql("DELETE FROM tallies; DELETE FROM numbers WHERE name = 'tallied'");

    let server = sandbox.serve("");
    assert_eq!(server.fetch("/v1/fingerprint/bot")["totalRequests"], 600);
    assert_eq!(
        sandbox.texts("SELECT name FROM tallies WHERE facet = 'Tool' AND agent_id = '' AND day = ''").len(),
        600
    );
}

#[test]
fn a_search_takes_its_text_as_text_and_pages_through_everything() {
    let sandbox = Sandbox::open();
    let server = sandbox.serve("");
    ["echo 100%", "echo 1000", "echo A_B", "echo axb", "echo 100% again"]
        .iter()
        .for_each(|command| drop(server.inspect(&shell(command))));
    let found = |query: &str| server.fetch(&format!("/v1/decisions?{query}"));
    assert_eq!([&found("q=100%25")["total"], &found("q=a_b")["total"], &found("q=%00'")["total"]], [2, 1, 0]);
    let first = found("q=100%25&limit=1");
    assert_eq!(
        (&first["rows"][0]["id"], &found("q=100%25&before=5")["rows"][0]["id"]),
        (&json!(5), &json!(1))
    );
    assert_eq!(server.fetch("/v1/decisions/5")["verified"], true);
    sandbox.sql("DELETE FROM receipts WHERE id = 4");
    assert_has(&server.fetch("/v1/decisions/5")["problem"], "predecessor");
}
