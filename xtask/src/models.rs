//! The tests that need a real model.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use iaga_receipts::digest;

use crate::process::{cargo_test, run, show};
use crate::tools::cache_folder;

const MODEL: &str = "Xenova/all-MiniLM-L6-v2";
const FILES: [(&str, &str); 2] = [
    ("onnx/model.onnx", "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"),
    ("tokenizer.json", "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
];

pub fn test() -> Result<()> {
    let folder = cache_folder()?.join("models").join(MODEL);
    FILES.iter().try_for_each(|(name, sha256)| download(name, sha256, &folder))?;
    show(cargo_test("suite").args(["--", "--ignored", "models::"]).env("IAGA_TEST_MODEL", folder))
}

fn download(name: &str, sha256: &str, folder: &Path) -> Result<()> {
    let file = folder.join(name);
    let is_there = || fs::read(&file).is_ok_and(|bytes| digest(bytes) == sha256);
    if !is_there() {
        let url = format!("https://huggingface.co/{MODEL}/resolve/main/{name}");
        eprintln!("Downloading {url}");
        run(Command::new("curl").args(["-fsSL", "--retry", "3", "--create-dirs", &url, "-o"]).arg(&file))?;
        ensure!(is_there(), "{url} does not have the SHA-256 {sha256}");
    }
    Ok(())
}
