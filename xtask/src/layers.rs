//! The dependency rules of `docs/architecture.md`.

use anyhow::{Context, Result, ensure};
use cargo_metadata::{DependencyKind, Metadata};

use crate::process::{cargo, run};

/// A crate may depend only on crates in later rows.
const HOST: &[&[&str]] = &[
    &["iaga", "iaga-floor", "xtask"],
    &["iaga-http", "iaga-mcp"],
    &["iaga-run", "iaga-outbox"],
    &["iaga-hook"],
    &["iaga-gate"],
    &["iaga-kernel", "iaga-builtins"],
    &["iaga-ledger", "iaga-models", "iaga-workshop"],
    &["iaga-config"],
    &["iaga-types"],
    &["iaga-supply-chain", "iaga-sentinel-verify"],
    &["iaga-receipts", "iaga-sentinel-integrations"],
];
/// All of ours that a plugin may link.
const GUEST_LIBRARIES: [&str; 2] = ["iaga-plugin-sdk", "iaga-secret-scan"];

/// What a crate must not pull in, however indirectly.
const BANNED: &[(&str, &[&str])] = &[
    ("iaga-kernel", &["axum", "hyper", "rusqlite", "ureq"]),
    ("iaga-ledger", &["wasmtime"]),
    ("iaga-workshop", &["wasmtime"]),
    ("iaga-sentinel-verify", &["rusqlite", "tokio", "wasmtime"]),
];

pub fn check(workspace: &Metadata) -> Result<()> {
    let row = |name: &str| HOST.iter().position(|row| row.contains(&name));
    for package in &workspace.packages {
        let name = package.name.as_str();
        // It links plugins natively, beside the host's crates. Having no row, it can be nobody's dependency.
        if name == "iaga-fuzz" {
            continue;
        }
        let is_guest = GUEST_LIBRARIES.contains(&name) || package.metadata.get("iaga").is_some();
        let ours =
            package.dependencies.iter().filter(|d| d.path.is_some() && d.kind != DependencyKind::Development);
        for dependency in ours.map(|dependency| dependency.name.as_str()) {
            let allowed = if is_guest {
                GUEST_LIBRARIES.contains(&dependency)
            } else {
                let own = row(name).with_context(|| format!("{name} has no row in xtask/src/layers.rs"))?;
                row(dependency).is_some_and(|other| other > own)
            };
            ensure!(allowed, "{name} must not depend on {dependency}");
        }
    }
    for (name, banned) in BANNED {
        let tree = run(cargo().args(["tree", "--locked", "--edges=normal", "--prefix=none", "-p", name]))?;
        for dependency in tree.lines().filter_map(|line| line.split(' ').next()) {
            ensure!(!banned.contains(&dependency), "{name} must not pull in {dependency}");
        }
    }
    println!("Dependencies point one way.");
    Ok(())
}
