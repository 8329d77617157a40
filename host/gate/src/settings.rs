//! Hands each plugin the operator's options, and the built-ins their files and variables.

use std::path::Path;

use iaga_config::{ConfigError, ConfigFile, read_as_json, read_text};
use iaga_kernel::Candidate;
use iaga_types::Problem;
use serde_json::{Map, Value};

use crate::catalog::{BUILT_IN, name_of, requested_grants};
use crate::{Door, Models, Setup};

/// The plugins that the host hands settings to, or whose tools serve a command or a route.
pub mod names {
    pub const ACCESS: &str = "access";
    pub const ADVISORY: &str = "advisory";
    pub const FEED: &str = "threat-feed";
    pub const FLOW: &str = "flow";
    pub const HINTS: &str = "ml-hints";
    pub const IMPACT: &str = "impact";
    pub const INJECTION: &str = "injection";
    pub const POLICY: &str = "dictum";
    pub const PRICING: &str = "pricing";
    pub const RISK: &str = "risk-rules";
    pub const SECRETS: &str = "secrets";
    pub const WEBHOOKS: &str = "webhooks";
}

/// The pricing plugin answers with its whole table, and a price file may be this large.
const PRICE_TABLE_KIB: u32 = 16 << 10;

/// Gives each candidate the options that the configs have for it.
pub fn apply_options(candidates: &mut [Candidate], configs: &[ConfigFile]) {
    for candidate in candidates {
        let manifest = candidate.plugin.manifest();
        if let Some(options) = configs.iter().rev().find_map(|file| file.config.plugins.get(&manifest.name)) {
            let preset = std::mem::replace(&mut candidate.options, options.clone()).settings;
            candidate.options.settings.extend(preset);
        }
        if candidate.path == BUILT_IN {
            candidate.options.grants = requested_grants(manifest);
        }
    }
}

/// Options may wait for a plugin that is yet to be installed, unless they say that it is required.
pub fn check_names(candidates: &[Candidate], configs: &[ConfigFile]) -> Result<(), ConfigError> {
    for file in configs {
        for (name, options) in &file.config.plugins {
            if candidates.iter().any(|one| name_of(one) == name) {
                continue;
            }
            let absent = file.blame(&Problem::at(["plugins", name], "no plugin of this name is installed"));
            if options.required {
                return Err(absent);
            }
            tracing::warn!("warning: {absent}");
        }
    }
    Ok(())
}

/// So that the error names the config that asks for a missing file.
pub fn check_policy(setup: &Setup, configs: &[ConfigFile]) -> Result<(), ConfigError> {
    let named = configs.iter().rev().find_map(|file| Some((file, file.config.policy.as_ref()?)));
    let Some((file, policy)) = named.filter(|_| setup.policy.is_none()) else { return Ok(()) };
    let missing = |error| file.blame(&Problem::new("policy", format!("{}: {error}", policy.display())));
    policy.metadata().map(drop).map_err(missing)
}

pub fn apply_files(
    candidates: &mut [Candidate],
    setup: &Setup,
    policy: Option<&Path>,
    models: &Models,
) -> Result<(), ConfigError> {
    for Candidate { plugin, options, .. } in candidates {
        let settings = &mut options.settings;
        match plugin.manifest().name.as_str() {
            names::POLICY => settings.extend(policy.map(policy_settings).transpose()?.unwrap_or_default()),
            names::PRICING => {
                settings.extend(pricing_settings(setup)?);
                options.limits.report_kib = options.limits.report_kib.max(PRICE_TABLE_KIB);
            }
            names::HINTS => settings.extend(models.hint_settings()),
            _ => {}
        }
    }
    Ok(())
}

pub fn policy_settings(file: &Path) -> Result<Map<String, Value>, ConfigError> {
    let entries = [("source", read_text(file)?), ("file", file.display().to_string())];
    Ok(entries.into_iter().map(|(key, text)| (key.to_owned(), text.into())).collect())
}

fn pricing_settings(Setup { environment, door, .. }: &Setup) -> Result<Map<String, Value>, ConfigError> {
    let mut settings = Map::new();
    if let Some(budget) = environment.session_budget_usd {
        settings.insert("sessionBudgetUsd".to_owned(), budget.into());
    }
    // A hook's calls report no usage.
    if let Some(file) = environment.pricing_file.as_ref().filter(|_| *door != Door::Hook) {
        settings.insert("table".to_owned(), read_as_json(file)?.into());
        settings.insert("file".to_owned(), file.display().to_string().into());
    }
    Ok(settings)
}
