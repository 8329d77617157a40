//! `validate`, `import` and `export`.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use clap::Args;
use iaga_config::{Config, ConfigFile};
use iaga_gate::{PluginSet, Setup, store};
use iaga_types::{Profile, Workspace};

use crate::context::Context;
use crate::exit::{DONE, Outcome};
use crate::output::{self, say};

#[derive(Args)]
pub struct File {
    /// YAML, or JSON if its name ends in .json
    file: PathBuf,
}

#[derive(Args)]
pub struct Output {
    /// Write to this file rather than to stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn validate(file: &File, context: &Context) -> Outcome {
    let Config { profiles, workspaces, .. } = checked(file, context)?;
    say!("Config is valid!");
    say!("  {} agent profiles", profiles.len());
    say!("  {} workspace policies", workspaces.len());
    say!("  {} tool policies", workspaces.iter().flat_map(|workspace| &workspace.tools).flatten().count());
    for (agent, id) in missing_workspaces(&profiles, &workspaces) {
        output::note(&format!("note: {agent} is blocked unless its workspace {id} is defined elsewhere"));
    }
    DONE
}

pub fn import(file: &File, context: &Context) -> Outcome {
    let (config, ledger) = (checked(file, context)?, context.ledger()?);
    store::import(&ledger, &config)?;
    let (profiles, workspaces) = (config.profiles.len(), config.workspaces.len());
    say!("Imported {} items ({profiles} profiles, {workspaces} workspaces)", profiles + workspaces);
    if config.sets_up_plugins() {
        output::note(
            "note: plugins, policy and models are not stored. Name this file with --config to use them",
        );
    }
    for (agent, id) in missing_workspaces(&config.profiles, &ledger.rules()?.workspaces) {
        output::note(&format!("warning: {agent} is blocked until its workspace {id} is defined"));
    }
    DONE
}

pub fn export(Output { output }: &Output, context: &Context) -> Outcome {
    let yaml = store::export(&context.ledger()?)?.to_yaml()?;
    let Some(file) = output else {
        output::verbatim(&yaml)?;
        return DONE;
    };
    std::fs::write(file, yaml).with_context(|| format!("cannot write {}", file.display()))?;
    say!("Exported to {}", file.display());
    DONE
}

/// Plugins check their own parts of it, so they are loaded only if it has such parts.
fn checked(File { file }: &File, context: &Context) -> Result<Config> {
    let config = ConfigFile::read(file)?.config;
    let has_rules = config.workspaces.iter().any(|workspace| !workspace.rules.is_empty());
    if config.sets_up_plugins() || has_rules || config.profiles.iter().any(|profile| profile.guard.is_some())
    {
        PluginSet::load(&Setup { config: Some(file.clone()), ..context.plain()? })?;
    }
    Ok(config)
}

/// Each agent whose workspace is not among `known`, with that workspace's id.
fn missing_workspaces<'a>(profiles: &'a [Profile], known: &[Workspace]) -> Vec<(&'a String, &'a String)> {
    let named = profiles.iter().filter_map(|one| Some((&one.agent_id, one.workspace_id.as_ref()?)));
    named.filter(|(_, id)| known.iter().all(|workspace| workspace.workspace_id != **id)).collect()
}
