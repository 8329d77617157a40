//! Packs the clients, installs them outside the checkout, and tests them with real frameworks and servers.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::process::{cargo_test, command_of, show};
use crate::tools::{cache_folder, node_tools, path_with, python_tools};

const PYTHON_SOURCES: &str = "python/src/iaga_sentinel letta/src/iaga_sentinel_letta claude-code";

pub fn test(iaga: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let bench = Bench::make(folder.path(), &iaga.canonicalize()?)?;
    bench.test_python()?;
    bench.test_node()?;
    show(cargo_test("rust_client").args(["--", "--ignored"]).envs(bench.server))
}

/// A copy of `clients/` and its page, in a folder that is also the tests' home.
struct Bench {
    root: PathBuf,
    /// The programs of the environment that has the frameworks.
    python: PathBuf,
    path: OsString,
    /// What a test needs to start a server.
    server: [(&'static str, PathBuf); 2],
}

impl Bench {
    fn make(root: &Path, iaga: &Path) -> Result<Self> {
        let python = python_tools(Path::new("clients/tests/requirements.txt"))?;
        let modules = node_tools(Path::new("clients/tests"))?.join("node_modules");
        let linters = python_tools(Path::new("requirements-dev.txt"))?;
        let path = path_with([python.clone(), linters, modules.join(".bin")])?;

        show(Command::new("cp").args(["-R", "clients", "docs"]).arg(root))?;
        // Node.js looks for a package in each folder above, so ours and the frameworks can lie apart.
        symlink(modules, root.join("node_modules"))?;
        let compiled_plugins = cache_folder()?.join("client-tests");
        let server = [("IAGA_TEST_BINARY", iaga.to_owned()), ("IAGA_SENTINEL_CACHE_DIR", compiled_plugins)];
        Ok(Self { root: root.to_owned(), python, path, server })
    }

    fn test_python(&self) -> Result<()> {
        let mut mypy = self.command(&format!("mypy --strict {PYTHON_SOURCES} --python-executable"));
        show(
            mypy.arg(self.python.join("python")).arg("--cache-dir").arg(cache_folder()?.join("client-mypy")),
        )?;

        let offline = "--quiet --disable-pip-version-check --no-index --no-deps";
        show(&mut self.command(&format!("pip wheel {offline} --no-build-isolation ./python ./letta")))?;
        // Outside the copy too, so that a test can tell the wheel from its source.
        let site = tempfile::tempdir()?;
        let mut install = self.command(&format!("pip install {offline} --root-user-action ignore --target"));
        show(install.arg(site.path()).args(self.files(".", ".whl")?))?;
        show(self.command("pytest --quiet --tb=short tests/python").env("PYTHONPATH", site.path()))
    }

    fn test_node(&self) -> Result<()> {
        // The second compiles against the first, as installed.
        for package in ["typescript", "voltagent"] {
            show(&mut self.command(&format!("npm pack --offline --loglevel warn ./{package}")))?;
            let install =
                "npm install --offline --no-audit --no-fund --no-save --legacy-peer-deps --prefix .";
            show(self.command(install).args(self.files(".", ".tgz")?))?;
        }
        // A VoltAgent agent leaves a timer running.
        let mut node = self.command("node --test --test-force-exit --test-reporter spec");
        show(node.args(self.files("tests/node", ".test.js")?))
    }

    fn files(&self, folder: &str, ending: &str) -> Result<Vec<PathBuf>> {
        let entries = fs::read_dir(self.root.join("clients").join(folder))?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| path.to_string_lossy().ends_with(ending));
        Ok(paths)
    }

    /// Without the caller's variables, which could name a real server, key or tracing service.
    fn command(&self, line: &str) -> Command {
        let mut command = command_of(line);
        command.current_dir(self.root.join("clients")).env_clear();
        command.env("PATH", &self.path).env("HOME", &self.root).envs(self.server.clone());
        command.env("npm_config_update_notifier", "false");
        command
    }
}
