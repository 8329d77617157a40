//! Labels a session by what it has read, and stops data from leaving once it has read both untrusted
//! content and private data.
//!
//! `docs/defences.md` is the manual.

mod call;
mod egress;
mod hosts;
mod labels;
mod private;
mod requests;
mod untrusted;
mod urls;

use iaga_plugin_sdk::{Finding, Input, Inspector, NoSettings, Plugin, Report, Result, Rule, Tool, Verdict};
use serde::Deserialize;

use call::Call;
use egress::Destination;
use hosts::Allowed;
use labels::{Cause, Labels, Step};

const SCORE: u8 = 65;

pub struct Flow;

const RULE: Rule = Rule {
    rule: "exfiltration-sequence",
    category: "exfiltration",
    verdict: Verdict::Review,
    message: "sends data to a host that is not allowed, after untrusted content and private data",
    advice: "Ask the user to approve this call, or to list the host in `allowedDomains`.",
};

#[derive(Deserialize)]
struct LabelsRequest {
    states: Vec<String>,
}

impl Plugin for Flow {
    type Settings = NoSettings;

    fn new(_: NoSettings) -> Result<Self> {
        Ok(Self)
    }
}

impl Inspector for Flow {
    fn inspect(&self, input: &Input) -> Result<Report> {
        let (mut labels, call) = (Labels::read(&input.state)?, Call::of(input)?);
        let (count, mut report) = (labels.names().len(), Report::default());
        labels.private = labels.private.or_else(|| private::cause(&call).map(|found| step(input, found)));
        // A call can read and send at once, but it was written before its own answer came.
        if let (Some(untrusted), Some(private)) = (&labels.untrusted, &labels.private)
            && !call.is_result()
            && let Some(destination) = egress::destination(&call, &Allowed::of(input)?)
        {
            report.findings.push(finding(untrusted, private, &destination));
        }
        labels.untrusted =
            labels.untrusted.or_else(|| untrusted::cause(&call).map(|found| step(input, found)));
        if labels.names().len() != count {
            report.state = Some(serde_json::to_vec(&labels)?);
        }
        Ok(report)
    }
}

impl Tool for Flow {
    fn call(&self, name: &str, arguments: &str) -> Result<Option<String>> {
        Ok(Some(match name {
            "labels" => {
                let LabelsRequest { states } = serde_json::from_str(arguments)?;
                let names = states.iter().map(|state| Ok(Labels::read(state.as_bytes())?.names()));
                serde_json::to_string(&names.collect::<Result<Vec<_>>>()?)?
            }
            "rules" => serde_json::to_string(&[RULE])?,
            _ => return Ok(None),
        }))
    }
}

/// The host redacts a finding by its own call's secrets, so the state must hold none of an earlier one.
fn step(input: &Input, (cause, place): (Cause, Option<String>)) -> Step {
    let holds_secret = input.report("secrets").is_some_and(|report| !report.spans.is_empty());
    Step::new(cause, &input.action.tool, place.as_deref().filter(|_| !holds_secret))
}

fn finding(untrusted: &Step, private: &Step, destination: &Destination) -> Finding {
    let message =
        format!("{}: the session {} and {}", RULE.message, untrusted.cause.words(), private.cause.words());
    let advice =
        format!("The session {} and {}. {}", untrusted.in_detail(), private.in_detail(), RULE.advice);
    let target = match destination {
        Destination::Host(host) => hosts::shown(host),
        Destination::Unnamed => "a host that cannot be named".to_owned(),
    };
    RULE.finding(message).score(SCORE).target(target).advice(advice)
}

iaga_plugin_sdk::export!(Flow: Inspector, Tool);
