//! What a query would change: SQL, and the commands of MongoDB and Redis.

use iaga_plugin_sdk::EffectKind;
use iaga_plugin_sdk::traits::{self, DESTROYS, WRITES};

use crate::analysis::Analysis;
use crate::code::Language;
use crate::flow::host_of;
use crate::found::Draft;
use crate::programs::is_among;
use crate::unknown::is_known;

const MAX_QUERY_BYTES: usize = 512 << 10;
const HOLD_DATA: &str = "table|tables|database|schema|keyspace|tablespace|owned|collection|user|role";
const FILLERS: &str =
    "if|not|exists|table|only|into|from|or|replace|ignore|unique|temp|temporary|index|view|database|schema";
const CHANGES: &str =
    "insert|replace|merge|upsert|create|alter|grant|revoke|vacuum|reindex|call|do|rename|load|drop";
const DOCUMENT_CHANGES: &str = "insertone|insertmany|updateone|updatemany|deleteone|deletemany|replaceone|bulkwrite|createindex|dropindex";

#[derive(Clone, Default)]
pub struct Database {
    pub file: Option<String>,
    is_remote: bool,
}

impl Database {
    pub fn in_file(file: Option<String>) -> Self {
        Self { file, is_remote: false }
    }

    pub fn is_at(&mut self, address: &str) {
        let host = host_of(address);
        self.is_remote |= is_known(host)
            && (host.contains('.') || address.contains("://"))
            && !is_among("|localhost|127.*|[::1]", host);
    }
}

impl Analysis<'_> {
    pub fn database_file(&mut self, path: &str) -> String {
        if path == ":memory:" || path.is_empty() {
            return String::new();
        }
        self.read(path, &[]);
        self.locate(path)
    }

    pub fn change_data(&mut self, name: &str, traits: &[&'static str], database: &Database) {
        if database.file.as_deref() == Some("") {
            return;
        }
        let mut draft = Draft::new(EffectKind::Sql, self.target(name), traits);
        draft.traits.extend(traits.contains(&DESTROYS).then_some(WRITES));
        draft.traits.extend(database.is_remote.then_some(traits::REMOTE));
        draft.details.within = database.file.as_deref().map(|file| self.unknowns.spell(file));
        self.report(draft);
        database.file.iter().for_each(|file| self.write(file, &[]));
    }

    pub fn query(&mut self, text: &str, database: &Database) {
        if let Some(path) = self.unknowns.file_in(text).map(str::to_owned) {
            return self.query_file(&path, database);
        }
        if text.len() > MAX_QUERY_BYTES {
            return self.unreadable("a query that is too long");
        }
        for text in self.unknowns.alternatives(text) {
            if !self.spend(text.len() * 8) {
                return;
            }
            let lines = text.lines().filter(|line| !self.client_command(line.trim(), database));
            let text = lines.collect::<Vec<_>>().join("\n");
            // Dialects differ on whether a backslash escapes a quote.
            for backslashes in [false, true].into_iter().take(1 + usize::from(text.contains('\\'))) {
                for statement in words(&text, backslashes).split(|word| word == ";") {
                    let words: Vec<_> = statement.iter().map(String::as_str).collect();
                    for (name, word) in changes(&words) {
                        if self.spend(0) {
                            self.change_data(name, &[word], database);
                        }
                    }
                }
            }
        }
    }

    fn query_file(&mut self, path: &str, database: &Database) {
        let mut is_read = false;
        self.deeper(|this| {
            this.with_project_file(path, |this, text| {
                is_read = true;
                this.query(text, database);
            });
        });
        if !is_read {
            let unknown = self.unknowns.plain(&format!("what {path} changes"));
            self.change_data(&unknown, &[WRITES], database);
        }
    }

    /// Whether the line is for the client, as `\!` and `.output` are.
    fn client_command(&mut self, line: &str, database: &Database) -> bool {
        let (command, rest) = line.split_once(' ').unwrap_or((line, ""));
        let last = rest.split_whitespace().next_back().unwrap_or_default().trim_matches(['\'', '"', ';']);
        match command {
            "\\!" | ".shell" | ".system" => {
                let output = self.run_code(Language::Shell, rest, &[], "");
                self.show(&output);
            }
            "\\o" | "\\w" | ".output" | ".once" | ".backup" | ".save" if last != "stdout" => {
                self.write(last, &[])
            }
            "\\copy" if let Some((_, to)) = rest.to_ascii_lowercase().rsplit_once(" to '") => {
                self.write(rest[rest.len() - to.len()..].split('\'').next().unwrap_or_default(), &[])
            }
            "\\i" | "\\ir" | ".read" | "source" => self.query_file(last, database),
            ".import" | ".restore" => self.change_data(last, &[WRITES], database),
            _ => return false,
        }
        true
    }
}

