use std::env;

use anyhow::{Context as _, Result};
use clap::{Args, Subcommand};
use iaga_gate::{Door, Gate, PluginSet};
use iaga_hook::Agent;
use iaga_hook::install::{self, Settings};

use super::hook::agent_parser;
use crate::context::{Context, Rules};
use crate::exit::{DONE, Outcome, fail};
use crate::output::say;

#[derive(Subcommand)]
pub enum Command {
    /// Add the hook to an agent's settings, and keep all else there
    Install {
        #[command(flatten)]
        place: Place,
        #[command(flatten)]
        rules: Rules,
    },
    /// Take the hook out again
    Uninstall(Place),
    /// Show where the hook is installed
    Status {
        #[arg(value_parser = agent_parser())]
        agents: Vec<Agent>,
    },
    /// Compile the plugins now, so that no call waits for it
    Warm,
}

#[derive(Args)]
pub struct Place {
    /// [default: the agents that you use]
    #[arg(value_parser = agent_parser())]
    agents: Vec<Agent>,
    /// In the settings of the project in this folder, rather than in your own
    #[arg(long)]
    project: bool,
}

pub fn run(command: Command, context: &Context) -> Outcome {
    let or_all = |agents: Vec<Agent>| if agents.is_empty() { Agent::ALL.into() } else { agents };
    match command {
        Command::Install { place, rules } => add(place, rules, context),
        Command::Uninstall(Place { agents, project }) => remove(&settings(or_all(agents), project)?),
        Command::Status { agents } => status(&or_all(agents)),
        Command::Warm => {
            let setup = context.setup(Door::Hook, Rules::default())?;
            setup.check_cache()?;
            PluginSet::load(&setup)?.warm()?;
            DONE
        }
    }
}

fn add(Place { agents, project }: Place, rules: Rules, context: &Context) -> Outcome {
    // A hook that cannot work would refuse every call, so it is tried first.
    let gate = Gate::open(context.setup(Door::Hook, rules)?)?;
    gate.ledger.probe()?;
    gate.setup.check_cache()?;
    gate.judge().plugins.warm()?;
    for file in settings(if agents.is_empty() { install::agents_in_use() } else { agents }, project)? {
        let changed = file.install(&install::command(file.agent, &gate.setup)?)?;
        say!(
            "{}: {} in {}",
            file.agent,
            if changed { "installed" } else { "already installed" },
            file.path.display()
        );
        file.status()?.problems.iter().for_each(|problem| say!("  but {problem}"));
        if changed && file.agent == Agent::Codex {
            say!("  Codex skips a new hook until you trust it in /hooks.");
        }
    }
    if gate.setup.observe {
        say!("Observe mode: nothing is stopped. `iaga report` shows what would have been.");
    }
    DONE
}

fn remove(files: &[Settings]) -> Outcome {
    let mut removed = false;
    for file in files {
        if file.uninstall()? {
            say!("{}: removed from {}", file.agent, file.path.display());
            removed = true;
        }
    }
    if !removed {
        say!("Nothing to remove. `iaga hooks status` shows where the hook is installed.");
    }
    DONE
}

fn status(agents: &[Agent]) -> Outcome {
    let mut is_broken = false;
    for agent in agents {
        let (mut is_installed, mut problems) = (false, Vec::new());
        for file in Settings::all(*agent, &env::current_dir()?) {
            let (path, status) = (file.path.display(), file.status());
            let status = status.map_err(|error| problems.push(error.to_string())).unwrap_or_default();
            for command in &status.commands {
                say!("{agent}: installed in {path}");
                say!("  runs {command}");
                is_installed = true;
            }
            problems.extend(status.problems.iter().map(|problem| format!("{path}: {problem}")));
        }
        if !is_installed {
            say!("{agent}: not installed");
        }
        problems.iter().for_each(|problem| say!("  warning: {problem}"));
        is_broken |= is_installed && !problems.is_empty();
    }
    if is_broken { fail(1, "an installed hook may not run") } else { DONE }
}

fn settings(agents: Vec<Agent>, in_project: bool) -> Result<Vec<Settings>> {
    let project = in_project.then(env::current_dir).transpose()?;
    agents
        .into_iter()
        .map(|agent| Settings::of(agent, project.as_deref()).context("there is no home folder"))
        .collect()
}
