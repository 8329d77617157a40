//! From arguments and the environment to a gate's set-up.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use iaga_config::{ConfigFile, Environment};
use iaga_gate::{Door, Setup};
use iaga_ledger::Ledger;

use crate::output;

pub struct Context {
    database_url: Option<String>,
}

// The options of every command that judges. clap would take a doc comment for each one's summary.
#[derive(Args, Default)]
pub struct Rules {
    /// A config file, read after config.yaml in the data folder
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// A Dictum policy, which can only tighten verdicts
    #[arg(long, visible_alias = "apl", value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Record what would be stopped, and let it run
    #[arg(long)]
    observe: bool,
}

impl Context {
    pub fn new(database_url: Option<String>) -> Self {
        Self { database_url }
    }

    pub fn setup(&self, door: Door, Rules { config, policy, observe }: Rules) -> Result<Setup> {
        let config =
            config.or_else(|| (door != Door::Hook).then(ConfigFile::find_in_working_directory).flatten());
        Ok(Setup {
            environment: Environment::read(self.database_url.clone())?,
            door,
            config,
            policy,
            observe,
            progress: output::compiling,
        })
    }

    /// For a command that judges nothing.
    pub fn plain(&self) -> Result<Setup> {
        self.setup(Door::Command, Rules::default())
    }

    pub fn ledger(&self) -> Result<Ledger> {
        Ok(self.plain()?.open_ledger()?)
    }
}

/// Who runs this command, for a receipt.
pub fn person() -> String {
    iaga_config::variable("USER").or_else(|| whoami::username().ok()).unwrap_or_else(|| "unknown".to_owned())
}
