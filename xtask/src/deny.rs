//! Checks the dependencies' licences and bans.

use std::process::Command;

use anyhow::Result;

use crate::process::show;
use crate::tools::conda_programs;

const CARGO_DENY: &str = "cargo-deny=0.19.0";

/// Not advisories, which would make an unchanged commit fail on a later day.
pub fn check() -> Result<()> {
    let cargo_deny = conda_programs(CARGO_DENY)?.join("cargo-deny");
    show(Command::new(cargo_deny).args(["--locked", "--workspace", "check", "licenses", "bans"]))
}
