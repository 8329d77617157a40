//! Carries out a call of a library function.

use iaga_plugin_sdk::traits;

use super::Language;
use super::bindings::module_of;
use super::files::{join, parent};
use super::library::{Does, lookup};
use super::reader::Reader;
use super::value::{Items, Value};
use crate::programs::is_among;
use crate::unknown::{ANY_NAME, Origin, Shape};

impl Reader<'_, '_, '_> {
    pub fn call(&mut self, name: &str, arguments: &Items) -> Value {
        let (owner, function) = name.rsplit_once('.').unwrap_or(("", name));
        let module = owner.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        let Some(does) = lookup(&module, function, self.language) else {
            return if owner.is_empty() {
                Value::Unknown
            } else {
                self.method(Value::Name(owner.to_owned()), function, arguments)
            };
        };
        let first = self.argument(arguments, 0, &["file", "path", "src", "url", "args", "name"]);
        let second = self.argument(arguments, 1, &["dst", "mode", "data"]);
        let path = self.expand_home(&first);
        match does {
            Does::Open => return self.open(arguments),
            Does::Read if first.starts_with("http") => return Value::Text(self.analysis.connect(&first, "")),
            Does::Read if first == "0" => return Value::Text(self.text(&Value::Name("STDIN".to_owned()))),
            Does::Read => return Value::Text(self.read(&path)),
            Does::Load => drop(self.analysis.read(&path, &[traits::LOADED])),
            Does::Write => self.analysis.save(&path, &second, false),
            Does::Metadata if self.language == Language::Perl || module == "fileutils" => {
                self.analysis.write(&second, &[traits::METADATA])
            }
            Does::Metadata => self.analysis.write(&path, &[traits::METADATA]),
            Does::MakeFolder => self.analysis.write(&path, &[traits::FOLDER]),
            Does::Delete if arguments.option("recursive").is_none() => self.delete(arguments, &[]),
            Does::Delete | Does::DeleteTree => self.delete(arguments, &[traits::RECURSIVE]),
            Does::Copy | Does::CopyTree | Does::Move | Does::Link => self.transfer(does, &path, &second),
            Does::Enter => self.analysis.change_folder(&path),
            Does::Shell | Does::Spawn => {
                return self.process(matches!(does, Does::Spawn), function, arguments);
            }
            Does::Evaluate
                if matches!(arguments.get(0, &[]), Some(Value::Name(_) | Value::Unknown))
                    && !self.analysis.unknowns.origin(&first).downloaded =>
            {
                self.loose_ends.evaluates_unknown = true;
            }
            Does::Evaluate => {
                self.printed += &self.analysis.run_code(self.language, &first, self.arguments, "")
            }
            Does::Fetch => return self.fetch(function, &first, arguments),
            Does::Download => {
                let content = self.analysis.connect(&first, "");
                self.analysis.save(&second, &content, false);
            }
            Does::Socket => {
                self.loose_ends.opens_socket = true;
                return Value::Connection(first.split(' ').next().unwrap_or_default().to_owned());
            }
            Does::Cloud => return Value::Cloud,
            Does::Walk => return Value::Walk(path),
            Does::Settings => {
                let path = if path.is_empty() { ".env" } else { &path };
                return Value::Text(self.analysis.read(path, &[traits::LOADED]));
            }
            Does::Sqlite => {
                return Value::Database(
                    is_among("sqlite3|duckdb", &module).then(|| self.analysis.database_file(&path)),
                );
            }
            Does::Print => {
                let text = self.all_text(arguments);
                self.loose_ends.prints_unknown |= !text.is_ascii();
                match arguments.option("file") {
                    Some(Value::File { path, .. }) => self.analysis.remember(&path, &text, true),
                    _ => self.printed += &text,
                }
            }
            Does::Pass => {
                return match arguments.get(0, &[]) {
                    Some(list @ Value::List(_)) => list.clone(),
                    _ => Value::Text(if function.starts_with("expand") { path } else { first }),
                };
            }
            Does::Decode => {
                let origin = Origin { decoded: true, ..self.analysis.unknowns.origin(&first) };
                return Value::Text(self.analysis.unknowns.add("decoded text", Shape::Any, origin));
            }
            Does::Path | Does::Join => {
                let joined = arguments
                    .positional()
                    .fold(String::new(), |folder, part| join(&folder, &self.text(part)));
                let joined = if joined.is_empty() { ".".to_owned() } else { joined };
                return if matches!(does, Does::Path) { Value::Path(joined) } else { Value::Text(joined) };
            }
            Does::Parent => return Value::Text(parent(&first)),
            Does::Home => return Value::Path(self.analysis.variable("HOME").concat()),
            Does::Here => return Value::Path(self.analysis.shell.cwd.clone()),
            Does::TempFolder => return Value::Path(self.analysis.variable("TMPDIR").concat()),
            Does::TempFile => {
                let folder = arguments.option("dir").map(|folder| self.text(&folder));
                let folder = folder.unwrap_or_else(|| self.analysis.variable("TMPDIR").concat());
                return Value::Path(format!("{folder}/tmpXXXXXX{}", self.variables.len()));
            }
            Does::Glob => return Value::Text(path),
            Does::List => return Value::Text(ANY_NAME.to_owned()),
            Does::Variable => return Value::Text(self.analysis.variable(&first).concat()),
            Does::Import if first.ends_with(".json") => return Value::Text(self.read(&path)),
            Does::Import => {
                return match arguments.get(0, &[]) {
                    Some(Value::Name(owner)) if function == "getattr" => {
                        Value::Name(format!("{owner}.{second}"))
                    }
                    _ => Value::Name(module_of(&first)),
                };
            }
        }
        Value::Unknown
    }

    pub fn argument(&mut self, arguments: &Items, nth: usize, keys: &[&str]) -> String {
        arguments.get(nth, keys).map(|value| self.text(value)).unwrap_or_default()
    }

    pub fn all_text(&mut self, arguments: &Items) -> String {
        arguments.0.iter().map(|(_, value)| self.text(value)).collect()
    }
}
