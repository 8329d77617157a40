//! What holds for every text.

use std::collections::BTreeSet;

use iaga_secret_scan::{Match, kinds, scan, scan_json};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::accuracy::CORPORA;
use crate::template::{FORMATS, Generator, lines};

/// Samples of the corpus, cut anywhere and joined by the signs that detectors react to.
fn wreckage() -> impl Strategy<Value = String> {
    let templates: Vec<_> = CORPORA.into_iter().flat_map(lines).collect();
    let joints =
        &["", "", " ", "\n", "\r\n", "\\", "%", "\"", "'", "=", ":", "(", ",", "é", "😀", "\u{1b}[", "\\u"];
    let piece = (select(templates), any::<u64>(), any::<[Index; 2]>(), 0..3, select(joints));
    let piece = piece.prop_map(|(template, seed, cuts, kept, joint)| {
        let text = Generator::new(seed).text(template);
        let [from, to] = cuts.map(|cut| text.floor_char_boundary(cut.index(text.len() + 1)));
        [[&text[from..], &text[..to], &text][kept as usize], joint].concat()
    });
    prop::collection::vec(piece, 1..6).prop_map(|pieces| pieces.concat())
}

fn are_in_order(text: &str, found: &[Match]) -> bool {
    found.iter().all(|one| text.get(one.start..one.end).is_some_and(|secret| !secret.is_empty()))
        && found.is_sorted_by(|first, next| first.end <= next.start)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn matches_are_whole_characters_in_order(text in wreckage()) {
        prop_assert!(are_in_order(&text, &scan(&text)));
        prop_assert!(are_in_order(&text, &scan_json(&text)));
    }

    #[test]
    fn json_stays_json_when_its_matches_are_replaced(key in wreckage(), value in wreckage()) {
        let mut json = json!({key: [&value], "kty": "EC", "d": &value, "password": value}).to_string();
        for found in scan_json(&json).iter().rev() {
            json.replace_range(found.start..found.end, "[REDACTED]");
        }
        prop_assert!(serde_json::from_str::<Value>(&json).is_ok(), "{json}");
    }

    #[test]
    fn nothing_on_other_lines_hides_a_token(before in wreckage(), after in wreckage(), seed: u64) {
        let token = Generator::new(seed).text("‹token›");
        prop_assume!(!scan(&token).is_empty());
        let redacted = crate::redact(&format!("{before}\n\n{token}\n\n{after}"));
        prop_assert!(!redacted.contains(&token), "{redacted}");
    }
}

#[test]
fn kinds_have_unique_names_and_the_corpus_reaches_sixty_vendors() {
    let names: BTreeSet<_> = kinds().map(|kind| kind.name).collect();
    assert_eq!(names.len(), kinds().count());

    let mut generator = Generator::new(1);
    let found = lines(FORMATS).into_iter().flat_map(|format| scan(&generator.text(format)));
    let vendors: BTreeSet<_> = found.filter_map(|found| found.kind.name.split('-').next()).collect();
    assert!(vendors.len() >= 60, "{vendors:?}");
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let mut generator = Generator::new(2);
    for template in CORPORA.into_iter().flat_map(lines) {
        let text = generator.text(template) + "\n";
        let kinds = |text: &str| scan(text).iter().map(|found| found.kind.name).collect::<Vec<_>>();
        assert_eq!(kinds(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), kinds(&text), "{text}");
    }
}
