//! `grep` and its kin. A read carries the search, so that a rule can tell what would be printed.

use iaga_plugin_sdk::{EffectKind, Search, names, traits};

use super::Call;
use super::find::glob_for;
use crate::analysis::Analysis;
use crate::touch::{Touch, listed_in};
use crate::unknown::{EVERY_LISTED, Origin, SOME, Shape, is_known};

const ONLY_NAMES: &str = "-l|--files-with-matches|--files-without-match|--files|--name-only";
const NO_LINES: &str = "-c|--count|--count-matches|-q|--quiet|--silent";
const CONTEXT: &str = "-A|-B|-C|--context|--after-context|--before-context|-1|-2|-3|-4|-5|-6|-7|-8|-9";

impl Analysis<'_> {
    /// `None` for a search that prints no lines.
    pub fn search(&mut self, path: &str, search: Option<&Search>, recursive: bool, literal: bool) -> String {
        let recursive = recursive && self.may_be_folder(path);
        let traits = [recursive.then_some(traits::RECURSIVE), search.is_none().then_some(traits::LOADED)];
        let mut touch = Touch::new(EffectKind::Read, &traits.into_iter().flatten().collect::<Vec<_>>());
        (touch.details.search, touch.literal) = (search.cloned(), literal);
        if let Some(Search { include, exclude, .. }) = &mut touch.details.search {
            // A glob that is not known may select any file, and leave out none.
            exclude.retain(|glob| is_known(glob));
            if !include.iter().all(|glob| is_known(glob)) {
                include.clear();
            }
        }
        let content = self.read_as(&touch, path);
        self.some_lines(&content)
    }
}

pub fn grep(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    let recursive = call.has("-r|-R|--recursive|--dereference-recursive")
        || call.values("-d|--directories") == ["recurse"];
    let search = Search {
        include: call.values("--include"),
        exclude: call.values("--exclude|--exclude-dir"),
        ..Search::default()
    };
    let is_extended = call.has("-E|-P|--extended-regexp|--perl-regexp") || call.argv[0].ends_with("egrep");
    follow(analysis, call, search, Style { recursive, is_extended, only_names: call.has("-L") })
}

pub fn git_grep(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    let search = Search { skips_ignored: !call.has("--no-index|--no-exclude-standard"), ..Search::default() };
    let is_extended = call.has("-E|-P|--extended-regexp|--perl-regexp");
    follow(
        analysis,
        &Call { stdin: "", ..*call },
        search,
        Style { recursive: true, is_extended, only_names: call.has("-L") },
    )
}

/// Also `ag` and `ack`.
pub fn ripgrep(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    let unrestricted = call
        .argv
        .iter()
        .filter(|word| word.starts_with("-u"))
        .map(|word| word.matches('u').count())
        .sum::<usize>();
    let mut search =
        Search { skips_ignored: !call.has("-u|--no-ignore*|--unrestricted"), ..Search::default() };
    for glob in call.values("-g|--glob|--iglob") {
        add_glob(&mut search, &glob);
    }
    // A glob overrides what is hidden or ignored.
    search.skips_ignored &= search.include.is_empty();
    if !call.has("--hidden|-.") && unrestricted < 2 && search.include.is_empty() {
        search.exclude.push(".*".to_owned());
    }
    search.include.extend(call.values("-t|--type").iter().map(|kind| glob_for_type(kind)));
    follow(analysis, call, search, Style { recursive: true, is_extended: true, only_names: false })
}

/// `*.{ts,tsx}` is two globs, and `!` excludes.
pub fn add_glob(search: &mut Search, glob: &str) {
    let list = if glob.starts_with('!') { &mut search.exclude } else { &mut search.include };
    let is_exclusion = glob.starts_with('!');
    let glob = glob.trim_start_matches('!');
    let glob = if is_exclusion {
        glob.trim_end_matches("/**").trim_start_matches("**/")
    } else {
        glob.rsplit('/').next().unwrap_or(glob)
    };
    match glob.split_once('{').and_then(|(start, rest)| Some((start, rest.split_once('}')?))) {
        Some((start, (choices, end))) if glob.len() < 512 => {
            list.extend(choices.split(',').map(|choice| format!("{start}{choice}{end}")));
        }
        _ => list.push(glob.to_owned()),
    }
}

pub fn glob_for_type(kind: &str) -> String {
    match kind {
        "all" | "sh" | "config" | "env" => "*".to_owned(),
        "yaml" => "*.y*ml".to_owned(),
        "rust" => "*.rs".to_owned(),
        "python" => "*.py".to_owned(),
        ending => format!("*.{ending}"),
    }
}

struct Style {
    recursive: bool,
    is_extended: bool,
    only_names: bool,
}

