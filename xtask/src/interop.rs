//! Tests the binary with the official MCP, Standard Webhooks and OpenAPI tools.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::process::show;
use crate::tools::{cache_folder, node_tools, path_with, python_tools};

pub fn test(iaga: &Path) -> Result<()> {
    let tests = Path::new("tests/interop").canonicalize()?;
    let own = [python_tools(&tests.join("requirements.txt"))?, node_tools(&tests)?.join("node_modules/.bin")];
    let path = path_with(own)?;
    let home = tempfile::tempdir()?;

    let mut pytest = Command::new("pytest");
    pytest.args(["--quiet", "--tb=short", "-p", "no:cacheprovider"]).arg(tests).current_dir(&home);
    // Without the caller's variables, which could name a real ledger, server or proxy.
    pytest.env_clear().env("PATH", path).env("HOME", home.path());
    pytest.env("IAGA_TEST_BINARY", iaga.canonicalize()?);
    show(pytest.env("IAGA_SENTINEL_CACHE_DIR", cache_folder()?.join("client-tests")))
}
