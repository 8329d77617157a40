//! The builds that IAGA Sentinel's tutorial and its users' scripts ask for.

use anyhow::Result;

use crate::process::{cargo, show};

const NAMED: &str =
    "cost-control,dictum-wasm,ml,otel-receipts,plugin-attestation,plugin-manifest-signing,postgres";

/// With the whole workspace, which shares most of its dependencies with clippy's run.
pub fn check() -> Result<()> {
    let check = |features: &[&str]| {
        show(
            cargo()
                .args(["clippy", "--locked", "--workspace"])
                .args(features)
                .args(["--", "--deny", "warnings"]),
        )
    };
    check(&["--no-default-features"])?;
    check(&["--features", NAMED])
}
