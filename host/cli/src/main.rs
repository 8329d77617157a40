//! `iaga`: arguments and output, nothing else.

mod commands;
mod context;
mod exit;
mod memory;
mod output;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use commands::{
    audit, check, config, cost, doctor, evidence, hook, hooks, inspect, keys, lift, mcp, plugins, policy,
    reasoning, replay, report, reviews, run, serve, upkeep,
};
use context::Context;
use exit::Outcome;

/// A guard for AI agents. It judges each action before it runs, and signs a receipt that anyone can
/// verify offline.
#[derive(Parser)]
#[command(name = "iaga", version, after_help = "With no command, it serves.")]
struct Arguments {
    /// The ledger, as sqlite:PATH or postgres://... [default: DATABASE_URL, else ledger.db in the data folder]
    #[arg(long, global = true, value_name = "URL")]
    db: Option<String>,
    #[command(subcommand)]
    command: Option<Command>,
}

// Deferred, so that a hook builds no other command's arguments.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Install the hook in a coding agent, remove it, or show where it is
    #[command(subcommand)]
    Hooks(hooks::Command),
    /// Judge one tool call from stdin. Coding agents run this
    Hook(hook::Arguments),
    /// Show what a shell command would do and how it would be judged. Runs and stores nothing
    Check(check::Arguments),
    /// Sum up what the guard stopped, or would have stopped in past transcripts
    Report(report::Arguments),
    /// Lift one rule for a while
    Override(lift::Arguments),
    /// Run the HTTP API
    Serve(serve::Arguments),
    /// Judge a request from a JSON file, and store its receipt
    Inspect(inspect::Arguments),
    /// Judge each tool call of an MCP server
    Proxy(mcp::Proxy),
    /// Offer the guard's own tools over MCP
    McpServer(mcp::Server),
    /// Judge the launch of a program, and start it with a scrubbed environment
    Run(run::Arguments),
    /// Show what `run` can enforce
    #[command(subcommand)]
    Kernel(run::Kernel),
    /// List, approve and reject the actions that wait for a person
    #[command(subcommand)]
    Reviews(reviews::Command),
    /// Make an API key
    GenKey(keys::Arguments),
    /// Print the public key that verifies this ledger's receipts
    PublicKey,
    /// Rotate the key that signs receipts
    #[command(subcommand)]
    Keys(keys::Command),
    /// Seal the log, and print a signed checkpoint to keep elsewhere
    Checkpoint(evidence::Checkpoint),
    /// Write the log, or a period of it, to a file for iaga-verify
    Evidence(evidence::Evidence),
    /// List runs, or show, verify, export or judge again the receipts of one
    Replay(replay::Arguments),
    /// Show the newest verdicts, or verify the whole ledger
    Audit(audit::Arguments),
    /// Show what the reported model usage cost
    Cost(cost::Arguments),
    /// Check a config file
    Validate(config::File),
    /// Store a config file's profiles and workspaces in the ledger
    Import(config::File),
    /// Print the ledger's profiles and workspaces as YAML
    Export(config::Output),
    /// Create the ledger, bring it to this version's format, or copy it to another database
    Migrate(upkeep::Migrate),
    /// Copy the live ledger to a file
    Backup(upkeep::Backup),
    /// Forget old captures and summaries. Every proof stays valid
    Prune(upkeep::Prune),
    /// Check the key, database, models, plugins and hooks, and say how to fix each
    Doctor(context::Rules),
    /// Print a shell's completions
    Completions { shell: clap_complete::Shell },
    /// Write, verify, install and list plugins
    #[command(subcommand)]
    Plugins(plugins::Command),
    /// Check, try and compile Dictum policies
    #[command(subcommand)]
    Policy(policy::Command),
    /// Show and try the models that give hints to policies
    #[command(subcommand)]
    Reasoning(reasoning::Command),
}

fn main() -> ExitCode {
    let Arguments { db, command } = Arguments::parse();
    let command = command.unwrap_or(Command::Serve(serve::Arguments::default()));
    if !matches!(command, Command::Hook(_)) {
        output::start_logging(matches!(command, Command::Serve(_)));
    }
    exit::conclude(dispatch(command, &Context::new(db)))
}

fn dispatch(command: Command, context: &Context) -> Outcome {
    match command {
        Command::Hooks(command) => hooks::run(command, context),
        Command::Hook(arguments) => hook::run(arguments, context),
        Command::Check(arguments) => check::run(arguments, context),
        Command::Report(arguments) => report::run(arguments, context),
        Command::Override(arguments) => lift::run(arguments, context),
        Command::Serve(arguments) => serve::run(arguments, context),
        Command::Inspect(arguments) => inspect::run(arguments, context),
        Command::GenKey(arguments) => keys::generate(arguments, context),
        Command::PublicKey => keys::show_public(context),
        Command::Replay(arguments) => replay::run(&arguments, context),
        Command::Audit(arguments) => audit::run(&arguments, context),
        Command::Cost(arguments) => cost::run(&arguments, context),
        Command::Validate(file) => config::validate(&file, context),
        Command::Import(file) => config::import(&file, context),
        Command::Export(output) => config::export(&output, context),
        Command::Migrate(arguments) => upkeep::migrate(&arguments, context),
        Command::Backup(arguments) => upkeep::backup(arguments, context),
        Command::Prune(arguments) => upkeep::prune(&arguments, context),
        Command::Doctor(rules) => doctor::run(rules, context),
        Command::Proxy(arguments) => mcp::proxy(arguments, context),
        Command::McpServer(arguments) => mcp::serve(arguments, context),
        Command::Run(arguments) => run::run(arguments, context),
        Command::Kernel(command) => run::status(command),
        Command::Reviews(command) => reviews::run(command, context),
        Command::Keys(command) => keys::run(&command, context),
        Command::Checkpoint(arguments) => evidence::checkpoint(&arguments, context),
        Command::Evidence(arguments) => evidence::evidence(&arguments, context),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "iaga", &mut script);
            output::verbatim(&String::from_utf8(script)?)?;
            exit::DONE
        }
        Command::Plugins(command) => plugins::run(command, context),
        Command::Policy(command) => policy::run(command, context),
        Command::Reasoning(command) => reasoning::run(command, context),
    }
}
