//! How many generated secrets are found, and how many look-alikes raise an alarm.
//!
//! `--nocapture` shows the figures, and a sample of each template that failed.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use iaga_secret_scan::{Match, scan, scan_json};
use serde_json::json;

use crate::template::{Generator, Sample, lines};

const SAMPLES_PER_TEMPLATE: usize = 60;
/// A secret counts as found only if no piece of this length survives redaction.
const LEAKED_BYTES: usize = 8;

pub const CORPORA: [&str; 7] = [
    include_str!("corpus/configuration.txt"),
    include_str!("corpus/code_and_output.txt"),
    include_str!("corpus/operations.txt"),
    include_str!("corpus/programs_and_talk.txt"),
    include_str!("corpus/miscellany.txt"),
    include_str!("corpus/everyday.txt"),
    include_str!("corpus/look_alikes.txt"),
];

#[test]
fn each_corpus_meets_the_target() {
    let figures = CORPORA.map(measure);
    assert!(figures.iter().all(|&(found, false_alarms)| found >= 97.0 && false_alarms <= 1.0), "{figures:?}");
}

/// The shares found and falsely reported, in percent.
fn measure(corpus: &str) -> (f64, f64) {
    let mut generator = Generator::new(1);
    let (mut secrets, mut harmless) = (Tally::default(), Tally::default());
    for template in lines(corpus) {
        for round in 0..SAMPLES_PER_TEMPLATE {
            let (sample, carrier) = (generator.sample(template), CARRIERS[round % CARRIERS.len()]);
            let tally = if sample.secret.is_some() { &mut secrets } else { &mut harmless };
            tally.total += 1;
            if !is_judged_right(&sample, carrier) {
                tally.wrong.entry(template).or_default().push(format!("{carrier:?} {:?}", sample.text));
            }
        }
    }
    let (found, false_alarms) = (100.0 - secrets.report("missed"), harmless.report("false alarm"));
    println!("found {found:.2}% of {}; false alarms {false_alarms:.2}% of {}", secrets.total, harmless.total);
    (found, false_alarms)
}

#[derive(Default)]
struct Tally<'a> {
    total: usize,
    wrong: BTreeMap<&'a str, Vec<String>>,
}

impl Tally<'_> {
    /// Returns the share that was wrong, in percent.
    fn report(&self, label: &str) -> f64 {
        for samples in self.wrong.values() {
            println!("{label} {:>2}x  {:.200}", samples.len(), samples[0]);
        }
        100.0 * self.wrong.values().map(Vec::len).sum::<usize>() as f64 / self.total as f64
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Carrier {
    Plain,
    Json,
    JsonInJson,
    Percent,
    Base64,
}

pub const CARRIERS: [Carrier; 6] =
    [Carrier::Plain, Carrier::Json, Carrier::Json, Carrier::JsonInJson, Carrier::Percent, Carrier::Base64];

pub fn is_judged_right(Sample { text, secret }: &Sample, carrier: Carrier) -> bool {
    // A text that is JSON stands for a whole payload.
    let payload = |text: &str| serde_json::from_str(text).ok().filter(serde_json::Value::is_object);
    let carried = match carrier {
        Carrier::Plain => text.clone(),
        Carrier::Json => payload(text).unwrap_or_else(|| json!({ "content": text })).to_string(),
        Carrier::JsonInJson => json!({"body": json!({ "text": text }).to_string()}).to_string(),
        Carrier::Percent => {
            json!({"url": format!("https://host.test/?q={}", percent_encoded(text))}).to_string()
        }
        Carrier::Base64 => json!({"data": BASE64_STANDARD.encode(text)}).to_string(),
    };
    let found = if matches!(carrier, Carrier::Plain) { scan(&carried) } else { scan_json(&carried) };
    let Some(secret) = secret else { return found.is_empty() };
    let left = without(&carried, &found);
    let mut pieces = secret.as_bytes().windows(LEAKED_BYTES.min(secret.len())).map(String::from_utf8_lossy);
    !found.is_empty() && !pieces.any(|piece| left.contains(&*piece))
}

fn percent_encoded(text: &str) -> String {
    let is_kept = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
    text.bytes()
        .map(|byte| if is_kept(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") })
        .collect()
}

fn without(text: &str, found: &[Match]) -> String {
    let mut left = text.to_owned();
    found.iter().rev().for_each(|found| left.replace_range(found.start..found.end, "\0"));
    left
}
