//! Takes the text that plugins marked out of everything that is stored or shown.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};
use iaga_kernel::Span;
use iaga_types::shortened;
use serde_json::value::RawValue;

/// A shorter secret, such as the password `x`, would match all through a message.
const MIN_QUOTED_BYTES: usize = 4;
/// A plugin may quote a secret cut short, which is then known by this much of its start.
const PREFIX_BYTES: usize = 16;
const SUMMARY_VALUE_BYTES: usize = 200;
const SUMMARY_BYTES: usize = 500;
/// A summary gives these last, so that a narrow column shows where they go.
const BODIES: [&str; 8] =
    ["body", "content", "contents", "data", "edits", "file_text", "new_string", "old_string"];

pub struct Redactor<'a> {
    json: &'a str,
    /// Sorted and apart, each with what takes its place.
    spans: Vec<(Range<usize>, String)>,
    /// Finds the secrets in other texts. A pattern's id is its index in `quoted`.
    finder: Option<AhoCorasick>,
    quoted: Vec<Quoted>,
}

struct Quoted {
    marker: String,
    is_whole: bool,
}

/// What a stretch of JSON text is.
#[derive(PartialEq)]
enum Unit {
    Punctuation,
    /// A character or an escape within a string.
    Character,
    /// A number, `true`, `false` or `null`.
    Scalar,
}

impl<'a> Redactor<'a> {
    /// `spans` are byte ranges of the compact JSON text `json`.
    pub fn new(json: &'a str, spans: &[Span]) -> Self {
        let (mut patterns, mut quoted) = (Vec::new(), Vec::new());
        for span in spans {
            let raw = &json[span.range.clone()];
            let secret: String =
                serde_json::from_str(&format!("\"{raw}\"")).unwrap_or_else(|_| raw.to_owned());
            let prefix = &secret[..secret.ceil_char_boundary(PREFIX_BYTES.min(secret.len()))];
            for (pattern, is_whole) in [(secret.as_str(), true), (raw, true), (prefix, false)] {
                if pattern.len() >= MIN_QUOTED_BYTES {
                    patterns.push(pattern.to_owned());
                    quoted.push(Quoted { marker: marker(&span.label), is_whole });
                }
            }
        }
        let mut builder = AhoCorasick::builder();
        builder
            .match_kind(MatchKind::LeftmostLongest)
            .kind(Some(aho_corasick::AhoCorasickKind::NoncontiguousNFA));
        let build = || builder.build(&patterns).expect("a request is far below the automaton's limits");
        Self { json, spans: united(spans), finder: (!patterns.is_empty()).then(build), quoted }
    }

    /// The JSON text without its secrets. It stays JSON, wherever a span begins and ends.
    pub fn json(&self) -> Cow<'a, str> {
        if self.spans.is_empty() {
            return self.json.into();
        }
        let mut spans = self.spans.iter().peekable();
        let (mut redacted, mut marked) = (String::with_capacity(self.json.len()), None);
        for (range, unit) in units(self.json) {
            while spans.next_if(|(span, _)| span.end <= range.start).is_some() {}
            let covering =
                spans.peek().filter(|(span, _)| span.start < range.end && unit != Unit::Punctuation);
            match covering {
                None => redacted.push_str(&self.json[range]),
                Some((_, marker)) if unit == Unit::Scalar => redacted.extend(["\"", marker, "\""]),
                Some((span, marker)) if marked != Some(span) => redacted.push_str(marker),
                Some(_) => {}
            }
            marked = covering.map(|(span, _)| span);
        }
        redacted.into()
    }

    /// For a text that may quote the JSON, such as a finding's target.
    pub fn clean(&self, text: &mut String) {
        let Some(finder) = &self.finder else { return };
        let (mut cleaned, mut rest) = (String::new(), text.as_str());
        while let Some(found) = finder.find(rest) {
            let Quoted { marker, is_whole } = &self.quoted[found.pattern().as_usize()];
            cleaned.extend([&rest[..found.start()], marker]);
            rest = &rest[found.end()..];
            if !is_whole {
                rest = rest.trim_start_matches(|c: char| !c.is_whitespace());
            }
        }
        *text = cleaned + rest;
    }
}

