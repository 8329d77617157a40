//! Lints and tests all that is not Rust, and builds a plugin in each language.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, iter};

use anyhow::{Context, Result, ensure};
use iaga_receipts::digest;
use iaga_workshop::Language;
use serde_json::json;

use crate::cache_folder;
use crate::toolchain::Toolchain;

pub fn test() -> Result<()> {
    let tools = Tools::ensure()?;
    tools.lint()?;
    tools.run(Path::new("plugin-sdk/python"), "python -m unittest discover --start-directory tests")?;
    tools.run(Path::new("plugin-sdk/js"), "node --test")?;
    Language::ALL.into_iter().try_for_each(|language| tools.test_example(language))?;
    tools.test_builds()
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

struct Tools {
    node: PathBuf,
    /// With the Python and Node.js tools, and Rust for WebAssembly.
    path: OsString,
    /// For the plugins that tests make. It outlives them, so that their dependencies compile once.
    target: PathBuf,
}

impl Tools {
    fn ensure() -> Result<Self> {
        let node = node_tools(Path::new("."))?;
        let cargo = PathBuf::from(Toolchain::ensure()?.cargo()?.get_program());
        let own = [
            python_tools(Path::new("requirements-dev.txt"))?,
            node.join("node_modules/.bin"),
            cargo.parent().context("cargo has no folder")?.to_owned(),
        ];
        let path = path_with(own)?;
        Ok(Self { node, path, target: cache_folder()?.join("plugin-target") })
    }

    fn lint(&self) -> Result<()> {
        let root = Path::new(".");
        for line in ["ruff check --no-cache", "ruff format --check --no-cache", "tsc --project ."] {
            self.run(root, line)?;
        }
        show(self.command(root, "mypy --cache-dir").arg(cache_folder()?.join("mypy")))?;
        // Its imports are looked for beside it.
        let config = self.node.join("eslint.config.mjs");
        fs::copy("eslint.config.js", &config)?;
        show(self.command(root, "eslint --max-warnings 0 --config").arg(config))
    }

    /// As an author gets it, since an example runs only with its copy of the SDK.
    fn test_example(&self, language: Language) -> Result<()> {
        let folder = tempfile::tempdir()?;
        iaga_workshop::create(folder.path(), "example", language)?;
        let lines: &[&str] = match language {
            Language::Rust => {
                &["cargo fmt --check", "cargo clippy --all-targets -- --deny warnings", "cargo test"]
            }
            Language::Python => &["python -m unittest"],
            Language::Js => &["node --test"],
        };
        lines.iter().try_for_each(|line| self.run(folder.path(), line))
    }

    fn test_builds(&self) -> Result<()> {
        let target = format!("CARGO_TARGET_DIR={}", self.target.display());
        let path = format!("PATH={}", self.path.display());
        // One at a time, since compiling a component takes every core.
        show(ignored_tests("workshop", &[&target, &path]).arg("--test-threads=1"))?;
        let mut journeys = ignored_tests("suite", &[&target]);
        // They have a home of their own, and would download every crate again.
        let cargo_home = env::var_os("CARGO_HOME").or_else(|| Some(env::home_dir()?.join(".cargo").into()));
        journeys.env("CARGO_HOME", cargo_home.context("no home folder")?);
        show(journeys.arg("journey::").env("IAGA_TEST_TOOLS_PATH", &self.path))
    }

    fn run(&self, folder: &Path, line: &str) -> Result<()> {
        show(&mut self.command(folder, line))
    }

    fn command(&self, folder: &Path, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = Command::new(words.next().unwrap_or(line));
        command.args(words).current_dir(folder).env("PATH", &self.path);
        command.env("CARGO_TARGET_DIR", &self.target).env("PYTHONDONTWRITEBYTECODE", "1");
        command
    }
}

/// Only the tests get `variables`: cargo keeps its compiler and its folder, so that nothing is built again.
fn ignored_tests(executable: &str, variables: &[&str]) -> Command {
    let runner = json!([&["env"], variables].concat());
    let mut cargo = crate::cargo_test(executable);
    cargo.args(["--config", &format!("target.'cfg(all())'.runner = {runner}"), "--", "--ignored"]);
    cargo
}

/// Runs a command to success, with its output on ours.
pub fn show(command: &mut Command) -> Result<()> {
    let words = iter::once(command.get_program()).chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    eprintln!("$ {line}");
    let status = command.status().with_context(|| format!("cannot start {line}"))?;
    ensure!(status.success(), "{line} failed");
    Ok(())
}
