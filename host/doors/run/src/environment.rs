//! The variables that a child inherits.

use std::collections::BTreeMap;
use std::ffi::OsString;

use anyhow::{Result, ensure};
use iaga_config::{is_on, read_toml, variable};
use iaga_gate::{PluginSet, names};
use serde::Deserialize;
use serde::de::IgnoredAny;
use wildmatch::WildMatch;

const INHERITED: &str =
    "PATH HOME USER USERNAME LANG LC_ALL TZ SystemRoot USERPROFILE TEMP TMPDIR TERM COLORTERM SHELL";
const FOR_HOOKS: &str = "IAGA_BASE_URL IAGA_API_KEY IAGA_AGENT_ID IAGA_FRAMEWORK IAGA_TIMEOUT IAGA_SENTINEL_HOME \
    IAGA_SENTINEL_CACHE_DIR CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME";

#[derive(Deserialize)]
struct Denylist {
    deny: Vec<String>,
    #[serde(flatten)]
    unread: BTreeMap<String, IgnoredAny>,
}

pub fn scrubbed(passed: &[String], plugins: &PluginSet) -> Result<Vec<(String, OsString)>> {
    let mut denied = denylist()?;
    denied.extend(plugins.ask::<Vec<String>>(names::SECRETS, "denied-variables")?);
    let is_denied = |name: &str| {
        let mut patterns = denied.iter().flat_map(|names| names.split([',', ';', ' ']));
        patterns.any(|pattern| WildMatch::new_case_insensitive(pattern).matches(name))
    };
    for name in passed {
        ensure!(!name.is_empty() && !name.contains('='), "--env takes a variable's name, and no value");
        if is_denied(name) {
            tracing::warn!("warning: {name} is on the denylist, so it is not passed");
        }
    }
    let names = INHERITED.split(' ').chain(FOR_HOOKS.split(' ')).chain(passed.iter().map(String::as_str));
    Ok(names
        .filter(|name| !is_denied(name))
        .filter_map(|name| Some((name.to_owned(), std::env::var_os(name)?)))
        .collect())
}

/// The operator's. What can be read of a faulty file still holds.
fn denylist() -> Result<Vec<String>> {
    let Some(file) = variable("IAGA_SENTINEL_ENV_DENYLIST") else { return Ok(Vec::new()) };
    let (deny, problem) = match read_toml(file.as_ref()) {
        Ok(Denylist { deny, unread }) => {
            let stray = |key| format!("{file}: {key:?} is not read: put every name in the one list `deny`");
            (deny, unread.into_keys().next().map(stray))
        }
        Err(error) => (Vec::new(), Some(format!("{error}"))),
    };
    if let Some(problem) = problem {
        ensure!(!is_on("IAGA_SENTINEL_ENV_DENYLIST_STRICT"), problem);
        tracing::warn!("warning: the denylist does not hold in full: {problem}");
    }
    Ok(deny)
}