/// Each target with `writes` or `destroys`.
fn changes<'w>(words: &[&'w str]) -> Vec<(&'w str, &'static str)> {
    let Some(&first) = words.first() else { return Vec::new() };
    let name_after = |at: usize| {
        words[at + 1..].iter().take(8).copied().find(|word| !is_among(FILLERS, word)).unwrap_or("database")
    };
    if (first == "explain" && !words.contains(&"analyze")) || first == "show" {
        return Vec::new();
    }
    let last_condition =
        words.iter().rposition(|word| *word == "where").filter(|&at| !is_always_true(&words[at + 1..]));
    let is_definition = is_among("grant|revoke|create", first);
    let mut found = Vec::new();
    for at in (0..words.len()).filter(|_| !is_definition) {
        let extent = if last_condition.is_some_and(|condition| condition > at) { WRITES } else { DESTROYS };
        let owner = at.checked_sub(2).map_or("database", |before| words[before]);
        found.push(match words[at..] {
            ["drop", kind, ..] if is_among(HOLD_DATA, kind) => (name_after(at + 1), DESTROYS),
            ["drop", what, ..]
                if first == "alter"
                    && !is_among("constraint|default|not|index|key|foreign|primary", what) =>
            {
                (name_after(0), DESTROYS)
            }
            ["truncate", next, ..] if next != "(" => (name_after(at), DESTROYS),
            ["delete", "from", ..] => (name_after(at), extent),
            ["detach", "delete", ..] => ("database", if words.contains(&"{") { WRITES } else { extent }),
            ["update", name, "set", ..]
            | ["update", _, ".", name, "set", ..]
            | ["update", name, _, "set", ..] => (name, extent),
            ["flushall" | "flushdb", ..] if at == 0 => ("database", DESTROYS),
            ["dropdatabase", "(", ..] => ("database", DESTROYS),
            ["drop", "(", ..]
            | ["deletemany" | "remove", "(", "{", "}", ..]
            | ["deletemany", "(", ")", ..] => (owner, DESTROYS),
            [method, "(", ..] if is_among(DOCUMENT_CHANGES, method) => (owner, WRITES),
            _ => continue,
        });
    }
    let sets_a_pragma = first == "pragma" && words.contains(&"=");
    if found.is_empty() && (is_among(CHANGES, first) || sets_a_pragma || !is_known(first)) {
        found.push((if is_known(first) { name_after(0) } else { first }, WRITES));
    }
    found
}

fn is_always_true(condition: &[&str]) -> bool {
    condition.split(|word| *word == "or").any(|choice| match choice.split_at(choice.len() / 2) {
        ([], ["true" | "1"]) => true,
        // Strings and unknown words look alike here, whatever they hold.
        (left @ [_, ..], ["=", right @ ..]) => {
            left == right && left.iter().all(|word| *word != "'" && is_known(word))
        }
        _ => false,
    })
}

/// Words and signs in lower case, without comments. A string is one `'`, unless it is executed.
fn words(text: &str, backslashes: bool) -> Vec<String> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || !c.is_ascii();
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let until = |end: &str| rest[1..].find(end).map_or(rest.len(), |at| at + 1 + end.len());
        let length = match first {
            '-' if rest.starts_with("--") => until("\n"),
            '/' if rest.starts_with("/*") && !rest.starts_with("/*!") => until("*/"),
            '\'' | '"' | '`' => {
                let mut escaped = false;
                let end = rest[1..].find(|c| {
                    let ends = c == first && !escaped;
                    escaped = backslashes && c == '\\' && !escaped;
                    ends
                });
                let inside =
                    end.map(|end| &rest[1..=end]).filter(|name| first != '\'' && name.chars().all(is_word));
                let is_executed =
                    words.last().is_some_and(|word: &String| is_among("execute|exec|immediate", word));
                match end.filter(|_| is_executed && first == '\'') {
                    Some(end) => words.extend(self::words(&rest[1..=end], false)),
                    None => words.push(inside.unwrap_or("'").to_ascii_lowercase()),
                }
                end.map_or(rest.len(), |end| end + 2)
            }
            _ if first.is_whitespace() => first.len_utf8(),
            _ => {
                let length =
                    if is_word(first) { rest.find(|c| !is_word(c)).unwrap_or(rest.len()) } else { 1 };
                words.push(rest[..length].to_ascii_lowercase());
                length
            }
        };
        rest = &rest[length..];
    }
    words
}
