//! Judges an action that holds secrets by the hosts that it reaches.

use std::collections::BTreeSet;

use iaga_plugin_sdk::hosts::is_loopback;
use iaga_plugin_sdk::{ActionKind, EffectKind, Finding, Input, Result};
use iaga_secret_scan::{Kind, Match};
use serde::Deserialize;
use wildmatch::WildMatch;

use crate::rules::{EGRESS, UNKNOWN_DESTINATION};

/// More would only repeat the verdict.
const MAX_FINDINGS: usize = 8;
const MAX_HOST_BYTES: usize = 253;
/// A label of a host name that is this long is not part of a secret by chance.
const TELLING_LABEL_BYTES: usize = 12;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Workspace {
    allowed_domains: Option<Vec<String>>,
}

pub fn judge(input: &Input, found: &[Match], kinds: &[&Kind]) -> Result<Vec<Finding>> {
    if found.is_empty() {
        return Ok(Vec::new());
    }
    let Workspace { allowed_domains } = serde_json::from_str(&input.agent.workspace)?;
    let allowed: Option<Vec<_>> =
        allowed_domains.map(|domains| domains.iter().map(|domain| WildMatch::new(&normal(domain))).collect());
    let (hosts, has_unnamed) = destinations(input);

    let objections = hosts.iter().filter_map(|host| {
        let finding = objection(host, kinds, allowed.as_deref())?;
        Some(if betrays_a_secret(host, &input.action.payload, found) {
            finding
        } else {
            finding.target(host)
        })
    });
    let unnamed = has_unnamed.then(|| UNKNOWN_DESTINATION.finding(kinds));
    Ok(objections.take(MAX_FINDINGS).chain(unnamed).collect())
}

/// The named hosts, and whether there is one that cannot be named.
fn destinations(input: &Input) -> (BTreeSet<String>, bool) {
    let (mut hosts, mut has_unnamed) = (BTreeSet::new(), false);
    for effect in input.effects().filter(|effect| effect.kind == EffectKind::Network) {
        match effect.target.name() {
            Some(host) => _ = hosts.insert(normal(host)),
            None => has_unnamed = true,
        }
    }
    let always_sends = input.action.kind == ActionKind::Http || input.action.kind == ActionKind::Email;
    has_unnamed |= always_sends && hosts.is_empty();
    (hosts, has_unnamed)
}

fn objection(host: &str, kinds: &[&Kind], allowed: Option<&[WildMatch]>) -> Option<Finding> {
    match allowed {
        Some(domains) => (!domains.iter().any(|domain| domain.matches(host))).then(|| EGRESS.finding(kinds)),
        None if is_loopback(host) => None,
        None => {
            let foreign: Vec<_> = kinds.iter().copied().filter(|kind| !kind.is_issued_by(host)).collect();
            (!foreign.is_empty()).then(|| UNKNOWN_DESTINATION.finding(&foreign))
        }
    }
}

fn normal(host: &str) -> String {
    host.trim().trim_end_matches('.').to_ascii_lowercase()
}

/// A secret can be sent as part of a host's name. In lower case it would escape redaction.
fn betrays_a_secret(host: &str, payload: &str, found: &[Match]) -> bool {
    let labels: Vec<_> = host.split('.').filter(|label| label.len() >= TELLING_LABEL_BYTES).collect();
    host.len() > MAX_HOST_BYTES
        || found.iter().any(|found| {
            let secret = payload[found.start..found.end].to_ascii_lowercase();
            host.contains(&secret) || labels.iter().any(|label| secret.contains(label))
        })
}
