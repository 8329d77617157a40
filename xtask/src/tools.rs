//! Installs the programs that the tasks need, once.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use iaga_receipts::digest;

use crate::process::{command_of, is_root, run, show};

/// For downloads, which outlive a checkout.
pub fn cache_folder() -> Result<PathBuf> {
    let default = || Some(std::env::home_dir()?.join(".cache"));
    Ok(std::env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or_else(default)
        .context("no home folder")?
        .join("iaga"))
}

/// From Debian's or Ubuntu's archive.
pub fn install_packages(names: &[&str]) -> Result<()> {
    let apt = || {
        let mut command = Command::new(if is_root() { "env" } else { "sudo" });
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet=2"]);
        command
    };
    run(apt().arg("update"))?;
    run(apt().args(["install", "--no-install-recommends"]).args(names)).map(drop)
}

/// For a program whose package has the same name.
pub fn install_if_missing(program: &str) -> Result<()> {
    if Command::new(program).arg("--version").output().is_err() {
        install_packages(&[program])?;
    }
    Ok(())
}

/// Installs a package of conda-forge's. Returns its folder of programs.
pub fn conda_programs(package: &str) -> Result<PathBuf> {
    let prefix = cache_folder()?.join("tools").join(package.replace('=', "-"));
    let programs = prefix.join("bin");
    if !programs.exists() {
        conda_create(&prefix, &[package])
            .with_context(|| format!("this needs {package} from conda-forge, and so micromamba"))?;
    }
    Ok(programs)
}

pub fn conda_create(prefix: &Path, packages: &[&str]) -> Result<()> {
    show(
        command_of("micromamba create --yes --quiet --channel conda-forge --prefix")
            .arg(prefix)
            .args(packages),
    )
}

/// The caller's `PATH`, with these folders first.
pub fn path_with(folders: impl IntoIterator<Item = PathBuf>) -> Result<OsString> {
    let others = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(folders.into_iter().chain(env::split_paths(&others)))?)
}

/// A virtual environment with the packages of a requirements file. Returns its folder of programs.
pub fn python_tools(requirements: &Path) -> Result<PathBuf> {
    let folder = installed("python", &[requirements], |folder| {
        show(Command::new("python3").args(["-m", "venv"]).arg(folder))?;
        let install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--requirement"];
        show(Command::new(folder.join("bin/python")).args(install).arg(requirements))
    })?;
    Ok(folder.join("bin"))
}

/// Installs what the lock file in `project` lists. Returns the folder that holds `node_modules`.
pub fn node_tools(project: &Path) -> Result<PathBuf> {
    let names = ["package.json", "package-lock.json"];
    installed("node", &names.map(|name| project.join(name)), |folder| {
        for name in names {
            fs::copy(project.join(name), folder.join(name))?;
        }
        show(
            Command::new("npm")
                .args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"])
                .current_dir(folder),
        )
    })
}

/// A folder in the cache for each content of `pins`, filled once.
fn installed(
    kind: &str,
    pins: &[impl AsRef<Path>],
    install: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let read = |pin: &Path| fs::read(pin).with_context(|| format!("cannot read {}", pin.display()));
    let pins = pins.iter().map(|pin| read(pin.as_ref())).collect::<Result<Vec<_>>>()?.concat();
    let cache = cache_folder()?.join("tools");
    let folder = cache.join(format!("{kind}-{}", &digest(pins)[..16]));
    fs::create_dir_all(&cache)?;
    // Checkouts share the cache.
    let lock = File::create(folder.with_extension("lock"))?;
    lock.lock()?;
    let done = folder.join("installed");
    if !done.exists() {
        eprintln!("Installing {kind} tools into {}", folder.display());
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir(&folder)?;
        install(&folder)?;
        File::create(done)?;
    }
    Ok(folder)
}
