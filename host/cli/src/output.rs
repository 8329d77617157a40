//! Printing. Text from agents and files stays text, and a closed pipe is no error.

use std::io::{self, IsTerminal, Write};

use clap::ValueEnum;
use iaga_config::LogSettings;
use iaga_types::{Verdict, printable};
use serde::Serialize;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    Json,
}

/// Prints one line on stdout, with any control character in it spelled out.
macro_rules! say {
    ($($arguments:tt)*) => {
        $crate::output::lines(&iaga_types::printable(&format!($($arguments)*)))
    };
}
pub(crate) use say;

/// For a text whose line breaks are our own.
pub fn lines(text: &str) {
    write_lines(io::stdout(), text);
}

/// The same, on stderr.
pub fn note(text: &str) {
    write_lines(io::stderr(), text);
}

fn write_lines(mut out: impl Write, text: &str) {
    let lines: Vec<_> = text.split('\n').map(printable).collect();
    writeln!(out, "{}", lines.join("\n")).ok();
}

pub fn json(value: &impl Serialize) -> io::Result<()> {
    verbatim(&serde_json::to_string_pretty(value)?)
}

/// For a format that has escapes of its own.
pub fn verbatim(text: &str) -> io::Result<()> {
    unless_closed(writeln!(io::stdout(), "{}", text.trim_end()))
}

/// A reader such as `head` may stop early.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Left-aligned columns, two spaces apart.
pub fn table<const COLUMNS: usize>(
    indent: &str,
    header: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) {
    let rows = [header.map(str::to_owned)].into_iter().chain(rows);
    let rows: Vec<_> = rows.map(|row| row.map(|cell| printable(&cell))).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; COLUMNS] = std::array::from_fn(width);
    for row in &rows {
        let line: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        say!("{indent}{}", line.trim_end());
    }
}

/// `Allow`, `Review` or `Block`.
pub fn capitalised(verdict: Verdict) -> String {
    format!("{verdict:?}")
}

pub fn compiling(plugin: &str) {
    tracing::info!("compiling the plugin {plugin} for the cache");
}

/// On stderr. Only a server's lines need a time.
pub fn start_logging(is_server: bool) {
    let LogSettings { filter, json } = LogSettings::read();
    let filter: Targets = filter.parse().unwrap_or_else(|_| Targets::new().with_default(Level::INFO));
    // The MCP library tells of every message.
    let filter = filter.with_target("rmcp", Level::WARN);
    let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_target(false);
    let lines = match (is_server, json) {
        (true, true) => lines.json().boxed(),
        (true, false) => lines.boxed(),
        (false, _) => lines.without_time().with_level(false).boxed(),
    };
    tracing_subscriber::registry().with(lines.with_filter(filter)).init();
}

/// Whether a person would see what is printed, rather than a log.
pub fn is_at_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}
