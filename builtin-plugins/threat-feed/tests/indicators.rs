#![expect(clippy::unwrap_used, reason = "a test may panic")]

use iaga_effects::Effects;
use iaga_plugin_sdk::{ActionKind, Inspector, Plugin, Tool, Verdict, testing};
use iaga_threat_feed::ThreatFeed;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

const DOMAIN: &str = "malicious_domain";
const COMMAND: &str = "malicious_command";

fn indicator(kind: &str, pattern: &str, severity: &str) -> Value {
    json!({ "id": severity, "indicatorType": kind, "pattern": pattern, "severity": severity,
        "description": "seen", "source": "feed", "createdAt": "2026-01-01T00:00:00Z", "active": true })
}

fn feed(indicators: &[Value]) -> ThreatFeed {
    ThreatFeed::new(serde_json::from_value(json!({ "indicators": indicators })).unwrap()).unwrap()
}

fn call(feed: &ThreatFeed, name: &str, arguments: Value) -> Value {
    serde_json::from_str(&feed.call(name, &arguments.to_string()).unwrap().unwrap()).unwrap()
}

fn matches(kind: &str, pattern: &str, content: &str) -> bool {
    call(&feed(&[indicator(kind, pattern, "high")]), "check", json!({ "content": content }))["matched"]
        == true
}

fn verdicts(feed: &ThreatFeed, payload: Value) -> Vec<Verdict> {
    let input = testing::input(ActionKind::Shell, "Bash", &payload);
    let effects = Effects.inspect(&input).unwrap();
    let report = feed.inspect(&input.with_report("effects", effects)).unwrap();
    report.findings.iter().map(|finding| finding.verdict).collect()
}

#[test]
fn severity_decides_and_the_gravest_is_never_crowded_out() {
    let mut indicators = vec![indicator(COMMAND, "miner", "medium"); 20];
    indicators.extend([indicator(COMMAND, "miner", "high"), indicator(COMMAND, "miner", "Critical")]);
    let found = verdicts(&feed(&indicators), json!({ "command": "./MINER" }));
    assert_eq!(found[..3], [Verdict::Block, Verdict::Review, Verdict::Allow]);
}

#[test]
fn an_inactive_indicator_matches_nothing() {
    let mut inactive = indicator(COMMAND, "miner", "critical");
    inactive["active"] = json!(false);
    assert_eq!(verdicts(&feed(&[inactive]), json!({ "command": "miner" })), []);
}

#[test]
fn a_domain_matches_as_a_host() {
    for pattern in ["bad.example", " BAD.example. ", "*.bad.example", "https://bad.example/", "bad[.]example"]
    {
        for text in
            ["bad.example", "https://a.Bad.Example:8/x", "me@bad.example.", "?u=http%3A%2F%2Fbad.example%2F"]
        {
            assert!(matches(DOMAIN, pattern, text), "{pattern} in {text}");
        }
        for text in ["notbad.example", "not-bad.example", "bad.examples", "bad.example.org"] {
            assert!(!matches(DOMAIN, pattern, text), "{pattern} in {text}");
        }
    }
    assert!(matches(DOMAIN, "*.onion", "http://abc.onion/") && !matches(DOMAIN, "*.onion", "an onion"));
    assert!(!matches(DOMAIN, "203.0.113.7", "203.0.113.70"));
}

#[test]
fn escapes_lists_and_quotes_hide_nothing() {
    let feed =
        feed(&[indicator(DOMAIN, "bad.example", "critical"), indicator(COMMAND, "nc -e \"sh", "critical")]);
    for command in [json!("true\nnc -e \"sh\""), json!(["nc", "-e", "\"sh"]), json!("curl 'ba'd.exam\"ple\"")]
    {
        assert_eq!(verdicts(&feed, json!({ "command": command })), [Verdict::Block], "{command}");
    }
}