/// The start of each member of a redacted payload, on one line.
pub fn summary(payload: &str) -> Option<String> {
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(payload).ok()?;
    let mut members = Vec::from_iter(members);
    members.sort_by_key(|(key, _)| BODIES.contains(&key.as_str()));
    let mut summary = String::new();
    for (key, value) in members {
        let text = serde_json::from_str::<String>(value.get()).unwrap_or_else(|_| value.get().to_owned());
        let separator = if summary.is_empty() { "" } else { "  " };
        summary.extend([separator, &key, "=", &shortened(&text, SUMMARY_VALUE_BYTES)]);
        if summary.len() > SUMMARY_BYTES {
            break;
        }
    }
    Some(shortened(&summary, SUMMARY_BYTES))
}

fn marker(label: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '-' };
    format!("[REDACTED-{}]", label.chars().map(plain).collect::<String>())
}

/// Spans that overlap become one, under the first one's label.
fn united(spans: &[Span]) -> Vec<(Range<usize>, String)> {
    let mut sorted: Vec<_> = spans.iter().filter(|span| !span.range.is_empty()).collect();
    sorted.sort_by_key(|span| span.range.start);
    let mut united: Vec<(Range<usize>, String)> = Vec::new();
    for Span { range, label } in sorted {
        match united.last_mut() {
            Some((last, _)) if range.start < last.end => last.end = last.end.max(range.end),
            _ => united.push((range.clone(), marker(label))),
        }
    }
    united
}

/// Cuts valid, compact JSON into the pieces that are kept or replaced whole.
fn units(json: &str) -> impl Iterator<Item = (Range<usize>, Unit)> {
    const PUNCTUATION: [char; 7] = ['{', '}', '[', ']', ',', ':', '"'];
    let (mut start, mut in_string) = (0, false);
    std::iter::from_fn(move || {
        let rest = &json[start..];
        let (length, unit) = match rest.chars().next()? {
            '"' => {
                in_string = !in_string;
                (1, Unit::Punctuation)
            }
            '\\' => (if rest.starts_with("\\u") { 6 } else { 2 }, Unit::Character),
            character if in_string => (character.len_utf8(), Unit::Character),
            character if PUNCTUATION.contains(&character) => (1, Unit::Punctuation),
            _ => (rest.find(PUNCTUATION).unwrap_or(rest.len()), Unit::Scalar),
        };
        start += length;
        Some((start - length..start, unit))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};

    use super::*;

    fn spans_of(json: &str, secrets: &[&str]) -> Vec<Span> {
        let span = |secret: &&str| {
            let start = json.find(secret).unwrap();
            Span { range: start..start + secret.len(), label: "a key".to_owned() }
        };
        secrets.iter().map(span).collect()
    }

    #[test]
    fn strings_and_numbers_are_replaced_where_they_stand() {
        let json = r#"{"a":"x top\nsecret y","b":[4111,"4"],"c":"one","d":"two"}"#;
        let spans = spans_of(json, &[r"top\nsec", "secret", "411", r#"ne","d":"tw"#]);
        assert_eq!(
            Redactor::new(json, &spans).json().replace("[REDACTED-A-KEY]", "#"),
            r##"{"a":"x # y","b":["#","4"],"c":"o#","#":"#o"}"##
        );
    }

    #[test]
    fn a_quoted_secret_goes_even_when_it_is_cut_short() {
        let json = r#"{"a":"correct\"horse-battery-staple"}"#;
        let spans = spans_of(json, &[r#"correct\"horse-battery-staple"#]);
        let mut text = r#"a correct"horse-battery-staple, correct"horse-battery-st… correct"#.to_owned();
        Redactor::new(json, &spans).clean(&mut text);
        assert_eq!(text, "a [REDACTED-A-KEY], [REDACTED-A-KEY] correct");
    }

    #[test]
    fn a_long_value_leaves_room_for_the_next_and_a_body_comes_last() {
        let summary =
            summary(&json!({ "content": "x", "note": "é".repeat(999), "path": "a.txt" }).to_string())
                .unwrap();
        assert_eq!(summary, format!("note={}…  path=a.txt  content=x", "é".repeat(100)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_spans_leave_json(text: String, number: f64, cuts: [(u8, u8); 3]) {
            let json = json!({ &text: [number, null, text], "z": "\u{1}" }).to_string();
            let at = |cut: u8| json.floor_char_boundary(usize::from(cut) * json.len() / 255);
            let spans = cuts.map(|(a, b)| Span { range: at(a.min(b))..at(a.max(b)), label: "\"".to_owned() });
            prop_assert!(serde_json::from_str::<Value>(&Redactor::new(&json, &spans).json()).is_ok());
        }
    }
}
