//! `iaga-verify`: checks an exported run or a whole log with no server, database or network.

mod log;
mod run;

use std::error::Error;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::ExitCode;

use iaga_receipts::{Checkpoint, PublicKey};
use lexopt::prelude::*;

const USAGE: &str = "usage: iaga-verify <file> [--key|-k <hex>]... [--checkpoint <earlier>]

Checks a file made by `iaga replay RUN --export FILE` or by `iaga evidence --output FILE`.
--key pins the signer's public key. Get it from the operator, not from the file.
--checkpoint names an earlier output of `iaga checkpoint`, which the evidence must extend.

Exit: 0 valid, 1 broken or an empty run, 2 usage, 3 unreadable file or bad key";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Arguments {
    file: PathBuf,
    keys: Vec<String>,
    checkpoint: Option<PathBuf>,
}

fn main() -> ExitCode {
    match parse_arguments() {
        Ok(Some(arguments)) => verify(&arguments).unwrap_or_else(|error| {
            eprintln!("iaga-verify: {error}");
            ExitCode::from(3)
        }),
        Ok(None) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("iaga-verify: {error}\n{USAGE}");
            ExitCode::from(2)
        }
    }
}

/// `None` once the help or the version has been printed.
fn parse_arguments() -> std::result::Result<Option<Arguments>, lexopt::Error> {
    let (mut file, mut keys, mut checkpoint) = (None, Vec::new(), None);
    let mut parser = lexopt::Parser::from_env();
    while let Some(argument) = parser.next()? {
        match argument {
            Short('h') | Long("help") => return Ok(print(USAGE)),
            Short('V') | Long("version") => {
                return Ok(print(concat!("iaga-verify ", env!("CARGO_PKG_VERSION"))));
            }
            Short('k') | Long("key") => keys.push(parser.value()?.string()?),
            Long("checkpoint") => checkpoint = Some(parser.value()?.into()),
            Value(path) if file.is_none() => file = Some(path.into()),
            other => return Err(other.unexpected()),
        }
    }
    Ok(Some(Arguments { file: file.ok_or("which file?")?, keys, checkpoint }))
}

fn print(text: &str) -> Option<Arguments> {
    println!("{text}");
    None
}

fn verify(Arguments { file, keys, checkpoint }: &Arguments) -> Result<ExitCode> {
    let pinned = keys.iter().map(|hex| hex.parse().map_err(|error| format!("--key: {error}")));
    let pinned = Pinned(pinned.collect::<std::result::Result<_, _>>()?);
    let read =
        |path: &PathBuf| fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()));
    let earlier = checkpoint.as_ref().map(read).transpose()?;
    if let (Some(path), Some(note)) = (checkpoint, &earlier)
        && Checkpoint::open(note, []) == Err(Checkpoint::MALFORMED)
    {
        return Err(format!("{} {}", path.display(), Checkpoint::MALFORMED).into());
    }
    let check = || {
        let mut reader = BufReader::with_capacity(1 << 16, File::open(file)?);
        if log::is_evidence(reader.fill_buf()?) {
            log::verify(reader, &pinned, earlier.as_deref())
        } else {
            run::verify(&std::io::read_to_string(reader)?, &pinned, earlier.as_deref())
        }
    };
    Ok(check().map_err(|error| format!("{}: {error}", file.display()))?)
}

struct Pinned(Vec<PublicKey>);

impl Pinned {
    /// The keys to check with, and the word for where they came from.
    fn or_embedded(&self, hex: &str) -> Result<(Vec<PublicKey>, &'static str)> {
        if !self.0.is_empty() {
            return Ok((self.0.clone(), "pinned"));
        }
        eprintln!(
            "warning: the key is self-asserted, so anyone could have made this file; pin one with --key"
        );
        Ok((vec![hex.parse()?], "embedded"))
    }
}
