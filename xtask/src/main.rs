//! Development tasks: `cargo xtask --help`.

mod bench;
mod clients;
mod console;
mod deploy;
mod dist;
mod features;
mod interop;
mod languages;
mod layers;
mod models;
mod plugins;
mod postgres;
mod toolchain;
mod verifier;

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::MetadataCommand;
use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Build the built-in components, and sign those that changed
    Plugins {
        /// Only these
        names: Vec<String>,
        /// Change nothing, and fail unless the committed files match the source
        #[arg(long)]
        check: bool,
        /// Sign with this key, in place of a one-time key
        #[arg(long, value_name = "FILE")]
        key: Option<PathBuf>,
    },
    /// Check that dependencies between crates point one way
    Layers,
    /// Lint Python and JavaScript, and build, sign and install a plugin in each language
    Languages,
    /// Run the black-box suite on a throwaway PostgreSQL
    Postgres,
    /// Pack the clients, and test them with real frameworks
    Clients,
    /// Test with the official MCP, webhook and OpenAPI tools
    Interop,
    /// Lint the Helm chart, and check that the plain manifests are rendered from it
    Deploy {
        /// Render them again
        #[arg(long)]
        update: bool,
    },
    /// Check the dependencies' licences and bans
    Deny,
    /// Check that the slim build and the tutorial's features compile
    Features,
    /// Measure the release build beside its floor
    Bench {
        /// On a throwaway PostgreSQL too
        #[arg(long)]
        postgres: bool,
        /// For tests/tools/bench.py
        #[arg(last = true)]
        options: Vec<String>,
    },
    /// Build the release archive
    Dist,
    /// Check that the console is built from its source, and test it in Chromium
    Console,
    /// Download a real embedding model, and run the tests that need it
    Models,
    /// Build iaga-verify on its own, and check its size
    Verifier,
}

fn main() -> Result<()> {
    let task = Task::parse();
    let workspace = MetadataCommand::new().no_deps().exec()?;
    std::env::set_current_dir(&workspace.workspace_root)?;
    match task {
        Task::Plugins { names, check, key } => plugins::build(&workspace, &names, check, key.as_deref()),
        Task::Layers => layers::check(&workspace),
        Task::Languages => languages::test(),
        Task::Postgres => postgres::test(),
        Task::Clients => clients::test(&iaga(&workspace)?),
        Task::Interop => interop::test(&iaga(&workspace)?),
        Task::Deploy { update } => deploy::check(update),
        Task::Deny => deploy::deny(),
        Task::Features => features::check(),
        Task::Bench { postgres, options } => bench::run(&workspace, postgres, &options),
        Task::Dist => dist::build(&workspace),
        Task::Console => console::test(&iaga(&workspace)?),
        Task::Models => models::test(),
        Task::Verifier => verifier::check(&workspace),
    }
}

/// Runs a command to success, and returns what it printed on stdout.
fn run(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output =
        command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start {program}"))?;
    ensure!(output.status.success(), "{program} failed");
    Ok(String::from_utf8(output.stdout)?)
}

/// For downloads, which outlive a checkout.
fn cache_folder() -> Result<PathBuf> {
    let default = || Some(std::env::home_dir()?.join(".cache"));
    Ok(std::env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or_else(default)
        .context("no home folder")?
        .join("iaga"))
}

fn is_root() -> bool {
    run(Command::new("id").arg("-u")).is_ok_and(|id| id.trim() == "0")
}

/// From Debian's or Ubuntu's archive.
fn install_packages(names: &[&str]) -> Result<()> {
    let apt = || {
        let mut command = Command::new(if is_root() { "env" } else { "sudo" });
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet=2"]);
        command
    };
    run(apt().arg("update"))?;
    run(apt().args(["install", "--no-install-recommends"]).args(names)).map(drop)
}

/// Without the variables that `cargo run` set for xtask. Some build scripts watch them, so that all
/// above those would be built again.
fn cargo() -> Command {
    let mut cargo = Command::new("cargo");
    let is_ours = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_ours)) {
        cargo.env_remove(name);
    }
    cargo
}

/// One test executable, with the whole workspace's features, so that nothing is built again.
fn cargo_test(executable: &str) -> Command {
    let mut cargo = cargo();
    cargo.args(["test", "--locked", "--workspace", "--test", executable]);
    cargo
}

/// The debug build that the suites share with `cargo test --workspace`.
fn iaga(workspace: &cargo_metadata::Metadata) -> Result<PathBuf> {
    languages::show(cargo_test("suite").arg("--no-run"))?;
    Ok(workspace.target_directory.join("debug/iaga").into())
}
