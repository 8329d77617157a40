//! Builds the product and its floor, and has `tests/tools/bench.py` measure them.

use std::process::Command;

use anyhow::Result;
use cargo_metadata::Metadata;

use crate::postgres::Cluster;
use crate::process::{cargo, show};
use crate::tools::install_if_missing;

/// `options` are the script's.
pub fn run(workspace: &Metadata, with_postgres: bool, options: &[String]) -> Result<()> {
    install_if_missing("wrk")?;
    let packages = ["iaga", "iaga-sentinel-verify", "iaga-floor"].map(|name| format!("--package={name}"));
    show(cargo().args(["build", "--locked", "--release"]).args(packages))?;
    let cluster = with_postgres.then(Cluster::start).transpose()?;
    let postgres = cluster.iter().map(|cluster| format!("--postgres={}/postgres", cluster.url()));
    let iaga = workspace.target_directory.join("release/iaga");
    show(Command::new("python3").arg("tests/tools/bench.py").arg(iaga).args(postgres).args(options))
}
