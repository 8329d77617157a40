//! Lints and tests all that is not Rust, and builds a plugin in each language.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use iaga_workshop::Language;
use serde_json::json;

use crate::process::{cargo_test, command_of, show};
use crate::toolchain::Toolchain;
use crate::tools::{cache_folder, node_tools, path_with, python_tools};

pub fn test() -> Result<()> {
    let tools = Tools::ensure()?;
    tools.lint()?;
    tools.run(Path::new("plugin-sdk/python"), "python -m unittest discover --start-directory tests")?;
    tools.run(Path::new("plugin-sdk/js"), "node --test")?;
    Language::ALL.into_iter().try_for_each(|language| tools.test_example(language))?;
    tools.test_builds()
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
        let mut command = command_of(line);
        command.current_dir(folder).env("PATH", &self.path);
        command.env("CARGO_TARGET_DIR", &self.target).env("PYTHONDONTWRITEBYTECODE", "1");
        command
    }
}

/// Only the tests get `variables`: cargo keeps its compiler and its folder, so that nothing is built again.
fn ignored_tests(executable: &str, variables: &[&str]) -> Command {
    let runner = json!([&["env"], variables].concat());
    let mut cargo = cargo_test(executable);
    cargo.args(["--config", &format!("target.'cfg(all())'.runner = {runner}"), "--", "--ignored"]);
    cargo
}
