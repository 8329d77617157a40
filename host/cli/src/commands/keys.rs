use clap::Args;
use iaga_gate::keys::{self, KeyRequest, NewKey};
use iaga_types::Scope;

use crate::context::Context;
use crate::exit::{DONE, Outcome};
use crate::output::say;

#[derive(Args)]
pub struct Arguments {
    /// What the key is for
    #[arg(short, long, default_value = "cli-generated")]
    label: String,
    /// admin may do everything; agent may only ask for verdicts [default: admin]
    #[arg(long)]
    scope: Option<Scope>,
    /// Bind an agent key to this one agent
    #[arg(long, value_name = "ID")]
    agent_id: Option<String>,
}

pub fn generate(Arguments { label, scope, agent_id }: Arguments, context: &Context) -> Outcome {
    let NewKey { secret, key } = keys::create(&context.ledger()?, KeyRequest { label, scope, agent_id })?;
    say!("API Key created:");
    say!("  ID:    {}", key.id);
    say!("  Key:   {secret}");
    say!("  Label: {}", key.label);
    say!("  Scope: {}", key.scope);
    key.agent_id.inspect(|agent| say!("  Agent: {agent}"));
    DONE
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Replace the key that signs receipts. Whoever pinned the old one can follow
    Rotate {
        /// Hand over to the key in this file, made if it is missing, and leave it to you to put in place
        #[arg(long, value_name = "FILE")]
        to: Option<std::path::PathBuf>,
    },
}

pub fn run(Command::Rotate { to }: &Command, context: &Context) -> Outcome {
    let key = iaga_gate::rotation::rotate(&context.plain()?, to.as_deref())?;
    say!("ROTATED  signer={}  public_key={key}", key.id());
    if to.is_some() {
        say!("Now make that file every server's signing key, and reload or restart them.");
    }
    DONE
}

pub fn show_public(context: &Context) -> Outcome {
    let setup = context.plain()?;
    let has_key = setup.environment.signer_key.exists();
    let signer = if has_key { setup.signer()? } else { super::evidence::open(context)?.1 };
    say!("{}", signer.public());
    DONE
}
