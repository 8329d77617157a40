//! An auditor should be able to build the verifier alone, and send it by mail.

use anyhow::{Result, ensure};
use cargo_metadata::Metadata;

use crate::process::{cargo, run};

const MAX_BYTES: u64 = 1_500_000;

pub fn check(workspace: &Metadata) -> Result<()> {
    let build =
        "build --locked --release -p iaga-sentinel-verify --no-default-features --features verify-only";
    run(cargo().args(build.split(' ')))?;
    let bytes = workspace.target_directory.join("release/iaga-verify").metadata()?.len();
    ensure!(bytes < MAX_BYTES, "iaga-verify has {bytes} bytes, and the limit is {MAX_BYTES}");
    println!("iaga-verify has {bytes} bytes.");
    Ok(())
}
