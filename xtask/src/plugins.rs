//! Builds and signs every crate that has a `[package.metadata.iaga]` table.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Metadata, Package as Crate};
use iaga_receipts::Signer;
use iaga_supply_chain::{AppliesTo, Manifest, Package, TrustedKeys, VerifiedPlugin, requested_imports};
use iaga_workshop::{rust, sbom};
use serde::Deserialize;

use crate::toolchain::Toolchain;

const DIST: &str = "builtin-plugins/dist";
const MAX_TOTAL_BYTES: usize = 4_000_000;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Declared {
    #[serde(default)]
    needs: Vec<String>,
    #[serde(default)]
    reusable: bool,
    #[serde(default)]
    policy: bool,
    #[serde(default)]
    applies_to: AppliesTo,
    /// A test fixture: it stays beside its source, and the tests sign it.
    #[serde(default)]
    fixture: bool,
}

pub fn build(workspace: &Metadata, only: &[String], check: bool, key: Option<&Path>) -> Result<()> {
    let plugins = || workspace.packages.iter().filter(|source| source.metadata.get("iaga").is_some());
    if let Some(unknown) = only.iter().find(|name| plugins().all(|source| name_of(source) != *name)) {
        bail!("no plugin is named {unknown}");
    }
    let toolchain = Toolchain::ensure()?;
    let signer = key.map(Signer::load).transpose()?.map_or_else(Signer::generate, Ok)?;
    let mut total_bytes = 0;
    for source in plugins() {
        let declared = Declared::deserialize(&source.metadata["iaga"])
            .with_context(|| source.manifest_path.to_string())?;
        let name = name_of(source);
        if !only.is_empty() && !only.iter().any(|wanted| wanted == name) {
            continue;
        }
        // One package at a time, so that no other crate's features reach it.
        let component = rust::component(
            toolchain.cargo()?,
            &["--quiet", "--locked", "--package", &source.name, "--profile=plugin"],
        )?;
        let size = component.len();

        let changed = if declared.fixture {
            let path = source.manifest_path.with_file_name(format!("{name}.wasm"));
            let changed = fs::read(&path).ok().as_ref() != Some(&component);
            if changed && !check {
                fs::write(path, component)?;
            }
            changed
        } else {
            // A hook compiles only those that judge every action.
            total_bytes +=
                if declared.applies_to.covers_phase("action") && declared.applies_to.is_met(false, false) {
                    size
                } else {
                    0
                };
            let built = Built::new(&toolchain, source, name, declared, component)?;
            let changed = !built.is_published(key.map(|_| &signer));
            if changed && !check {
                built.publish(&signer)?;
            }
            changed
        };
        if changed && check {
            bail!("{name} does not match its source: run `cargo xtask plugins` and commit the result");
        }
        println!("{name:<12} {size:>9} bytes  {}", if changed { "updated" } else { "unchanged" });
    }
    ensure!(
        total_bytes < MAX_TOTAL_BYTES,
        "the built-ins have {total_bytes} bytes, which slows a first start"
    );
    Ok(())
}

fn name_of(source: &Crate) -> &str {
    source.name.trim_start_matches("iaga-")
}

/// A built-in that is not signed yet.
struct Built {
    package: Package,
    manifest: Manifest,
    path: PathBuf,
}

impl Built {
    fn new(
        toolchain: &Toolchain,
        source: &Crate,
        name: &str,
        declared: Declared,
        component: Vec<u8>,
    ) -> Result<Self> {
        let manifest = Manifest {
            name: name.to_owned(),
            version: source.version.to_string(),
            needs: declared.needs,
            imports: requested_imports(&component)?,
            reusable: declared.reusable,
            policy: declared.policy,
            applies_to: declared.applies_to,
            ..Manifest::default()
        };
        let sbom = sbom::render(
            name,
            &manifest.version,
            rust::libraries(toolchain.cargo()?, rust::TARGET, &["--locked", "--package", &source.name])?,
        )?;
        let package = Package { component: component.into(), sbom: Some(sbom.into()), ..Package::default() };
        Ok(Self { package, manifest, path: Path::new(DIST).join(format!("{name}.wasm")) })
    }

    fn key_path(&self) -> PathBuf {
        self.path.with_extension("pub")
    }

    /// Whether `dist/` holds this very plugin, validly signed, and by `signer` if one is given.
    fn is_published(&self, signer: Option<&Signer>) -> bool {
        let (Ok(old), Ok(keys)) = (Package::read(&self.path), TrustedKeys::read(&self.key_path())) else {
            return false;
        };
        let same_files = old.component == self.package.component && old.sbom == self.package.sbom;
        let Ok(old) = VerifiedPlugin::verify(old, &keys.into()) else { return false };
        let old = old.manifest();
        let expected = Manifest {
            plugin_sha256: old.plugin_sha256.clone(),
            sbom_sha256: old.sbom_sha256.clone(),
            created_at: old.created_at.clone(),
            signer_key_id: signer
                .map_or(old.signer_key_id.as_str(), |signer| signer.public().id())
                .to_owned(),
            ..self.manifest.clone()
        };
        same_files && *old == expected
    }

    fn publish(mut self, signer: &Signer) -> Result<()> {
        fs::write(self.key_path(), format!("{}\n", signer.public()))?;
        self.manifest.created_at = format!("{:.0}", jiff::Timestamp::now());
        self.package.sign(self.manifest, signer)?;
        fs::write(&self.path, &self.package.component)?;
        Ok(self.package.write_sidecars(&self.path)?)
    }
}
