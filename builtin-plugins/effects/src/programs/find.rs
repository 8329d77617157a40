//! Programs that list files. Their output is a pattern for the paths that they would print.

use iaga_plugin_sdk::{paths, traits};

use super::wrappers::for_each;
use super::{Call, is_among};
use crate::analysis::Analysis;
use crate::touch::listed_in;
use crate::unknown::{ANY_NAME, SOME};

/// A listing that no filter has narrowed.
pub const EVERY_NAME: &str = "*\n";
/// They have a value, and leave every file a possible match.
const WIDE: &str = "-maxdepth|-mindepth|-regextype|-printf|-D";
const WITHOUT_VALUE: &str = "-empty|-readable|-writable|-executable|-nouser|-nogroup|-false|-prune";
const NEUTRAL: &str =
    "-print|-print0|-ls|-depth|-xdev|-mount|-follow|-a|-and|-true|-quit|-daystart|-noleaf|(|)";

#[derive(Default)]
struct Expression<'e> {
    names: Vec<String>,
    /// Some test leaves files out.
    narrowed: bool,
    /// A branch of `-o` has no name test.
    any_name: bool,
    only_below: bool,
    one_level: bool,
    deletes: bool,
    commands: Vec<&'e [String]>,
    outputs: Vec<&'e String>,
}

pub fn find(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    let start = call.argv[1..].iter().take_while(|word| is_among("-H|-L|-P|-O*|-E|-x|-s", word)).count() + 1;
    let roots = call.argv[start..].iter().take_while(|word| !word.starts_with(['-', '(', '!'])).count();
    let (roots, words) = call.argv[start..].split_at(roots);
    let here = [".".to_owned()];
    let roots = if roots.is_empty() { &here } else { roots };
    let expression = Expression::parse(words);
    if !analysis.spend(roots.len().saturating_mul(expression.names.len() + 1).saturating_mul(4096)) {
        return String::new();
    }
    let patterns: Vec<_> = roots.iter().flat_map(|root| expression.patterns(root)).collect();
    expression.outputs.iter().for_each(|path| analysis.write(path, &[]));
    if expression.deletes && expression.narrowed {
        patterns.iter().for_each(|pattern| analysis.delete(pattern, &[traits::RECURSIVE]));
    } else if expression.deletes {
        let below = if expression.only_below || expression.one_level { "/*" } else { "" };
        roots.iter().for_each(|root| analysis.delete(&format!("{root}{below}"), &[traits::RECURSIVE]));
    }
    if expression.commands.is_empty() {
        return patterns.join("\n") + "\n";
    }
    let run = |command: &&[String]| for_each(analysis, command, "{}", patterns.iter().map(String::as_str));
    expression.commands.iter().map(run).collect()
}

impl<'e> Expression<'e> {
    fn parse(mut words: &'e [String]) -> Self {
        let (mut parsed, mut negated) = (Self::default(), false);
        // The names before this index belong to earlier branches.
        let mut branch = 0;
        let mut pruned = false;
        while let [word, rest @ ..] = words {
            let mut used = 1;
            match (word.as_str(), rest.first()) {
                ("-exec" | "-execdir" | "-ok" | "-okdir", _) => {
                    used = rest.iter().position(|word| word == ";" || word == "+").unwrap_or(rest.len());
                    parsed.commands.push(&rest[..used]);
                    used += 1;
                }
                ("-name" | "-iname" | "-path" | "-ipath" | "-wholename", Some(glob)) => {
                    parsed.names.extend((!negated).then(|| paths::name(glob).to_owned()));
                    // Sparing some names still takes all the rest.
                    parsed.narrowed |= glob != "*" && !negated;
                }
                ("-fprint" | "-fprint0" | "-fprintf" | "-fls", Some(path)) => parsed.outputs.push(path),
                ("-type", Some(kind)) => parsed.narrowed |= kind != "f",
                ("-delete", _) => (parsed.deletes, used) = (true, 0),
                ("-prune", Some(next)) if is_among("-o|-or|)", next) => {
                    parsed.names.clear();
                    (parsed.narrowed, parsed.any_name, pruned, branch, used) = (true, false, true, 0, 0);
                }
                ("-o" | "-or", _) => {
                    parsed.any_name |= parsed.names.len() == branch && !std::mem::take(&mut pruned);
                    (branch, used) = (parsed.names.len(), 0);
                }
                (word, value) if is_among(WIDE, word) => {
                    parsed.only_below |= word == "-mindepth";
                    parsed.one_level |= word == "-maxdepth" && value.is_some_and(|depth| depth == "1");
                }
                (word, _) if is_among(NEUTRAL, word) || !word.starts_with('-') || word == "-not" => used = 0,
                (word, _) => (parsed.narrowed, used) = (true, usize::from(!is_among(WITHOUT_VALUE, word))),
            }
            negated = word == "!" || word == "-not";
            words = rest.get(used..).unwrap_or_default();
        }
        parsed.any_name |= parsed.names.len() == branch;
        parsed
    }

