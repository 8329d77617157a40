//! Carries out the steps of an entry.

use iaga_plugin_sdk::traits;

use super::find::EVERY_NAME;
use super::table::{Source, Step, Verb};
use super::{Call, Request, start_of};
use crate::analysis::{Analysis, Context};
use crate::shell::Shell;
use crate::sql::Database;
use crate::touch::{is_stream, somewhere_in};
use crate::unknown::{ANY_NAME, EVERY_LISTED, Origin, Shape};

/// One call of a program, part way through its steps.
pub struct Run<'r, 'a> {
    analysis: &'r mut Analysis<'a>,
    /// `None` until a step says what it is.
    output: Option<String>,
    /// What the next connection sends.
    outgoing: Request,
    database: Database,
    traits: Vec<&'static str>,
    /// What to go back to, once the program has changed its folder or machine.
    before: Option<(Shell, Context)>,
    /// Another entry has reported the program.
    delegated: bool,
}

impl<'r, 'a> Run<'r, 'a> {
    pub fn new(analysis: &'r mut Analysis<'a>) -> Self {
        let (outgoing, database, traits) = Default::default();
        Self { analysis, output: None, outgoing, database, traits, before: None, delegated: false }
    }

    pub fn take(&mut self, step: &Step, call: Call<'_>) {
        let words: Vec<_> =
            step.sources.iter().flat_map(|source| source.words(self.analysis, &call)).collect();
        let (analysis, traits) = (&mut *self.analysis, step.traits);
        let output = match step.verb {
            Verb::Prints => Some(analysis.contents(&words, traits, call.stdin)),
            Verb::Selects => {
                let text = analysis.contents(&words, traits, call.stdin);
                Some(analysis.some_lines(&text))
            }
            Verb::Reads => {
                let text = analysis.contents(&words, traits, call.stdin);
                Some(computed(analysis, &call, &text, Origin { generated: true, ..Origin::default() }))
            }
            Verb::Packs => {
                let read = |path: &String| analysis.read(path, &[traits::COPIED, traits::RECURSIVE]);
                let text: String = words.iter().map(read).collect();
                Some(computed(analysis, &call, &text, Origin::default()))
            }
            Verb::Says => Some(words.iter().map(|word| format!("{word}\n")).collect()),
            Verb::Names => Some(format!("{ANY_NAME}\n")),
            Verb::Lists => Some(words.iter().map(|folder| analysis.files_at(folder) + "\n").collect()),
            Verb::Secret => {
                let secrets = vec![analysis.unknowns.spell(&start_of(call.argv))];
                Some(computed(analysis, &call, "", Origin { secrets, ..Origin::default() }))
            }
            Verb::Dumps => Some(computed(analysis, &call, "", Origin { dump: true, ..Origin::default() })),
            Verb::Decodes => {
                let text = self.output.take().unwrap_or_default();
                Some(computed(analysis, &call, &text, Origin { decoded: true, ..Origin::default() }))
            }
            Verb::Connects => {
                // With `-G`, curl puts its fields in the address of a GET.
                self.outgoing.changes &= !call.has("-G|--get");
                self.outgoing.changes |= self.traits.contains(&traits::CHANGES);
                Some(words.iter().map(|address| analysis.request(address, &self.outgoing)).collect())
            }
            Verb::Sql => {
                words.iter().for_each(|text| analysis.query(text, &self.database));
                Some(computed(analysis, &call, "", Origin { dump: true, ..Origin::default() }))
            }
            Verb::Runs => {
                let skipped = usize::from(matches!(step.sources, [Source::Rest]));
                Some(analysis.apart(|this| this.run_with_assignments(call.tail(skipped), call.stdin)))
            }
            Verb::As => {
                let argv: Vec<_> = [start_of(call.argv)].into_iter().chain(call.after_subcommand()).collect();
                self.delegated = true;
                words.first().and_then(|entry| analysis.run_entry(entry, &argv, call.stdin))
            }
            Verb::Code(language) if !words.is_empty() => {
                let arguments: Vec<_> = call.argv[..1].iter().chain(call.operands).cloned().collect();
                Some(analysis.run_code(language, &words.join("\n"), &arguments, call.stdin))
            }
            Verb::Script(language) => {
                let arguments = call.operands.iter().skip(1);
                let argv =
                    |path: &String| [path].into_iter().chain(arguments.clone()).cloned().collect::<Vec<_>>();
                Some(
                    words.iter().map(|path| analysis.run_script(language, &argv(path), call.stdin)).collect(),
                )
            }
            Verb::Call(function) => Some(function(analysis, &call)),
            _ => return self.act(step, &words, call),
        };
        if let Some(output) = output {
            self.output.get_or_insert_default().push_str(&output);
        }
    }

    pub fn finish(self, call: Call<'_>) -> String {
        if let Some(before) = self.before {
            (self.analysis.shell, self.analysis.context) = before;
        }
        if !self.delegated || !self.traits.is_empty() {
            self.analysis.report_program(call.argv, &self.traits);
        }
        self.output.unwrap_or_else(|| self.analysis.output_of(call.argv, call.stdin))
    }

