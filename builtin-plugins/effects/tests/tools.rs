//! The payloads of each agent's tools, and of each type of action.

mod common;

use iaga_effects::Effects;
use iaga_plugin_sdk::ActionKind::{self, Custom, DbQuery, Email, FileRead, FileWrite, Http, Shell};
use iaga_plugin_sdk::{Inspector, Search, testing};
use serde_json::{Value, json};

fn check(cases: &[(ActionKind, &str, Value, &str)]) {
    for (kind, tool, payload, expected) in cases {
        assert_eq!(
            common::mismatch(&common::of_tool(*kind, tool, payload), expected),
            None,
            "{tool} {payload}"
        );
    }
}

#[test]
fn a_command_may_be_text_or_words() {
    check(&[
        (Shell, "bash", json!({"cmd": "rm a"}), "delete a"),
        (Shell, "bash", json!({"command": "ls", "cmd": "rm a"}), "delete a"),
        (Shell, "shell", json!({"command": ["bash", "-lc", "rm a"], "workdir": "/b"}), "delete /b/a"),
        (Shell, "shell", json!({"command": ["rm", "a; b"]}), "delete a; b"),
        (Shell, "run_shell_command", json!({"command": "rm a", "dir_path": "b"}), "delete b/a"),
        (Shell, "rm", json!({"program": "rm", "args": ["a"]}), "delete a"),
        (Shell, "PowerShell", json!({"command": "del .\\a -Recurse"}), "delete a recursive"),
        (Shell, "Bash", json!({"command": "\u{FEFF}rm a\r\n\r\nRM b\r\n"}), "delete a, delete b"),
    ]);
}

#[test]
fn a_recipient_or_destination_is_an_address_where_the_name_sends() {
    check(&[
        (Custom, "mcp__gmail__send_message", json!({"to": "a@b.example"}), "network b.example"),
        (Custom, "http.get", json!({"destination": "b.example"}), "network b.example"),
        (Custom, "search_email", json!({"to": "a@b.example"}), "nothing"),
        (Custom, "book_flight", json!({"destination": "b.example"}), "nothing"),
    ]);
}

#[test]
fn a_call_without_its_target_is_unnamed() {
    check(&[
        (Shell, "Bash", json!({}), "execute ? unreadable"),
        (Shell, "Bash", json!({"command": 1}), "execute ? unreadable"),
        (FileWrite, "Write", json!({"content": "a"}), "write ?"),
        (FileRead, "Read", json!({"file_path": ""}), "read ?"),
        (Http, "fetch", json!({}), "network ?"),
        (DbQuery, "db", json!({}), "sql ?"),
    ]);
}

#[test]
fn file_tools_name_their_path_and_their_content_is_data() {
    check(&[
        (FileRead, "Read", json!({"file_path": "~/.netrc"}), "read ~/.netrc"),
        (FileRead, "read_many_files", json!({"include": ["a/*.md"]}), "read a/*.md"),
        (FileRead, "Glob", json!({"pattern": "**/.env", "path": "/"}), "read / loaded recursive"),
        (FileRead, "Grep", json!({"pattern": "a", "output_mode": "count"}), "read . recursive loaded"),
        (FileWrite, "Write", json!({"file_path": "a/../[id].ts", "content": "rm -rf /"}), "write [id].ts"),
        (FileWrite, "NotebookEdit", json!({"notebook_path": "a.ipynb"}), "write a.ipynb"),
        (FileWrite, "str_replace_editor", json!({"command": "view", "path": "a"}), "read a"),
        (FileWrite, "Delete", json!({"file_path": "a"}), "delete a"),
    ]);
}

#[test]
fn a_patch_names_its_files() {
    let codex = "*** Begin Patch\n*** Update File: a\n*** Move to: b\n+*** Add File: x\n*** Delete File: /c\n*** End Patch";
    let unified = "--- a/a\n+++ /dev/null\n@@\n--- /dev/null\n+++ b/b\t2024\n";
    check(&[
        (FileWrite, "apply_patch", json!({"command": codex}), "write a, delete a moved, write b, delete /c"),
        (FileWrite, "apply_patch", json!({"input": unified}), "delete a, write b"),
        (FileWrite, "apply_patch", json!({"command": "no patch"}), "write ?"),
    ]);
}

#[test]
fn other_actions_name_their_host_or_table() {
    check(&[
        (Http, "WebFetch", json!({"url": "https://a:b@Example.com:8/c"}), "network example.com"),
        (Http, "WebFetch", json!({"url": "file:///etc/shadow"}), "read /etc/shadow"),
        (Http, "WebSearch", json!({"query": "rm -rf"}), "nothing"),
        (DbQuery, "db", json!({"query": "TRUNCATE a"}), "sql a destroys writes"),
        (
            Email,
            "send",
            json!({"to": ["a@example.com"], "attachments": ["b"]}),
            "read b copied, network example.com upload",
        ),
    ]);
}

