//! An MCP tool, or another that is known only by the words in its name and by its arguments.

use iaga_plugin_sdk::hosts::ADDRESS_KEYS;
use iaga_plugin_sdk::{Action, EffectKind, traits};

use super::files::{PATCHES, PATHS};
use super::{COMMANDS, QUERIES, RECIPIENTS, Tool, words_in};
use crate::analysis::Analysis;
use crate::code::Language;
use crate::programs::is_among;
use crate::touch::Touch;
use crate::unknown::admit;

const WRITING: &str =
    "write|edit|editor|create|append|save|update|replace|insert|delete|remove|rm|move|rename|copy|mkdir";
const READING: &str = "read|view|cat|open|get|grep|search|find|glob|ls|list|tree|head|tail|load";
const CHANGING: &str = "merge|push|send|post|deploy|drop|set|add|close";
/// With these, a path is on a server and not on this disk.
const ELSEWHERE: &[&str] = &["repo", "owner", "bucket", "project_id"];
const CONTENTS: &[&str] = &["content", "contents", "file_text", "new_string", "edits"];
const MAX_ARGUMENTS: usize = 64;

impl Analysis<'_> {
    pub(super) fn other_tool(&mut self, tool: &Tool<'_>, action: &Action) {
        let (name, addresses) = (action.tool.as_str(), address_keys(tool));
        let has_address = tool.has(addresses);
        let is_local = tool.has(PATHS) && !tool.has(ELSEWHERE) && !has_address;
        let code = tool.texts(&["code"]).pop().filter(|_| tool.is("exec|execute|run|eval|repl|python"));
        if (tool.is("editor") && is_local) || (tool.is("patch") && tool.has(PATCHES)) {
            self.writing_tool(tool);
        } else if runs_a_command(tool) {
            self.shell_tool(tool, name);
        } else if tool.has(&["sql"])
            || (tool.has(QUERIES) && tool.is_about("sql|query|db|database|postgres*|mysql|sqlite|migration"))
        {
            self.query_tool(tool);
        } else if let Some(code) = code {
            let is_javascript = tool.is_about("node|js|javascript|browser");
            let language = if is_javascript { Language::Javascript } else { Language::Python };
            let output = self.run_code(language, &code, &[], "");
            self.show(&output);
        } else if is_local && (tool.is(WRITING) || tool.has(CONTENTS)) {
            self.writing_tool(tool);
        } else if is_local && tool.is(READING) {
            self.reading_tool(tool);
        } else {
            let data = if tool.has(ELSEWHERE) { String::new() } else { self.path_arguments(tool) };
            if has_address {
                return self.web_tool(tool, addresses, data);
            }
            let changes = (tool.is(WRITING) || tool.is(CHANGING)).then_some(traits::CHANGES);
            // Through a proxy, the name is bare. A mere read stays without effects, and so can be cached.
            let is_proxied_change = action.protocol.as_deref() == Some("mcp") && changes.is_some();
            if name.starts_with("mcp") || name.starts_with("MCP") || is_proxied_change {
                self.note(&self.unknowns.spell(&admit(name.to_owned())), changes.as_slice());
            }
        }
    }

    /// Any argument that is named like a path. Returns what is uploaded.
    fn path_arguments(&mut self, tool: &Tool<'_>) -> String {
        let mut uploaded = String::new();
        for key in tool.payload.keys().take(MAX_ARGUMENTS) {
            let words = words_in(key);
            let is = |globs| words.iter().any(|word| is_among(globs, word));
            if !is("*path|*paths|file|files|filename|dir|directory|folder") {
                continue;
            }
            let touch = if is("out|output|dest|destination|save") || tool.is("download|export|screenshot") {
                Touch::literal(EffectKind::Write, &[])
            } else {
                Touch::literal(
                    EffectKind::Read,
                    &[if tool.is("upload") { traits::COPIED } else { traits::POSSIBLE }],
                )
            };
            for path in tool.texts(&[key]) {
                let content = self.read_as(&touch, &self.with_home(&path));
                uploaded.extend(touch.traits.contains(&traits::COPIED).then_some(content));
            }
        }
        uploaded
    }
}

/// A `to` or a `destination` is an address only where the name says that the tool sends there.
fn address_keys(tool: &Tool<'_>) -> &'static [&'static str] {
    match () {
        () if tool.is_about("*mail") && tool.is("send|forward|reply") && tool.has(RECIPIENTS) => RECIPIENTS,
        () if tool.is("http|https|fetch|curl|requests") && !tool.has(&["url", "urls"]) => ADDRESS_KEYS,
        () => &["url", "urls"],
    }
}

/// Where the name does not say so, a `command` of one word is more likely the choice of an operation.
fn runs_a_command(tool: &Tool<'_>) -> bool {
    let is_a_line = || {
        let words = tool.texts(COMMANDS);
        !tool.has(&["script"]) && (tool.has(&["args"]) || words.join(" ").trim().contains(' '))
    };
    tool.has(COMMANDS)
        && !tool.is("slash|skill")
        && (tool.is_about("shell|bash|sh|terminal|exec|execute|run|command|process|powershell|cmd")
            || is_a_line())
}
