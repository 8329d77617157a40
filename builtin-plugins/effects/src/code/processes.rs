//! Programs that code starts, and requests that it makes.

use iaga_plugin_sdk::paths;

use super::Language;
use super::reader::Reader;
use super::value::{Items, Value};
use crate::programs::{Request, is_among};

impl Reader<'_, '_, '_> {
    pub fn shell(&mut self, command: &str) -> Value {
        let output = self.analysis.run_code(Language::Shell, command, &[], "");
        self.printed += &output;
        Value::Text(output)
    }

    pub fn process(&mut self, takes_words: bool, function: &str, arguments: &Items) -> Value {
        let mut argv = Vec::new();
        let count = if self.language == Language::Python && !takes_words { 1 } else { usize::MAX };
        for value in arguments.positional().take(count).chain(arguments.get(usize::MAX, &["args"])) {
            match value {
                Value::List(items) => {
                    argv.extend(items.iter().filter(|(key, _)| key.is_none()).map(|(_, text)| text.clone()))
                }
                Value::Text(_) | Value::Path(_) => argv.push(self.text(value)),
                _ if argv.is_empty() => argv.push(self.text(value)),
                _ => {}
            }
        }
        if function.starts_with("exec") && self.language == Language::Python && argv.len() > 1 {
            argv.remove(0);
        }
        if let Some(program) =
            argv.first_mut().filter(|program| self.analysis.unknowns.spell(program) == "sys.executable")
        {
            "python".clone_into(program);
        }
        let is_bare_shell = |line: &str| {
            let mut words = line.split_whitespace();
            words.next().is_some_and(|program| is_among("sh|bash|zsh|dash", paths::name(program)))
                && words.all(|word| is_among("-i|*&*", word))
        };
        self.loose_ends.starts_bare_shell |= is_bare_shell(&argv.join(" "));
        let folder = arguments.option("cwd").map(|folder| self.text(&folder));
        let output = self.analysis.apart(|this| {
            folder.inspect(|folder| this.change_folder(folder));
            match argv.as_slice() {
                [command, ..] if argv.len() == 1 || command.contains(' ') => {
                    this.run_code(Language::Shell, command, &[], "")
                }
                _ => this.run(&argv, ""),
            }
        });
        self.printed += &output;
        Value::Text(output)
    }

    pub fn fetch(&mut self, function: &str, address: &str, arguments: &Items) -> Value {
        let mut request = Request::default();
        for (key, value) in arguments.0.iter().skip(1) {
            match (key.as_deref(), value) {
                (Some("cert" | "verify"), _) => {}
                (Some("headers" | "auth"), _) => request.headers += &self.text(value),
                (_, Value::List(items)) => {
                    for (key, text) in items {
                        let is_header = key.as_deref() == Some("headers");
                        *if is_header { &mut request.headers } else { &mut request.body } += text;
                    }
                }
                _ => request.body += &self.text(value),
            }
        }
        let method = arguments.option("method").map(|method| self.text(&method).to_ascii_lowercase());
        request.changes = match method.as_deref().unwrap_or(function) {
            "get" | "head" | "options" | "fetch" | "open" => false,
            "urlopen" | "Request" => arguments.get(1, &["data"]).is_some(),
            _ => true,
        };
        self.loose_ends.download = self.analysis.request(address, &request);
        Value::Text(self.loose_ends.download.clone())
    }
}