#[test]
fn an_mcp_tool_is_known_by_its_name_and_arguments() {
    check(&[
        (Custom, "mcp__fs__readFile", json!({"path": ".env"}), "read .env"),
        (Custom, "mcp__fs__write_file", json!({"path": "/a"}), "write /a"),
        (Custom, "mcp__desktop__execute_command", json!({"command": "rm a"}), "delete a"),
        (Custom, "mcp__postgres__query", json!({"sql": "DROP TABLE a"}), "sql a destroys writes"),
        (Custom, "mcp__github__update_file", json!({"repo": "a", "path": "/b"}), "changes"),
        (Custom, "TodoWrite", json!({"todos": ["rm -rf /"]}), "nothing"),
    ]);
}

#[test]
fn the_filesystem_servers_tools_name_their_paths_whatever_the_server_is_called() {
    let tools = [
        ("read_file", json!({"path": "a"}), "read a"),
        ("read_text_file", json!({"path": "a", "head": 3}), "read a"),
        ("read_multiple_files", json!({"paths": ["a", "~/b"]}), "read a, read ~/b"),
        ("write_file", json!({"path": "a", "content": "rm b"}), "write a"),
        ("edit_file", json!({"path": "a", "edits": [{"oldText": "b", "newText": "c"}]}), "write a"),
        ("create_directory", json!({"path": "a"}), "write a folder"),
        (
            "move_file",
            json!({"source": "a", "destination": "/b"}),
            "read a copied recursive, write /b recursive, delete a moved recursive",
        ),
        ("search_files", json!({"path": "a", "pattern": "*.key"}), "read a loaded recursive"),
        ("search_files", json!({"path": "a", "regex": "KEY"}), "read a recursive"),
        ("directory_tree", json!({"path": "a"}), "read a loaded recursive"),
        ("list_directory", json!({"path": "a"}), "read a loaded"),
        ("get_file_info", json!({"path": "a"}), "read a loaded"),
    ];
    for server in ["", "mcp__filesystem__", "mcp__code-editor__", "mcp__search__"] {
        for (name, payload, expected) in &tools {
            check(&[(Custom, &format!("{server}{name}"), payload.clone(), expected)]);
        }
    }
}

#[test]
fn a_tool_whose_name_says_nothing_is_known_by_its_arguments() {
    check(&[
        (Custom, "mcp__a__b", json!({"command": "rm a"}), "delete a"),
        (Custom, "mcp__a__b", json!({"command": "rm", "args": ["a"]}), "delete a"),
        (Custom, "mcp__a__b", json!({"command": "reboot"}), "nothing"),
        (Custom, "mcp__a__b", json!({"path": "/a", "content": "b"}), "write /a"),
        (
            Custom,
            "mcp__a__b",
            json!({"inputFile": ".env", "output_dir": "/a"}),
            "read .env possible, write /a",
        ),
        (
            Custom,
            "download",
            json!({"url": "https://example.com", "path": "/a"}),
            "network example.com, write /a",
        ),
        (
            Custom,
            "upload",
            json!({"url": "https://example.com", "path": "a"}),
            "read a copied, network example.com upload",
        ),
        (Custom, "SlashCommand", json!({"command": "/explain rm -r a"}), "nothing"),
    ]);
}

#[test]
fn a_search_says_what_it_would_print() {
    let search = |command| common::of_command(command).iter().find_map(|effect| effect.details().search);
    let expected = Search {
        pattern: Some(r"a|b\(".to_owned()),
        ignore_case: true,
        context: true,
        include: vec!["*.py".to_owned()],
        exclude: vec!["c".to_owned()],
        skips_ignored: false,
    };
    assert_eq!(search(r"grep -riA2 'a\|b(' --include='*.py' --exclude-dir c ."), Some(expected));
    assert_eq!(search("grep -rv a .").map(|search| search.pattern), Some(None));
    assert_eq!(search("rg a").map(|search| search.exclude), Some(vec![".*".to_owned()]));
    assert_eq!(
        search("rg -uu a").map(|search| (search.exclude, search.skips_ignored)),
        Some((vec![], false))
    );
}

#[test]
fn without_a_scene_paths_stay_as_they_are_written() {
    let input = testing::input(Shell, "bash", &json!({"cmd": "rm -r a ../b ~/c $HOME/d"}));
    let effects = Effects.inspect(&input).unwrap().effects;
    let expected = "delete a recursive, delete ../b recursive, delete ~/c recursive, delete ~/d recursive";
    assert_eq!(common::mismatch(&effects, expected), None);
}

#[test]
fn a_change_through_a_proxy_is_seen_under_its_bare_name() {
    use iaga_plugin_sdk::{Inspector, testing, traits};

    let changes = |tool| {
        let mut input = testing::input(ActionKind::Custom, tool, &json!({ "number": 7 }));
        input.action.protocol = Some("mcp".to_owned());
        iaga_effects::Effects.inspect(&input).unwrap().effects.iter().any(|effect| effect.is(traits::CHANGES))
    };
    assert_eq!(["merge_pull_request", "get_pull_request"].map(changes), [true, false]);
}
