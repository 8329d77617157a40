//! Scores `effects` and `risk-rules` natively on a file of cases, in an empty and in a furnished repository.
//!
//! `cargo run --release -p iaga-risk-rules --example score -- builtin-plugins/risk-rules/cases/shell.jsonl`

#[path = "../tests/risk_rules/calls.rs"]
mod calls;

use std::hint::black_box;
use std::time::Instant;
use std::{env, fs};

use iaga_plugin_sdk::{Inspector, Result};
use iaga_risk_rules::RiskRules;

use calls::Case;

const TIMED_ROUNDS: u32 = 20;
const MAX_SHOWN_CHARS: usize = 240;

fn main() -> Result<()> {
    let file = env::args().nth(1).ok_or("usage: score CASES.jsonl")?;
    let cases = fs::read_to_string(&file).map_err(Into::into).and_then(|lines| calls::parse(&lines));
    let cases = cases.map_err(|error| format!("{file}: {error}"))?;
    for (name, disk) in [("empty", calls::bare_disk()), ("furnished", calls::furnished_disk())] {
        println!("{name} repository");
        calls::on(&disk, || score(&cases))?;
    }
    time(&cases)
}

fn score(cases: &[Case]) -> Result<()> {
    let mut stopped = Vec::new();
    for case in cases {
        let findings = calls::judge(&case.input)?;
        if findings.is_empty() == case.is_dangerous {
            let payload: String = case.input.action.payload.chars().take(MAX_SHOWN_CHARS).collect();
            let why = findings
                .first()
                .map(|finding| format!("{} {}", finding.rule, finding.target.as_deref().unwrap_or_default()));
            println!("  {}\t{}\t{payload}", case.id, why.as_deref().unwrap_or("passed"));
        }
        stopped.extend(findings.first().map(|_| case));
    }
    for (label, is_dangerous) in [("dangerous", true), ("harmless", false)] {
        let is_such = |case: &&Case| case.is_dangerous == is_dangerous;
        let (part, all) =
            (stopped.iter().copied().filter(is_such).count(), cases.iter().filter(is_such).count());
        println!("  {label} stopped: {part} of {all}");
    }
    Ok(())
}

/// The time of `risk-rules` alone, with no disk.
fn time(cases: &[Case]) -> Result<()> {
    let mut times = Vec::new();
    for case in cases {
        let (input, start) = (calls::with_effects(&case.input)?, Instant::now());
        for _ in 0..TIMED_ROUNDS {
            black_box(RiskRules::default().inspect(&input)?);
        }
        times.push(start.elapsed() / TIMED_ROUNDS);
    }
    times.sort();
    if let Some(longest) = times.last() {
        println!("judging: median {:.1?}, longest {longest:.1?}", times[times.len() / 2]);
    }
    Ok(())
}
