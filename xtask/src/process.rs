//! Starting other programs.

use std::iter;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Runs a command to success, and returns what it printed on stdout.
pub fn run(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output =
        command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start {program}"))?;
    ensure!(output.status.success(), "{program} failed");
    Ok(String::from_utf8(output.stdout)?)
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

/// A program and its arguments, none of which holds a space.
pub fn command_of(line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap_or(line));
    command.args(words);
    command
}

pub fn is_root() -> bool {
    run(Command::new("id").arg("-u")).is_ok_and(|id| id.trim() == "0")
}

/// Without the variables that `cargo run` set for xtask. Some build scripts watch them, so that all
/// above those would be built again.
pub fn cargo() -> Command {
    let mut cargo = Command::new("cargo");
    let is_ours = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_ours)) {
        cargo.env_remove(name);
    }
    cargo
}

/// One test executable, with the whole workspace's features, so that nothing is built again.
pub fn cargo_test(executable: &str) -> Command {
    let mut cargo = cargo();
    cargo.args(["test", "--locked", "--workspace", "--test", executable]);
    cargo
}
