//! The pinned compiler for components. Another version would give other bytes.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use iaga_workshop::rust::TARGET;

use crate::process::run;
use crate::tools::{cache_folder, conda_create};

const VERSION: &str = "1.96.0";

pub struct Toolchain {
    sysroot: PathBuf,
}

impl Toolchain {
    /// Finds it, or installs it with rustup, or else with micromamba.
    pub fn ensure() -> Result<Self> {
        let sysroot = cache_folder()?.join(format!("toolchain-{VERSION}"));
        if sysroot.join("lib/rustlib").join(TARGET).exists() {
            return Ok(Self { sysroot });
        }
        if let Ok(toolchain) = Self::from_rustup() {
            return Ok(toolchain);
        }
        eprintln!("Installing Rust {VERSION} for {TARGET} with micromamba");
        conda_create(&sysroot, &[&format!("rust={VERSION}"), &format!("rust-std-{TARGET}={VERSION}")])
            .with_context(|| {
                format!("building plugins needs Rust {VERSION} for {TARGET}, from rustup or micromamba")
            })?;
        Ok(Self { sysroot })
    }

    fn from_rustup() -> Result<Self> {
        let install =
            ["toolchain", "install", VERSION, "--profile", "minimal", "--no-self-update", "--target", TARGET];
        // Without its own clippy, cargo takes another version's, which cannot read what this one compiles.
        run(Command::new("rustup").args(install).args(["--component", "clippy,rustfmt"]))?;
        let sysroot = run(Command::new("rustup").args(["run", VERSION, "rustc", "--print", "sysroot"]))?;
        Ok(Self { sysroot: sysroot.trim().into() })
    }

    /// Cargo, set up so that no path of this machine reaches the output.
    pub fn cargo(&self) -> Result<Command> {
        let home = env::home_dir().context("no home folder")?;
        let cargo_home = env::var_os("CARGO_HOME").map_or_else(|| home.join(".cargo"), PathBuf::from);
        // Each registry or mirror has a folder of its own name.
        let mut flags = Vec::new();
        for registry in cargo_home.join("registry/src").read_dir()? {
            flags.push(format!("--remap-path-prefix={}=/registry", registry?.path().display()));
        }
        flags.sort();
        let mut cargo = Command::new(self.sysroot.join("bin/cargo"));
        cargo.env("RUSTC", self.sysroot.join("bin/rustc")).env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        Ok(cargo)
    }
}