    fn patterns(&self, root: &str) -> Vec<String> {
        let (root, depth) = (root.trim_end_matches('/'), if self.one_level { "" } else { "**/" });
        let some = String::from_iter(self.narrowed.then_some(SOME));
        let names = self.names.iter().map(String::as_str).chain(self.any_name.then_some("*"));
        names.map(|name| format!("{root}/{depth}{name}{some}")).collect()
    }
}

pub fn fd(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    let starts_command = |word: &String| is_among("-x|--exec|-X|--exec-batch", word);
    let split = call.argv.iter().position(starts_command).unwrap_or(call.argv.len());
    let operands = &call.operands[..call.arguments.positions.iter().filter(|&&at| at < split).count()];
    let name = match (call.values("-e|--extension").pop(), operands.first()) {
        (Some(ending), _) => format!("*.{ending}"),
        (None, Some(glob)) if call.has("-g|--glob") => glob.clone(),
        (None, pattern) => pattern.and_then(|pattern| glob_for(pattern)).unwrap_or_else(|| "*".to_owned()),
    };
    let here = [".".to_owned()];
    let roots = operands.get(1..).filter(|roots| !roots.is_empty()).unwrap_or(&here);
    let is_whole = operands.first().is_none_or(|pattern| matches!(pattern.as_str(), "" | "." | ".*" | "*"))
        && call.values("-t|--type").iter().all(|kind| is_among("f|file", kind))
        && !call
            .has("-e|--extension|-S|--size|--changed-*|--change-*|--newer|--older|-o|--owner|-d|--*-depth");
    let pattern = |root: &String| if is_whole { listed_in(root) } else { format!("{root}/**/{name}{SOME}") };
    let patterns: Vec<_> = roots.iter().map(pattern).collect();
    let Some(command) = call.argv.get(split + 1..) else { return patterns.join("\n") + "\n" };
    let mut command: Vec<_> = command.iter().take_while(|word| *word != ";").cloned().collect();
    if !command.iter().any(|word| word.contains("{}")) {
        command.push("{}".to_owned());
    }
    for_each(analysis, &command, "{}", patterns.iter().map(String::as_str))
}

pub fn ls(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    if call.has("-l|-n|-g|-o|-s|-i") {
        return analysis.output_of(call.argv, "");
    }
    let line = |path: &String| {
        let is_itself = call.has("-d|--directory")
            || paths::is_glob(path)
            || paths::name(path).contains('.') && !path.ends_with('.');
        format!("{}\n", if is_itself { path } else { ANY_NAME })
    };
    match call.operands {
        [] if call.has("-I|--ignore|--hide") => format!("{ANY_NAME}\n"),
        [] => EVERY_NAME.to_owned(),
        paths => paths.iter().map(line).collect(),
    }
}

/// The names that a simple regular expression finds.
pub fn glob_for(pattern: &str) -> Option<String> {
    let is_simple = !pattern.contains(['|', '(', '[', '*', '+', '/', ' ']) && pattern != ".";
    let start = if pattern.starts_with('^') { "" } else { "*" };
    let end = if pattern.ends_with('$') { "" } else { "*" };
    is_simple.then(|| format!("{start}{}{end}", pattern.replace(['^', '$', '\\'], "")))
}