#[test]
fn a_result_is_judged_instead_of_its_action() {
    let feed = feed(&[indicator(DOMAIN, "bad.example", "high")]);
    let mut input = testing::input(ActionKind::Http, "WebFetch", &json!({ "url": "https://bad.example" }));
    for (content, count) in [(r#"{"a":"fine"}"#, 0), (r#"["\ud800","see bad.example"]"#, 1)] {
        content.clone_into(&mut input.content);
        assert_eq!(feed.inspect(&input).unwrap().findings.len(), count);
    }
}

#[test]
fn a_regular_expression_matches_with_or_without_a_literal() {
    assert!(
        matches(COMMAND, r"regex:Curl\s+\S+\.sh", "CURL  a.sh")
            && !matches(COMMAND, r"regex:curl\s+\d", "curl a")
    );
    assert!(matches(COMMAND, r"regex:\d{4}-\d{4}", "a 1234-5678") && matches(COMMAND, "regex:ÉVIL+", "évil"));
    let far = format!("{} curl 7", "curl é".repeat(40_000));
    assert!(matches(COMMAND, r"regex:curl\s+\d", &far));
}

#[test]
fn check_answers_in_the_documented_shape() {
    let found = json!({ "indicatorId": "low", "indicatorType": COMMAND, "severity": "low",
        "description": "seen", "matchedPattern": "Miner" });
    let answer =
        call(&feed(&[indicator(COMMAND, "Miner", "low")]), "check", json!({ "content": "miner miner" }));
    assert_eq!(answer, json!({ "matched": true, "count": 1, "matches": [found] }));
}

#[test]
fn bad_patterns_are_named_with_their_place() {
    let long = "a".repeat(2000);
    let bad = [
        (" ", "empty"),
        ("regex:", "empty"),
        ("regex:(a", "bad regular"),
        ("regex:(a{900}){900}", "bad regular"),
        ("regex:a*", "every text"),
        (r"regex:\w+", "every text"),
        (&long, "limit"),
    ];
    for (pattern, cause) in bad {
        let indicators = [indicator(COMMAND, "fine", "low"), indicator(COMMAND, pattern, "low")];
        let problems = call(&feed(&[]), "validate", json!({ "indicators": indicators }));
        assert_eq!(problems[0]["key"], json!([1, "pattern"]), "{pattern}");
        assert!(problems[0]["message"].as_str().unwrap().contains(cause), "{problems}");
    }
    let slow = vec![indicator(COMMAND, r"regex:\d{16}", "low"); 33];
    assert_eq!(call(&feed(&[]), "validate", json!({ "indicators": slow }))[0]["key"][0], 32);
}

#[test]
fn a_bad_expression_that_slipped_in_fails_the_verdict() {
    let input = testing::input(ActionKind::Shell, "Bash", &json!({ "command": "miner" }));
    let error = feed(&[indicator(COMMAND, "regex:miner(", "low")]).inspect(&input).unwrap_err();
    assert!(error.to_string().contains("indicator \"low\""));
}

#[test]
fn substrings_match_as_a_plain_search_would() {
    let mut random = StdRng::seed_from_u64(3);
    let mut text = |most| -> String {
        (0..random.random_range(1..most)).map(|_| ['a', 'b', 'é'][random.random_range(0..3)]).collect()
    };
    let patterns: Vec<_> = (0..300).map(|_| text(10)).collect();
    let feed = feed(&patterns.iter().map(|pattern| indicator(COMMAND, pattern, "low")).collect::<Vec<_>>());
    for content in (0..200).map(|_| text(60)) {
        let expected = patterns.iter().filter(|pattern| content.contains(*pattern)).count();
        assert_eq!(call(&feed, "check", json!({ "content": content }))["count"], expected);
    }
}

#[test]
fn a_sieve_suspects_every_indicator_that_matches_and_few_others() {
    let mut random = StdRng::seed_from_u64(3);
    let mut word = |most: usize| -> String {
        (0..random.random_range(3..most)).map(|_| random.random_range('a'..='f')).collect()
    };
    let one = |id: usize| {
        let pattern =
            if id.is_multiple_of(4) { format!(r"regex:({}|{})\w", word(9), word(9)) } else { word(14) };
        json!({ "id": id.to_string(), "indicatorType": COMMAND, "pattern": pattern, "active": !id.is_multiple_of(7) })
    };
    let indicators: Vec<Value> = (0..300).map(one).collect();
    let whole = feed(&indicators);
    let settings = json!({ "sieve": call(&whole, "sieve", json!({ "indicators": indicators })) });
    let sieve = ThreatFeed::new(serde_json::from_value(settings).unwrap()).unwrap();

    let (mut matched, mut suspected) = (0, 0);
    for _ in 0..300 {
        let input = testing::input(ActionKind::Shell, "Bash", &json!({ "x": word(60).to_uppercase() }));
        let facts = |feed: &ThreatFeed| {
            serde_json::from_str::<Value>(&feed.inspect(&input).unwrap().facts).unwrap_or_default()
        };
        let positions = serde_json::from_value::<Vec<usize>>(facts(&sieve)["suspects"].take());
        let suspects: Vec<_> =
            positions.iter().flatten().map(|position| indicators[*position].clone()).collect();
        assert_eq!(facts(&feed(&suspects)), facts(&whole));
        matched += facts(&whole)["count"].as_u64().unwrap_or(0) as usize;
        suspected += suspects.len();
    }
    assert!(matched > 300 && suspected < 2 * matched, "{matched} of {suspected}");
}
