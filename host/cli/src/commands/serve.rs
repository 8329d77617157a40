use anyhow::Context as _;
use clap::Args;
use iaga_config::ServerSettings;
use iaga_gate::keys::{self, KeyRequest};
use iaga_gate::{Door, Gate, GateError, store};
use iaga_http::Server;

use crate::context::{Context, Rules};
use crate::exit::{Code, DONE, Failure, Outcome};
use crate::output::{self, say};

const BAD_SETTINGS: u8 = 2;

#[derive(Args, Default)]
pub struct Arguments {
    /// [default: PORT, else 4010]
    #[arg(short, long)]
    port: Option<u16>,
    /// Store the demo agents and workspaces
    #[arg(long)]
    seed_demo: bool,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let settings = ServerSettings::read(arguments.port).code(BAD_SETTINGS)?;
    let setup = context.setup(Door::Server, arguments.rules).code(BAD_SETTINGS)?;
    let gate = crate::memory::sparingly(|| Gate::open(setup)).map_err(|error| {
        let is_database = matches!(error, GateError::Ledger(_) | GateError::Environment(_));
        Failure::from(error).with_code(if is_database { 1 } else { BAD_SETTINGS })
    })?;
    gate.ledger.probe().context("the ledger takes no writes")?;
    let address = format!("{}:{}", settings.host, settings.port);
    let server = Server::bind(settings.clone()).with_context(|| format!("cannot listen on {address}"))?;
    store_configs(&gate)?;
    if arguments.seed_demo {
        store::seed_demo(&gate.ledger)?;
    }
    provide_access(&gate, &settings)?;
    tracing::info!("receipts are signed by the public key {}", gate.signer().public());
    server.run(gate, |address| tracing::info!("IAGA Sentinel listening on {address}"))?;
    DONE
}

fn store_configs(gate: &Gate) -> anyhow::Result<()> {
    for file in &gate.judge().plugins.configs {
        let path = file.path.display();
        if Some(&file.path) == gate.setup.config.as_ref() {
            store::import(&gate.ledger, &file.config)?;
            tracing::info!("stored the profiles and workspaces of {path}");
        } else if !file.config.profiles.is_empty() {
            tracing::warn!("the profiles in {path} hold for hooks alone: use `iaga import` to store them");
        }
    }
    Ok(())
}

/// A first key is printed only to a person, since a log would keep it.
fn provide_access(gate: &Gate, settings: &ServerSettings) -> anyhow::Result<()> {
    if let Some(secret) = &settings.bootstrap_key {
        keys::bootstrap(&gate.ledger, secret)?;
    }
    let has_keys = gate.catch_up()?.rulebook.has_keys();
    match (has_keys, settings.open_mode) {
        (true, false) => {}
        (true, true) => tracing::warn!("open mode is off, because an API key exists"),
        (false, true) => {
            tracing::warn!("open mode: every caller is an admin until the first API key is made")
        }
        (false, false) if output::is_at_terminal() => {
            let key = keys::create(
                &gate.ledger,
                KeyRequest { label: "first".to_owned(), scope: None, agent_id: None },
            )?;
            say!("Your first admin key, shown only now: {}", key.secret);
        }
        (false, false) => tracing::warn!(
            "there is no API key yet, so every request is refused: run `iaga gen-key`, or set IAGA_SENTINEL_BOOTSTRAP_API_KEY"
        ),
    }
    Ok(())
}
