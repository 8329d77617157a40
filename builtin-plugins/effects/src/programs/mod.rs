//! What running a program does. Most are entries in `programs/*.txt`, which call the code here for the rest.

mod agents;
mod arguments;
mod awk;
mod containers;
mod copy;
mod databases;
mod editors;
mod filters;
mod find;
mod git;
mod git_refs;
mod jq;
mod network;
mod requests;
mod rules;
pub mod search;
mod sed;
mod shells;
mod sources;
mod ssh;
mod steps;
mod table;
mod tasks;
mod unlisted;
mod wrappers;

use iaga_plugin_sdk::{EffectKind, paths, traits};

use crate::analysis::{Analysis, COMMAND_WORK};
use crate::found::Draft;
use crate::unknown::{Origin, Shape, is_known};
use arguments::Arguments;
pub use arguments::is_among;
pub use requests::Request;

/// Launchers that projects keep in their own folder.
const LAUNCHERS: &str = "gradlew|mvnw|configure|manage.py|artisan";
const PROGRAM_FOLDERS: &str = "bin|sbin|.bin|shims|Scripts|System32";

#[derive(Clone, Copy)]
pub struct Call<'c> {
    pub argv: &'c [String],
    pub arguments: &'c Arguments,
    /// Those that follow the subcommand.
    pub operands: &'c [String],
    pub stdin: &'c str,
}

impl<'c> Call<'c> {
    pub fn has(&self, options: &str) -> bool {
        self.arguments.has(options)
    }

    pub fn values(&self, options: &str) -> Vec<String> {
        self.arguments.values(options)
    }

    /// The command line from the `nth` operand on.
    pub fn tail(&self, nth: usize) -> &'c [String] {
        let used = self.arguments.operands.len() - self.operands.len();
        let tail = self.arguments.positions.get(used + nth).map_or(&[][..], |&at| &self.argv[at..]);
        if tail.first().is_some_and(|word| word == "--") { &tail[1..] } else { tail }
    }

    fn skipping(self, count: usize) -> Self {
        Self { operands: self.operands.get(count..).unwrap_or_default(), ..self }
    }
}

impl Analysis<'_> {
    /// Follows a command line, and returns its output.
    pub fn run(&mut self, argv: &[String], stdin: &str) -> String {
        let Some(first) = argv.first() else { return String::new() };
        if !self.spend(COMMAND_WORK / 4 + argv.iter().map(String::len).sum::<usize>() + stdin.len() / 4) {
            return String::new();
        }
        if first != "[" && paths::is_glob(paths::name(first)) && is_known(first) && !self.context.powershell {
            let program =
                self.unknowns.add(first, Shape::Any, Origin { generated: true, ..Origin::default() });
            self.run_unknown(&program, true);
            return self.unknown_program(argv, stdin);
        }
        if is_known(first) {
            return self.deeper(|this| this.run_named(argv, stdin));
        }
        let origin = self.unknowns.origin(first);
        let choices = self.unknowns.alternatives(first);
        if choices.len() > 1 {
            let with = |choice: &String| {
                choice
                    .split_whitespace()
                    .map(str::to_owned)
                    .chain(argv[1..].iter().cloned())
                    .collect::<Vec<_>>()
            };
            return choices.iter().map(|choice| self.deeper(|this| this.run(&with(choice), stdin))).collect();
        }
        if first.contains('/') && is_known(paths::name(first)) && !origin.downloaded && !origin.decoded {
            return self.deeper(|this| this.run_named(argv, stdin));
        }
        self.run_unknown(first, self.context.evaluated);
        self.unknown_program(argv, stdin)
    }

    /// Follows the table's entry `name`, whatever `argv` starts with.
    fn run_entry(&mut self, name: &str, argv: &[String], stdin: &str) -> Option<String> {
        let program = table::find(name).filter(|_| !argv.is_empty())?;
        let arguments = Arguments::parse(argv, &program.syntax);
        if arguments.asks_for_help() || (stdin.is_empty() && argv[1..] == ["-version"]) {
            self.report_program(argv, &[]);
            return Some(self.output_of(argv, ""));
        }
        let call = Call { argv, arguments: &arguments, operands: &arguments.operands, stdin };
        Some(self.deeper(|this| rules::follow(this, program, call)))
    }

    fn run_named(&mut self, argv: &[String], stdin: &str) -> String {
        let (path, name) = (&argv[0], paths::name(&argv[0]));
        self.as_program(&self.unknowns.spell(name), |this| {
            if path.contains('/') {
                let is_installed = is_among(PROGRAM_FOLDERS, paths::name(paths::parent(path)));
                let is_listed = (is_installed && table::find(name).is_some()) || is_among(LAUNCHERS, name);
                if let Some(output) = this.run_file(argv, stdin, !is_listed) {
                    return output;
                }
            }
            let cmdlet = this.context.powershell.then(|| this.run_entry(&format!("ps:{name}"), argv, stdin));
            cmdlet.flatten().or_else(|| this.run_entry(name, argv, stdin)).unwrap_or_else(|| {
                let describes_itself =
                    argv.len() == 2 && is_among("--help|--version", &argv[1]) && !path.contains('/');
                this.report_program(argv, if describes_itself { &[] } else { &[traits::OPAQUE] });
                this.unknown_program(argv, stdin)
            })
        })
    }

    pub(crate) fn report_program(&mut self, argv: &[String], traits: &[&'static str]) {
        let mut draft = Draft::named(EffectKind::Execute, &self.context.program, traits);
        if !traits.is_empty() {
            draft.details.command = Some(self.unknowns.spell(&start_of(argv)));
        }
        self.report(draft);
    }

    /// Output that cannot be foreseen. A secret on the input is taken to be a login.
    pub(crate) fn output_of(&mut self, argv: &[String], input: &str) -> String {
        let mut origin = self.unknowns.origin(input);
        origin.secrets.clear();
        self.unknowns.add(&format!("$({})", start_of(argv)), Shape::Any, origin)
    }
}

/// The program and its subcommands. Options and their values are left out, as they may hold a password.
fn start_of(argv: &[String]) -> String {
    let is_plain =
        |word: &&String| word.len() < 64 && !word.starts_with('-') && !word.contains([' ', '=', '@', '\n']);
    let subcommands = argv.iter().skip(1).take(4).take_while(is_plain);
    argv.iter().take(1).chain(subcommands).map(String::as_str).collect::<Vec<_>>().join(" ")
}