    /// The steps that add no output.
    fn act(&mut self, step: &Step, words: &[String], call: Call<'_>) {
        let (analysis, traits) = (&mut *self.analysis, step.traits);
        let files = words.iter().filter(|word| *word != "-");
        match step.verb {
            Verb::Loads => {
                files.for_each(|path| drop(analysis.read(path, &[traits::LOADED])));
                if step.sources.iter().any(|source| matches!(source, Source::All)) || step.sources.is_empty()
                {
                    analysis.consume(call.stdin, analysis.shell.pipeline_start);
                    self.output.get_or_insert_with(|| analysis.output_of(call.argv, ""));
                }
            }
            Verb::Executes => files.for_each(|path| analysis.run_if_downloaded(path)),
            Verb::Writes => files.for_each(|path| analysis.write(path, traits)),
            Verb::Deletes => files.for_each(|path| analysis.delete(path, traits)),
            Verb::Edits => files.for_each(|path| analysis.write(&analysis.files_at(path), traits)),
            Verb::Fills => {
                let archive = self.output.take().unwrap_or_default();
                files.for_each(|folder| analysis.unpack(&archive, folder));
            }
            Verb::Saves if !words.is_empty() && !words.iter().any(|path| is_screen(path)) => {
                let content =
                    self.output.replace(String::new()).unwrap_or_else(|| analysis.output_of(call.argv, ""));
                files.for_each(|path| analysis.save(path, &content, false));
            }
            Verb::Enters | Verb::Remote if !words.is_empty() || step.sources.is_empty() => {
                self.before.get_or_insert_with(|| (analysis.shell.clone(), analysis.context.clone()));
                words.iter().for_each(|folder| analysis.change_folder(folder));
                if matches!(step.verb, Verb::Remote) {
                    analysis.go_remote();
                }
            }
            Verb::Presents => {
                let (files, headers): (Vec<_>, Vec<_>) = words.iter().partition(|word| word.starts_with('@'));
                self.outgoing.headers.extend(headers.into_iter().map(String::as_str));
                files.iter().for_each(|file| self.outgoing.body += &analysis.form_value(file, call.stdin));
            }
            Verb::Posts => {
                self.outgoing.changes |= !words.is_empty();
                words.iter().for_each(|word| self.outgoing.body += &analysis.form_value(word, call.stdin))
            }
            Verb::Sends if !words.is_empty() => {
                let traits = [&[traits::COPIED], traits].concat();
                self.outgoing.changes = true;
                self.outgoing.body += &analysis.contents(words, &traits, call.stdin);
            }
            Verb::Host => words.iter().for_each(|address| self.database.is_at(address)),
            Verb::Database => self.database.file = words.first().map(|path| analysis.database_file(path)),
            Verb::Data => words.iter().for_each(|name| analysis.change_data(name, traits, &self.database)),
            Verb::Git => words.iter().for_each(|target| analysis.git_effect(target, traits)),
            Verb::Is => self
                .traits
                .extend(traits.iter().filter(|word| !self.traits.contains(word)).collect::<Vec<_>>()),
            _ => {}
        }
    }
}

impl Call<'_> {
    /// The command line without the program and its subcommands.
    fn after_subcommand(&self) -> impl Iterator<Item = String> {
        let used = &self.arguments.positions[..self.arguments.operands.len() - self.operands.len()];
        self.argv[used.last().map_or(1, |at| at + 1)..].iter().cloned()
    }
}

impl Analysis<'_> {
    /// The files' contents. No file, or `-`, is the standard input.
    pub(super) fn contents(&mut self, paths: &[String], traits: &[&'static str], stdin: &str) -> String {
        if paths.is_empty() {
            return stdin.to_owned();
        }
        let content = |path: &String| match path.as_str() {
            "-" | "/dev/stdin" | "/dev/fd/0" if self.spend(stdin.len()) => stdin.to_owned(),
            _ => self.read(path, traits),
        };
        paths.iter().map(content).collect()
    }

    /// Any of the lines may be left, so known text stays as it is.
    pub(super) fn some_lines(&mut self, text: &str) -> String {
        match self.unknowns.file_in(text) {
            Some(_) => self.unknowns.derive(text, text),
            None if text == EVERY_NAME => format!("{ANY_NAME}\n"),
            None => text.replace(EVERY_LISTED, &format!("**/{ANY_NAME}")),
        }
    }

    /// The path itself, or the files in it if it is a folder.
    pub(super) fn files_at(&self, path: &str) -> String {
        match path.strip_suffix("/...") {
            Some(folder) => somewhere_in(folder),
            None if self.is_folder(path) => somewhere_in(path),
            None => path.to_owned(),
        }
    }

    /// What comes out of a downloaded archive is downloaded.
    pub(super) fn unpack(&mut self, archive: &str, folder: &str) {
        self.write(&somewhere_in(folder), &[]);
        if self.unknowns.origin(archive).downloaded {
            let download = self.unknowns.download("a downloaded file");
            self.remember(folder, &download, false);
        }
    }

    /// A field of a request, which `@` or `<` may take from a file.
    pub(super) fn form_value(&mut self, field: &str, stdin: &str) -> String {
        let is_name =
            |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-[]".contains(&byte));
        let file =
            field.split_once(['@', '<']).filter(|(name, _)| is_name(name.trim_end_matches(['=', ':'])));
        match file.and_then(|(_, path)| path.split(';').next()) {
            Some(path) => self.contents(&[path.to_owned()], &[traits::COPIED], stdin),
            None => field.to_owned(),
        }
    }
}

fn computed(analysis: &mut Analysis<'_>, call: &Call<'_>, from: &str, mut origin: Origin) -> String {
    origin.absorb(&analysis.unknowns.origin(from));
    analysis.unknowns.add(&format!("$({})", start_of(call.argv)), Shape::Any, origin)
}

fn is_screen(path: &str) -> bool {
    path == "-" || (is_stream(path) && path != "/dev/null")
}