fn follow(analysis: &mut Analysis<'_>, call: &Call<'_>, mut search: Search, style: Style) -> String {
    let (mut patterns, mut paths) = (call.values("-e|--regexp"), call.operands.to_vec());
    let pattern_files = call.values("-f|--file");
    pattern_files.iter().for_each(|path| drop(analysis.read(path, &[traits::LOADED])));
    if patterns.is_empty() && pattern_files.is_empty() && !paths.is_empty() && !call.has("--files") {
        patterns.push(paths.remove(0));
    }
    let is_fixed = call.has("-F|--fixed-strings|-Q") || call.argv[0].ends_with("fgrep");
    let convert = |pattern: &String| {
        if is_fixed {
            escaped(pattern)
        } else if style.is_extended {
            pattern.clone()
        } else {
            extended(pattern)
        }
    };
    let is_foreseeable = pattern_files.is_empty() && patterns.iter().all(|pattern| is_known(pattern));
    search.pattern = (is_foreseeable && !call.has("-v|--invert-match|--passthru|-z|--null-data"))
        .then(|| patterns.iter().map(convert).collect::<Vec<_>>().join("|").replace('\n', "|"));
    search.ignore_case = call.has("-i|--ignore-case|-S|--smart-case");
    search.context = call.has(CONTEXT);
    let only_names = style.only_names || call.has(ONLY_NAMES);
    let prints_lines = !only_names && !call.has(NO_LINES);
    if paths.is_empty() && style.recursive && call.stdin.is_empty() {
        paths.push(".".to_owned());
    }
    let mut lines = String::new();
    for path in paths.iter().filter(|path| *path != "-") {
        lines += &analysis.search(path, prints_lines.then_some(&search), style.recursive, false);
    }
    if paths.is_empty() || paths.iter().any(|path| path == "-") {
        // Sparing some files of a listing still takes all the rest.
        let is_spared = prints_lines && call.has("-v|--invert-match") && call.stdin.contains(EVERY_LISTED);
        lines += &match is_spared {
            true => call.stdin.to_owned(),
            false => piped(analysis, call.stdin, prints_lines.then_some(&search)),
        };
    }
    match (only_names, search.include.as_slice()) {
        _ if prints_lines => lines,
        (true, []) if call.has("--files") => paths.iter().map(|path| listed_in(path) + "\n").collect(),
        (true, [name]) if style.recursive => {
            paths.iter().map(|path| format!("{path}/**/{name}{SOME}\n")).collect()
        }
        (true, _) => paths.iter().map(|path| format!("{}{SOME}\n", analysis.files_at(path))).collect(),
        (false, _) => analysis.output_of(call.argv, ""),
    }
}

/// A search of the environment prints a secret if it asks for one.
fn piped(analysis: &mut Analysis<'_>, input: &str, search: Option<&Search>) -> String {
    let Some(search) = search else {
        analysis.consume(input, analysis.shell.pipeline_start);
        return String::new();
    };
    if let Some(names) = search.pattern.as_deref().and_then(|pattern| narrowed_listing(input, pattern)) {
        return names;
    }
    let origin = analysis.unknowns.origin(input);
    let Some(pattern) = search.pattern.as_ref().filter(|_| origin.environment) else {
        return analysis.some_lines(input);
    };
    let words: Vec<_> = pattern
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let is_secret = |word: &&&str| {
        let word = word.trim_matches('_').to_ascii_lowercase();
        word != "pwd"
            && (names::is_secret(&format!("any_{word}"))
                || super::is_among("aws|api|auth|cred*|passw*|openai|anthropic|stripe", &word))
    };
    let secrets =
        words.iter().filter(is_secret).map(|word| format!("${word}")).chain(origin.secrets.clone()).collect();
    analysis.unknowns.add(
        "$(env)",
        Shape::Any,
        Origin {
            secrets,
            environment: words.is_empty() || words.iter().any(|word| word.len() < 2),
            ..origin
        },
    )
}

/// What is left of the output of `ls` or `find`.
fn narrowed_listing(input: &str, pattern: &str) -> Option<String> {
    let folder = input.strip_suffix('\n')?.trim_end_matches(SOME).strip_suffix('*')?.trim_end_matches(SOME);
    let is_listing = !folder.contains([' ', '\n']) && (folder.is_empty() || folder.ends_with('/'));
    Some(format!("{folder}{}{SOME}\n", glob_for(pattern).filter(|_| is_listing)?))
}

pub fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| "\\.[]{}()*+?^$|".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// In a basic expression, these characters are special only after a backslash.
fn extended(basic: &str) -> String {
    let (mut extended, mut characters) = (String::new(), basic.chars());
    while let Some(character) = characters.next() {
        match (character, (character == '\\').then(|| characters.next()).flatten()) {
            (_, Some(special)) if "|(){}+?".contains(special) => extended.push(special),
            (_, Some(other)) => extended.extend(['\\', other]),
            (plain, None) if "|(){}+?".contains(plain) => extended.extend(['\\', plain]),
            (plain, None) => extended.push(plain),
        }
    }
    extended
}
