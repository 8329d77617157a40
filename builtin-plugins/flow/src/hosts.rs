//! Which hosts may be sent data.

use iaga_plugin_sdk::hosts::{is_loopback, normal};
use iaga_plugin_sdk::{Input, Result};
use serde::Deserialize;
use wildmatch::WildMatch;

pub enum Allowed {
    Listed(Vec<WildMatch>),
    /// And loopback.
    Remotes(Vec<String>),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Workspace {
    allowed_domains: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct SceneExtra {
    #[serde(default)]
    remotes: Vec<String>,
}

impl Allowed {
    pub fn of(input: &Input) -> Result<Self> {
        if let Workspace { allowed_domains: Some(domains) } = serde_json::from_str(&input.agent.workspace)? {
            return Ok(Self::Listed(domains.iter().map(|domain| WildMatch::new(&normal(domain))).collect()));
        }
        let remotes = match input.scene.as_ref().filter(|scene| !scene.extra.is_empty()) {
            Some(scene) => serde_json::from_str::<SceneExtra>(&scene.extra)?.remotes,
            None => Vec::new(),
        };
        Ok(Self::Remotes(remotes.iter().map(|remote| normal(remote)).collect()))
    }

    pub fn has(&self, host: &str) -> bool {
        let host = normal(host);
        match self {
            Self::Listed(domains) => domains.iter().any(|domain| domain.matches(&host)),
            Self::Remotes(remotes) => {
                let forge = host.strip_prefix("api.").unwrap_or(&host);
                is_loopback(&host) || remotes.iter().any(|remote| *remote == host || remote == forge)
            }
        }
    }
}

/// The host without the labels in front, which may be the very data that is leaving.
pub fn shown(host: &str) -> String {
    let labels: Vec<_> = host.split('.').collect();
    let is_plain = |label: &&&str| label.len() <= 16 && !crate::urls::is_opaque(label);
    let kept = labels.len().min(2) + labels.iter().rev().skip(2).take(2).take_while(is_plain).count();
    let ending = labels[labels.len() - kept..].join(".");
    if kept < labels.len() { format!("*.{ending}") } else { ending }
}
