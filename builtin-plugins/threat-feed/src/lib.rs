//! Matches actions and results against the operator's threat indicators.
//!
//! `docs/defences.md` is the manual.

mod anchors;
mod feed;
mod indicator;
mod pattern;
mod required;
mod rules;
mod sieve;

use std::collections::BTreeSet;

use iaga_plugin_sdk::{
    EffectKind, Finding, Input, Inspector, JsonString, Plugin, Report, Result, Tool, json_strings,
};
use serde::{Deserialize, Serialize};

use feed::{Budget, Feed};
use indicator::Indicator;
use pattern::Pattern;
use sieve::Sieve;

/// More would only repeat the verdict.
const MAX_FINDINGS: usize = 8;
const MAX_SHOWN_MATCHES: usize = 100;

pub struct ThreatFeed {
    feed: Feed,
    sieve: Option<Sieve>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    #[serde(default)]
    indicators: Vec<Indicator>,
    /// From the tool `sieve`. With it, a report only names the `suspects` to be asked with.
    sieve: Option<Sieve>,
}

#[derive(Deserialize)]
struct CheckRequest {
    content: String,
}

#[derive(Serialize)]
struct Matches<'a> {
    matched: bool,
    count: usize,
    matches: &'a [&'a Indicator],
}

#[derive(Serialize)]
struct Suspects {
    suspects: BTreeSet<usize>,
}

#[derive(Serialize)]
struct Problem {
    key: (usize, &'static str),
    message: String,
}

impl Plugin for ThreatFeed {
    type Settings = Settings;

    fn new(settings: Settings) -> Result<Self> {
        Ok(Self { feed: Feed::new(settings.indicators)?, sieve: settings.sieve })
    }
}

impl Inspector for ThreatFeed {
    fn inspect(&self, input: &Input) -> Result<Report> {
        let json = if input.content.is_empty() { &input.action.payload } else { &input.content };
        // A shell can put a host together from pieces.
        let connections = input.effects().filter(|effect| effect.kind == EffectKind::Network);
        let hosts = connections.filter_map(|effect| effect.target.name()).map(str::to_owned);
        let texts = strings(json).chain(hosts);
        if let Some(sieve) = &self.sieve {
            let suspects = sieve.suspects(texts);
            let facts = (!suspects.is_empty()).then(|| serde_json::to_string(&Suspects { suspects }));
            return Ok(Report { facts: facts.transpose()?.unwrap_or_default(), ..Report::default() });
        }
        let found = self.feed.matches(texts)?;
        if found.is_empty() {
            return Ok(Report::default());
        }
        let mut findings = Vec::new();
        for finding in found.iter().copied().map(rules::finding) {
            let place = findings.partition_point(|known: &Finding| known.score >= finding.score);
            findings.insert(place, finding);
            findings.truncate(MAX_FINDINGS);
        }
        Ok(Report { findings, facts: shown(&found)?, ..Report::default() })
    }
}

impl Tool for ThreatFeed {
    fn call(&self, name: &str, arguments: &str) -> Result<Option<String>> {
        Ok(Some(match name {
            "check" => {
                shown(&self.feed.matches([serde_json::from_str::<CheckRequest>(arguments)?.content])?)?
            }
            "validate" => serde_json::to_string(&problems(&serde_json::from_str(arguments)?))?,
            "sieve" => {
                let Settings { indicators, .. } = serde_json::from_str(arguments)?;
                serde_json::to_string(&sieve::of(&indicators)?)?
            }
            "rules" => serde_json::to_string(&rules::ALL)?,
            _ => return Ok(None),
        }))
    }
}

fn shown(found: &[&Indicator]) -> Result<String> {
    let matches = &found[..found.len().min(MAX_SHOWN_MATCHES)];
    Ok(serde_json::to_string(&Matches { matched: !found.is_empty(), count: found.len(), matches })?)
}

fn problems(settings: &Settings) -> Vec<Problem> {
    let mut budget = Budget::default();
    let mut check = |indicator: &Indicator| {
        let pattern = Pattern::of(indicator)?;
        pattern.validate()?;
        if indicator.active { budget.admit(&pattern) } else { Ok(()) }
    };
    let problem =
        |(index, indicator)| Some(Problem { key: (index, "pattern"), message: check(indicator).err()? });
    settings.indicators.iter().enumerate().filter_map(problem).take(MAX_SHOWN_MATCHES).collect()
}

/// The keys and strings of a JSON value. A list of strings comes joined too, since it may be a command.
fn strings(json: &str) -> impl Iterator<Item = String> {
    let mut list = None::<String>;
    json_strings(json).flat_map(move |JsonString { before, text, after }| {
        list = match before.trim() {
            "," => list.take().map(|list| list + " " + &text),
            before => before.ends_with('[').then(|| text.clone()),
        };
        [text].into_iter().chain(list.take_if(|_| after.trim_start().starts_with(']')))
    })
}

iaga_plugin_sdk::export!(ThreatFeed: Inspector, Tool);
