//! The compiled form of `programs/*.txt`. `docs/effects.md` says what each word means.

use iaga_plugin_sdk::traits;

use super::arguments::Syntax;
use super::{
    Call, agents, awk, containers, copy, databases, editors, filters, find, git, git_refs, jq, network,
    search, sed, shells, ssh, tasks, wrappers,
};
use crate::analysis::Analysis;
use crate::code::Language;
use crate::shell::builtins;

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

pub struct Program {
    pub syntax: Syntax,
    pub rules: &'static [Rule],
}

pub struct Rule {
    pub tests: &'static [Test],
    pub steps: &'static [Step],
}

pub enum Test {
    Flag(&'static str),
    /// One of the options has a value that matches.
    Value(&'static str, &'static str),
    /// The next operand is this subcommand, and is used up.
    Word(&'static str),
    /// The next word may come after other operands.
    Skip,
    Any(&'static str),
    Count(usize),
    Not(&'static Test),
}

pub struct Step {
    pub verb: Verb,
    pub sources: &'static [Source],
    pub traits: &'static [&'static str],
}

pub enum Verb {
    // Files
    Prints,
    Selects,
    Reads,
    Loads,
    Packs,
    Writes,
    Edits,
    Fills,
    Saves,
    Deletes,
    Enters,
    // Output
    Says,
    Names,
    Lists,
    Secret,
    Dumps,
    Decodes,
    // Network
    Presents,
    Posts,
    Sends,
    Connects,
    // Databases and git
    Host,
    Database,
    Sql,
    Data,
    Git,
    // Programs
    Is,
    Remote,
    Runs,
    Executes,
    As,
    Code(Language),
    Script(Language),
    Call(fn(&mut Analysis<'_>, &Call<'_>) -> String),
    Done,
}

pub enum Source {
    All,
    First,
    Second,
    Last,
    Rest,
    Joined,
    Stdin,
    /// Of the standard input.
    Lines,
    Repository,
    Branch,
    Option(&'static str),
    /// Operands such as `of=disk.img`.
    Keyed(&'static str),
    Text(&'static str),
    Or(&'static Source, &'static Source),
    Ending(&'static Source, &'static str),
    /// The last segment of a path or a URL.
    Name(&'static Source),
    /// Without its last extension.
    Stem(&'static Source),
}

/// Also finds `Python3.12.exe` under `python`.
pub fn find(name: &str) -> Option<&'static Program> {
    let exactly = |name: &str| {
        let at = NAMES.binary_search_by_key(&name, |(name, _)| name).ok()?;
        PROGRAMS.get(usize::from(NAMES[at].1))
    };
    exactly(name).or_else(|| {
        let name = name.to_ascii_lowercase();
        let name = name.strip_suffix(".exe").or(name.strip_suffix(".cmd")).unwrap_or(&name);
        let name = name.rsplit_once('@').filter(|(name, _)| !name.is_empty()).map_or(name, |(name, _)| name);
        exactly(name)
            .or_else(|| exactly(name.trim_end_matches(|c: char| c.is_ascii_digit() || ".-".contains(c))))
    })
}
