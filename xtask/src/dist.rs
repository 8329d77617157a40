//! Makes the release archive for this machine's platform.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::Metadata;
use iaga_receipts::digest;
use iaga_workshop::{rust, sbom};

use crate::hook_order;
use crate::process::{cargo, run};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const BINARIES: [&str; 3] = ["iaga", "iaga-sentinel", "iaga-verify"];
/// Each package, and the binary that its SBOM describes.
const PACKAGES: [(&str, &str); 2] = [("iaga", "iaga"), ("iaga-sentinel-verify", "iaga-verify")];
/// Each shell, and the name under which it looks for completions.
const COMPLETIONS: [(&str, &str); 3] = [("bash", "iaga.bash"), ("zsh", "_iaga"), ("fish", "iaga.fish")];

pub fn build(workspace: &Metadata) -> Result<()> {
    let host = run(Command::new("rustc").args(["--print", "host-tuple"]))?;
    let (host, target) = (host.trim(), workspace.target_directory.as_std_path());
    let (name, staging) = (format!("iaga-{VERSION}-{host}"), tempfile::tempdir()?);
    let folder = staging.path().join(&name);
    fs::create_dir(&folder)?;
    write_binaries(host, target, &folder)?;
    copy(Path::new("LICENSE"), &folder)?;
    write_completions(&folder.join("iaga"), &folder.join("completions"))?;
    write_sboms(host, &folder.join("sbom"))?;
    write_checksums(&folder, &BINARIES, "SHA256SUMS")?;

    let (output, archive) = (target.join("archives"), format!("{name}.tar.gz"));
    fs::create_dir_all(&output)?;
    run(Command::new("tar").arg("-czf").arg(output.join(&archive)).arg("-C").arg(staging.path()).arg(&name))?;
    write_checksums(&output, &[archive.as_str()], &format!("{archive}.sha256"))?;
    println!("{}", output.join(archive).display());
    Ok(())
}

fn write_binaries(host: &str, target: &Path, folder: &Path) -> Result<()> {
    let mut plain = BINARIES.to_vec();
    if host == hook_order::HOST {
        hook_order::build(target, &folder.join("iaga"))?;
        plain.retain(|binary| *binary != "iaga");
    }
    let chosen = plain.iter().map(|binary| format!("--bin={binary}"));
    run(cargo().args(["build", "--locked", "--release"]).args(chosen))?;
    plain.iter().try_for_each(|binary| copy(&target.join("release").join(binary), folder))
}

fn write_completions(iaga: &Path, folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    for (shell, file) in COMPLETIONS {
        fs::write(folder.join(file), run(Command::new(iaga).args(["completions", shell]))?)?;
    }
    Ok(())
}

fn write_sboms(host: &str, folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    for (package, binary) in PACKAGES {
        let libraries = rust::libraries(cargo(), host, &["--locked", "--package", package])?;
        fs::write(folder.join(format!("{binary}.cdx.json")), sbom::render(binary, VERSION, libraries)?)?;
    }
    // The built-in components are inside `iaga` too, with libraries of their own.
    for entry in fs::read_dir("builtin-plugins/dist")? {
        let path = entry?.path();
        if path.to_string_lossy().ends_with(".cdx.json") {
            copy(&path, folder)?;
        }
    }
    Ok(())
}

/// As `sha256sum --check` reads them.
fn write_checksums(folder: &Path, files: &[&str], name: &str) -> Result<()> {
    let mut lines = String::new();
    for file in files {
        lines += &format!("{}  {file}\n", digest(fs::read(folder.join(file))?));
    }
    Ok(fs::write(folder.join(name), lines)?)
}

fn copy(file: &Path, folder: &Path) -> Result<()> {
    let name = file.file_name().context("a file has no name")?;
    fs::copy(file, folder.join(name)).map(drop).with_context(|| format!("cannot copy {}", file.display()))
}
