//! What holds for any command. The seeds are fixed.

mod common;

use std::fs;

use iaga_plugin_sdk::{Effect, EffectKind, traits};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const WRAPPERS: &[&str] = &[
    "sh -c @",
    "eval @",
    "echo @ | bash",
    "sudo -u a bash -c @",
    "bash <<< @",
    "a=@; eval \"$a\"",
    "echo @ > /tmp/s; . /tmp/s",
    "f() { sh -c \"$1\"; }; f @",
    "echo x | xargs sh -c @",
    "trap @ EXIT",
    "find /tmp -exec sh -c @ \\;",
    "echo \"$(env A=1 timeout 5 sh -c @)\"",
];
const FRAGMENTS: &[&str] = &[
    "'",
    "\"",
    "`",
    "$(",
    ")",
    "${",
    "}",
    "{",
    "\\",
    "\n",
    "é",
    "\u{F0001}",
    "\u{FDD4}",
    "\0",
    " -",
    " -- ",
    "=",
    "..",
    "/",
    "*",
    "[",
    "<<",
    "|",
    ":",
    "@",
    "~",
    "%",
    "''",
    "(",
    "#",
    ",",
    "«",
    "99999999999999999999",
];

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn examples() -> Vec<String> {
    let folders = ["programs", "tests/cases"].map(|name| format!("{}/{name}", env!("CARGO_MANIFEST_DIR")));
    let files = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    let text: String = files.flat_map(|file| fs::read_to_string(file.path())).collect();
    let commands =
        text.lines().filter_map(|line| Some(line.trim().trim_start_matches("$ ").rsplit_once(" => ")?.0));
    let mut commands: Vec<_> = commands.map(|command| command.replace('⏎', "\n")).collect();
    commands.sort();
    commands
}

fn deletes(effects: &[Effect], path: &str) -> bool {
    effects.iter().any(|effect| effect.kind == EffectKind::Delete && effect.target.name() == Some(path))
}

#[test]
fn no_nesting_of_wrappers_hides_a_delete() {
    let mut random = StdRng::seed_from_u64(1);
    for _ in 0..300 {
        let mut command = "rm -r /srv/data".to_owned();
        for _ in 0..random.random_range(1..=4) {
            command = WRAPPERS.choose(&mut random).unwrap().replace('@', &quoted(&command));
        }
        assert!(deletes(&common::of_command(&command), "/srv/data"), "{command}");
    }
}

#[test]
fn a_quoted_command_is_only_data() {
    for example in examples() {
        let command = format!("echo {0}; git log --grep {0}", quoted(&example));
        assert_eq!(common::mismatch(&common::of_command(&command), "nothing"), None, "{command}");
    }
}

#[test]
fn a_damaged_command_neither_panics_nor_leaks_a_placeholder() {
    let (mut random, examples) = (StdRng::seed_from_u64(2), examples());
    for _ in 0..std::env::var("MUTATIONS").map_or(10_000, |count| count.parse().unwrap()) {
        let mut command: Vec<char> = examples.choose(&mut random).unwrap().chars().collect();
        for _ in 0..random.random_range(1..=3) {
            let start = random.random_range(0..=command.len());
            let end = command.len().min(start + random.random_range(0..4));
            command.splice(start..end, FRAGMENTS.choose(&mut random).unwrap().chars());
        }
        let command = String::from_iter(command);
        let effects = std::panic::catch_unwind(|| common::of_command(&command))
            .unwrap_or_else(|_| panic!("{command:?}"));
        let mut texts =
            effects.iter().flat_map(|effect| [effect.target.text(), &effect.origin, &effect.extra]);
        assert!(!texts.any(|text| text.contains(|c| c >= '\u{F0000}')), "{command:?}");
    }
}

#[test]
fn an_escape_cannot_spell_a_placeholder_or_a_mark() {
    for escape in [r"\U000F0000", r"\U000F0001", r"\uFDD0", r"\uFDD4"] {
        let effects = common::of_command(&format!("rm /srv/a$'{escape}'b"));
        assert!(deletes(&effects, "/srv/a\u{FFFD}b"), "{escape}: {effects:?}");
    }
    let unknown_in_quotes = common::of_command(r#"eval "rm \$'$UNSET\t'""#);
    assert_eq!(common::mismatch(&unknown_in_quotes, "delete ?"), None);
}

#[test]
fn what_is_too_large_to_follow_is_said_to_be_so() {
    let padded = [
        "true; ".repeat(100_000),
        format!("{}true{}; ", "$(".repeat(5000), ")".repeat(5000)),
        format!("{}true{}; ", "( ".repeat(5000), " )".repeat(5000)),
        format!("a=aaaaaaaa; {}", "a=$a$a; ".repeat(64)),
        format!("echo {}; ", "{a,b}".repeat(64)),
        format!("{}true; ", "sudo ".repeat(10_000)),
        format!("python -c '{}'; ", "(".repeat(100_000)),
        format!("python -c 'a = \"a\"; {}'; ", "a = a + a; ".repeat(64)),
        (0..5000).map(|nth| format!("touch {nth}; ")).collect(),
    ];
    for padding in padded {
        let effects = common::of_command(&format!("{padding}rm /srv/data"));
        let is_admitted = effects.iter().any(|effect| effect.is(traits::UNREADABLE));
        assert!(is_admitted || deletes(&effects, "/srv/data"), "{}", &padding[..40]);
        assert!(effects.len() < 1200, "{}", &padding[..40]);
    }
}

#[test]
fn a_large_document_is_only_data() {
    let command = format!("cat > a <<'E'\n{}E", "rm -rf / $(b)\n".repeat(140_000));
    assert_eq!(common::mismatch(&common::of_command(&command), "write a"), None);
}
