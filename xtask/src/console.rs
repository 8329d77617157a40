//! Lints the console, checks that its committed page is current, and tests it in a browser.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::process::show;
use crate::tools::{cache_folder, install_packages, node_tools};

const CONSOLE: &str = "console";
const CHROMIUM: &str = "/usr/bin/chromium";
/// What a developer's own runs leave in the folder, and what the build must make again.
const NOT_SOURCE: [&str; 3] = ["node_modules", "test-results", "dist"];

pub fn test(iaga: &Path) -> Result<()> {
    let iaga = iaga.canonicalize().with_context(|| format!("cannot find {}", iaga.display()))?;
    let folder = tempfile::tempdir()?;
    let copy = folder.path();
    copy_source(copy)?;
    symlink(node_tools(Path::new(CONSOLE))?.join("node_modules"), copy.join("node_modules"))?;

    show(&mut npm(copy, "lint"))?;
    show(&mut npm(copy, "build"))?;
    for name in ["dist/index.html", "dist/csp.txt"] {
        let committed = Path::new(CONSOLE).join(name);
        ensure!(
            fs::read(&committed)? == fs::read(copy.join(name))?,
            "{} does not match its source: run `npm ci && npm run build` in {CONSOLE}/",
            committed.display()
        );
    }

    ensure_chromium()?;
    let compiled_plugins = cache_folder()?.join("console-tests");
    show(npm(copy, "test").env("IAGA_TEST_BINARY", iaga).env("IAGA_SENTINEL_CACHE_DIR", compiled_plugins))
}

fn copy_source(to: &Path) -> Result<()> {
    let mut paths = fs::read_dir(CONSOLE)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| !NOT_SOURCE.iter().any(|name| path.ends_with(name)));
    show(Command::new("cp").arg("-R").args(paths).arg(to))
}

fn ensure_chromium() -> Result<()> {
    if env::var_os("IAGA_TEST_CHROMIUM").is_some() || Path::new(CHROMIUM).exists() {
        return Ok(());
    }
    install_packages(&["chromium", "fonts-dejavu-core"])
        .context("the console's tests need Chromium: install it, or name it in IAGA_TEST_CHROMIUM")
}

fn npm(folder: &Path, script: &str) -> Command {
    let mut npm = Command::new("npm");
    npm.args(["run", script]).current_dir(folder).env("npm_config_update_notifier", "false");
    npm
}
