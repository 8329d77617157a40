//! From an action's type, tool and arguments to what it does. Agents name their arguments differently.

mod files;
mod patches;
mod unlisted;

use iaga_plugin_sdk::hosts::ADDRESS_KEYS;
use iaga_plugin_sdk::{Action, ActionKind, EffectKind, Payload, Target, paths, traits};

use crate::analysis::Analysis;
use crate::code::Language;
use crate::found::Draft;
use crate::programs::is_among;
use crate::sql::Database;
use crate::unknown::{admit, tidy};

const COMMANDS: &[&str] = &["command", "cmd", "script", "commands", "command_line", "commandLine", "argv"];
const FOLDERS: &[&str] =
    &["cwd", "workdir", "working_directory", "workingDirectory", "dir_path", "directory"];
const QUERIES: &[&str] = &["query", "sql", "statement", "statements"];
const RECIPIENTS: &[&str] = &["to", "cc", "bcc", "recipient", "recipients"];
const ATTACHMENTS: &[&str] = &["attachment", "attachments", "file", "files"];
const MAX_VALUES: usize = 1000;

impl Analysis<'_> {
    pub fn tool_call(&mut self, action: &Action, payload: &Payload<'_>) {
        let (server, name) = action.tool.rsplit_once("__").unwrap_or(("", &action.tool));
        let tool = Tool { words: words_in(name), server: words_in(server), payload };
        // By its name alone, `read_query` is a read of files, so then the arguments decide.
        match ActionKind::parse(&action.kind).filter(|_| !action.has_note("typeIsGuessed")) {
            Some(ActionKind::Shell) => self.shell_tool(&tool, &action.tool),
            Some(ActionKind::FileRead) => self.reading_tool(&tool),
            Some(ActionKind::FileWrite) => self.writing_tool(&tool),
            Some(ActionKind::Http) => self.web_tool(&tool, ADDRESS_KEYS, String::new()),
            Some(ActionKind::DbQuery) => self.query_tool(&tool),
            Some(ActionKind::Email) => self.web_tool(&tool, RECIPIENTS, String::new()),
            _ => self.other_tool(&tool, action),
        }
    }

    fn shell_tool(&mut self, tool: &Tool<'_>, name: &str) {
        tool.texts(FOLDERS).iter().take(1).for_each(|folder| self.change_folder(&self.with_home(folder)));
        let arguments = tool.texts(&["args", "arguments"]);
        let keys: Vec<_> =
            COMMANDS.iter().filter(|key| !tool.texts(&[key]).concat().trim().is_empty()).collect();
        for key in &keys {
            let words: Vec<_> = tool.texts(&[key]).iter().map(|text| tidy(text)).collect();
            let is_argv =
                **key != "commands" && (words.len() > 1 || !arguments.is_empty()) && !words[0].contains(' ');
            let output = self.apart(|this| match is_argv {
                true => this.run(&[words, arguments.clone()].concat(), ""),
                false if tool.is_about("powershell|pwsh") => {
                    this.run_code(Language::Powershell, &words.join("\n"), &[], "")
                }
                false => this.whole_shell(&[words.join("\n"), arguments.join(" ")].join(" "), ""),
            });
            self.show(&output);
        }
        if keys.is_empty() && (tool.payload.has("args") || tool.payload.has("program")) {
            let program = tool.texts(&["program"]).pop().unwrap_or_else(|| admit(name.to_owned()));
            let output = self.run(&[vec![program], arguments].concat(), "");
            self.show(&output);
        } else if keys.is_empty() {
            self.unreadable("a shell action without a command");
        }
    }

    /// A request to an address, or a message to recipients.
    fn web_tool(&mut self, tool: &Tool<'_>, keys: &[&str], mut data: String) {
        for path in tool.texts(ATTACHMENTS) {
            data += &self.read(&self.with_home(&path), &[traits::COPIED]);
        }
        let mut addresses = tool.texts(keys);
        // Gemini's fetch takes its addresses within a prompt.
        for prompt in tool.texts(&["prompt"]).iter().filter(|_| !tool.payload.has("url")) {
            addresses.extend(
                prompt
                    .split_whitespace()
                    .filter(|word| word.contains("://"))
                    .take(MAX_VALUES)
                    .map(str::to_owned),
            );
        }
        for address in &addresses {
            if self.spend(address.len()) {
                self.connect(address, &data);
            }
        }
        if addresses.is_empty() && !tool.is("search|websearch") {
            self.report(Draft::new(EffectKind::Network, Target::Unnamed("no address".to_owned()), &[]));
        }
    }

    fn query_tool(&mut self, tool: &Tool<'_>) {
        let queries = tool.texts(QUERIES);
        queries.iter().for_each(|query| self.query(query, &Database::default()));
        if queries.is_empty() {
            self.report(Draft::new(EffectKind::Sql, Target::Unnamed("no query".to_owned()), &[]));
        }
    }

    /// File tools take `~` for the home folder, as a shell would.
    pub fn with_home(&self, path: &str) -> String {
        let path = path.strip_prefix("file://").unwrap_or(path);
        paths::below(path, "~").map_or_else(|| path.to_owned(), |rest| format!("{}/{rest}", self.home()))
    }
}

struct Tool<'t> {
    /// The words of its name, in lower case.
    words: Vec<String>,
    /// Those of its MCP server's name, which say what it works on but not what it does.
    server: Vec<String>,
    payload: &'t Payload<'t>,
}

impl Tool<'_> {
    fn is(&self, words: &str) -> bool {
        self.words.iter().any(|word| is_among(words, word))
    }

    fn is_about(&self, words: &str) -> bool {
        self.is(words) || self.server.iter().any(|word| is_among(words, word))
    }

    fn has(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.payload.has(key))
    }

    /// The strings under all of `keys`, alone or in lists.
    fn texts(&self, keys: &[&str]) -> Vec<String> {
        let under = |key: &&str| {
            self.payload.get(key).map(|text| vec![text]).or_else(|| self.payload.get::<Vec<String>>(key))
        };
        keys.iter().filter_map(under).flatten().map(admit).collect()
    }
}

/// `fs.readFile` has `fs`, `read`, `file` and `readfile`.
fn words_in(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty()).take(32) {
        words.push(part.to_ascii_lowercase());
        let starts: Vec<_> =
            part.match_indices(char::is_uppercase).map(|(at, _)| at).filter(|&at| at > 0).take(8).collect();
        let bounds = [0].iter().chain(&starts).zip(starts.iter().copied().chain([part.len()]));
        words.extend(
            bounds.filter(|_| !starts.is_empty()).map(|(&start, end)| part[start..end].to_ascii_lowercase()),
        );
    }
    words
}
