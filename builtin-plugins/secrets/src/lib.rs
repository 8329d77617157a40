//! Marks secrets for redaction, stops them from leaving, and holds back results that carry them.

mod egress;
mod results;
mod rules;
mod variables;

use std::collections::BTreeMap;

use iaga_plugin_sdk::{Input, Inspector, NoSettings, Plugin, Report, Result, Span, Tool};
use iaga_secret_scan::{Kind, Match};
use serde::Serialize;

/// More would not fit in a report.
const MAX_SPANS: usize = 8192;

pub struct Secrets;

#[derive(Serialize)]
struct Facts {
    count: usize,
    kinds: Vec<&'static str>,
}

#[derive(Serialize)]
struct Pattern {
    name: &'static str,
    description: &'static str,
    category: &'static str,
}

impl Plugin for Secrets {
    type Settings = NoSettings;

    fn new(_: NoSettings) -> Result<Self> {
        Ok(Self)
    }
}

impl Inspector for Secrets {
    fn inspect(&self, input: &Input) -> Result<Report> {
        let is_result = !input.content.is_empty();
        let found =
            iaga_secret_scan::scan_json(if is_result { &input.content } else { &input.action.payload });
        let kinds = distinct_kinds(&found);
        let findings = if is_result { results::judge(&kinds) } else { egress::judge(input, &found, &kinds)? };
        let facts = Facts { count: found.len(), kinds: kinds.iter().map(|kind| kind.name).collect() };
        Ok(Report {
            findings,
            spans: spans(&found)?,
            facts: serde_json::to_string(&facts)?,
            ..Report::default()
        })
    }
}

impl Tool for Secrets {
    fn call(&self, name: &str, _: &str) -> Result<Option<String>> {
        Ok(Some(match name {
            "patterns" => serde_json::to_string(&iaga_secret_scan::kinds().map(pattern).collect::<Vec<_>>())?,
            "denied-variables" => serde_json::to_string(variables::DENIED)?,
            "rules" => serde_json::to_string(&rules::ALL)?,
            _ => return Ok(None),
        }))
    }
}

fn distinct_kinds(found: &[Match]) -> Vec<&'static Kind> {
    let mut by_name = BTreeMap::new();
    for secret in found {
        by_name.insert(secret.kind.name, secret.kind);
    }
    by_name.into_values().collect()
}

/// Past the limit, the last span covers all the remaining secrets and the text between them.
fn spans(found: &[Match]) -> Result<Vec<Span>> {
    let mut spans: Vec<_> = found.iter().take(MAX_SPANS).map(span).collect::<Result<_>>()?;
    if let (Some(last), Some(beyond)) = (spans.last_mut(), found.iter().skip(MAX_SPANS).next_back()) {
        (last.end, last.label) = (beyond.end.try_into()?, "several-secrets".to_owned());
    }
    Ok(spans)
}

fn span(found: &Match) -> Result<Span> {
    Ok(Span { start: found.start.try_into()?, end: found.end.try_into()?, label: found.kind.name.to_owned() })
}

fn pattern(kind: &Kind) -> Pattern {
    Pattern { name: kind.name, description: kind.description, category: kind.category.as_str() }
}

iaga_plugin_sdk::export!(Secrets: Inspector, Tool);
