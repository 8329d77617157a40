//! Checks the Helm chart, and its plain manifests.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process::{run, show};
use crate::tools::conda_programs;

const HELM: &str = "kubernetes-helm=4.2.0";

const CHART: &str = "deploy/helm/iaga";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const HEADER: &str = "# Made from deploy/helm by `cargo xtask deploy --update`.\n";

/// Each plain manifest, and the values that give it.
const MANIFESTS: [(&str, &str); 2] = [
    ("deploy/kubernetes/single.yaml", "deploy/helm/iaga/values.yaml"),
    ("deploy/kubernetes/fleet.yaml", "deploy/helm/fleet.yaml"),
];

/// Values that the chart must refuse, and what it must say.
const MISTAKES: [(&str, &str); 3] = [
    ("replicas=2,database.secretName=iaga", "must share a ledger and a key"),
    ("replicas=2,signingKey.secretName=iaga", "must share a ledger and a key"),
    ("database.secret=iaga", "'secret' not allowed"),
];

/// With `update`, it rewrites the plain manifests in place of comparing them.
pub fn check(update: bool) -> Result<()> {
    let helm = conda_programs(HELM)?.join("helm");
    for (path, values) in MANIFESTS {
        show(Command::new(&helm).args(["lint", "--strict", "--quiet", CHART, "--values", values]))?;
        let rendered = run(Command::new(&helm).args(["template", "iaga", CHART, "--values", values]))?;
        ensure!(rendered.contains(&format!("\"iaga:{VERSION}\"")), "{CHART}: appVersion must be {VERSION}");
        let manifest = format!("{HEADER}{rendered}");
        if update {
            fs::write(path, manifest).with_context(|| format!("cannot write {path}"))?;
        } else {
            let is_current = fs::read_to_string(path).is_ok_and(|committed| committed == manifest);
            ensure!(is_current, "{path} differs from the chart: run `cargo xtask deploy --update`");
        }
    }
    for (values, message) in MISTAKES {
        let output = Command::new(&helm).args(["template", "iaga", CHART, "--set", values]).output()?;
        let is_refused = String::from_utf8_lossy(&output.stderr).contains(message);
        ensure!(is_refused, "the chart must refuse {values} with {message:?}");
    }
    Ok(())
}
