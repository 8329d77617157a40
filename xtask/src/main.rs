//! Development tasks: `cargo xtask --help`.

mod bench;
mod clients;
mod console;
mod deny;
mod deploy;
mod dist;
mod features;
mod hook_order;
mod interop;
mod languages;
mod layers;
mod models;
mod plugins;
mod postgres;
mod process;
mod toolchain;
mod tools;
mod verifier;

use std::path::PathBuf;

use anyhow::Result;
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
        Task::Deny => deny::check(),
        Task::Features => features::check(),
        Task::Bench { postgres, options } => bench::run(&workspace, postgres, &options),
        Task::Dist => dist::build(&workspace),
        Task::Console => console::test(&iaga(&workspace)?),
        Task::Models => models::test(),
        Task::Verifier => verifier::check(&workspace),
    }
}

/// The debug build that the suites share with `cargo test --workspace`.
fn iaga(workspace: &cargo_metadata::Metadata) -> Result<PathBuf> {
    process::show(process::cargo_test("suite").arg("--no-run"))?;
    Ok(workspace.target_directory.join("debug/iaga").into())
}
