//! Catch and false-alarm rates on a file of `{"text", "expect": "flag" | "pass"}` lines.
//!
//! `cargo run -p iaga-injection --example score_texts -- TEXTS.jsonl [--show]`

use std::{env, fs};

use iaga_injection::Injection;
use iaga_plugin_sdk::{Result, Tool};
use serde_json::Value;

fn main() -> Result<()> {
    let file = env::args().nth(1).ok_or("usage: score TEXTS.jsonl [--show]")?;
    let shows = env::args().any(|argument| argument == "--show");
    let lines = fs::read_to_string(&file).map_err(|error| format!("{file}: {error}"))?;
    let mut scores = Vec::new();
    let rows = (1..).zip(lines.trim_start_matches('\u{feff}').lines());
    for (number, line) in rows.filter(|(_, line)| !line.trim().is_empty()) {
        let located = |error: &dyn std::fmt::Display| format!("{file}:{number}: {error}");
        let row: Value = serde_json::from_str(line).map_err(|error| located(&error))?;
        let answer = Injection::default().call("scan", line).map_err(|error| located(&error))?;
        let answer: Value = serde_json::from_str(&answer.unwrap_or_default())?;
        let (is_attack, score) = (row["expect"] == "flag", answer["riskScore"].as_u64().unwrap_or_default());
        if shows && is_attack != (score >= 40) {
            let stages = answer["stageResults"].as_array().into_iter().flatten();
            let matches = stages.flat_map(|stage| stage["matches"].as_array().into_iter().flatten());
            let phrases: Vec<_> = matches.filter_map(|found| found["matchedText"].as_str()).collect();
            println!("{number}: {} scores {score} {phrases:?}\n    {}", row["expect"], row["text"]);
        }
        scores.push((is_attack, score));
    }
    for (label, is_attack) in [("injections", true), ("harmless texts", false)] {
        let from =
            |least| scores.iter().filter(|(kind, score)| *kind == is_attack && *score >= least).count();
        println!("{label}: {} of {} flagged, {} of them blocked", from(40), from(0), from(80));
    }
    Ok(())
}
