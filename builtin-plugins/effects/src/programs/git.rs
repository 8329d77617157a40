//! Git's own options, and the subcommands that touch the work tree. Each subcommand is an entry `git-NAME`.

use iaga_plugin_sdk::{EffectKind, paths, traits};

use super::{Call, is_among};
use crate::analysis::{Analysis, Machine};
use crate::code::Language;
use crate::found::Draft;
use crate::touch::{listed_in, somewhere_in};
use crate::unknown::{ANY_NAME, EVERY_LISTED, Origin, SOME, Shape, is_known};

/// Settings whose value git runs.
const COMMAND_SETTINGS: &str =
    "core.pager|core.editor|core.sshcommand|core.fsmonitor|sequence.editor|diff.external|pager.*";

const COMMAND_VARIABLES: [&str; 7] = [
    "GIT_PAGER",
    "PAGER",
    "GIT_SSH_COMMAND",
    "GIT_EXTERNAL_DIFF",
    "GIT_EDITOR",
    "GIT_SEQUENCE_EDITOR",
    "EDITOR",
];
/// Nobody keeps work in these.
const OUTPUT_FOLDERS: &str = "build|dist|out|target|tmp|coverage|node_modules|obj|.*|*cache*|*.egg-info";

impl Analysis<'_> {
    /// The root of the repository that git would find from here.
    pub fn work_tree(&self) -> String {
        let is_inside = self.context.machine == Machine::Local
            && paths::below(&self.shell.cwd, self.repository()).is_some();
        if is_inside { self.repository() } else { &self.shell.cwd }.to_owned()
    }

    pub fn current_branch(&mut self) -> String {
        let tree = self.work_tree();
        let of_scene = || self.scene.filter(|_| tree == self.repository())?.branch.clone();
        let on_disk = || {
            let head = self.content_on_disk(&format!("{tree}/.git/HEAD")).ok()?;
            Some(head.trim().strip_prefix("ref: refs/heads/")?.to_owned())
        };
        let known = self.branches.get(&tree).cloned().or_else(of_scene).or_else(on_disk);
        known.unwrap_or_else(|| self.unknowns.plain("the current branch"))
    }

    /// The target is a folder for `discards` and `rewrites`, and otherwise a branch.
    pub fn git_effect(&mut self, target: &str, traits: &[&'static str]) {
        let is_path = traits.contains(&traits::DISCARDS) || traits.contains(&traits::REWRITES);
        for target in
            self.unknowns.alternatives(&if is_path { self.locate(target) } else { target.to_owned() })
        {
            let name = if is_path { target.replace(SOME, "") } else { branch_in(&target).to_owned() };
            let mut draft = Draft::new(EffectKind::Git, self.target(&name), traits);
            draft.details.within = (!is_path).then(|| self.unknowns.spell(&self.work_tree()));
            self.report(draft);
        }
    }

    fn switch_to(&mut self, branch: String) {
        self.branches.insert(self.work_tree(), branch);
    }

    fn rewrite_work_tree(&mut self) {
        self.write(&somewhere_in(&self.work_tree()), &[]);
    }

    fn discard(&mut self, pathspecs: &[String]) {
        for pathspec in
            pathspecs.iter().filter(|pathspec| !pathspec.starts_with(":!") && !pathspec.starts_with(":^"))
        {
            let path = match pathspec.strip_prefix(":/") {
                Some(rest) => format!("{}/{rest}", self.work_tree()),
                None => pathspec.clone(),
            };
            let path = match path.strip_suffix(&format!("**/{ANY_NAME}")).or(path.strip_suffix(EVERY_LISTED))
            {
                Some(folder) => folder.to_owned(),
                None if paths::name(&path) == "*" => format!("{}/", paths::parent(&path)),
                None => path,
            };
            if self.is_folder(&path) {
                self.git_effect(&path, &[traits::DISCARDS]);
            }
            self.write(&self.files_at(&path), &[]);
        }
    }
}

pub fn git(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    analysis.apart(|this| {
        call.values("-C").iter().for_each(|folder| this.change_folder(folder));
        let place = |option, variable| {
            call.values(option).pop().or_else(|| this.shell.get(variable)?.first().cloned())
        };
        let around_its_store =
            || Some(place("--git-dir", "GIT_DIR")?.trim_end_matches('/').strip_suffix("/.git")?.to_owned());
        if let Some(tree) = place("--work-tree", "GIT_WORK_TREE").or_else(around_its_store) {
            this.change_folder(&tree);
        }
        let variables = COMMAND_VARIABLES.iter().filter_map(|name| this.shell.get(name)?.first().cloned());
        let (mut commands, mut aliases) = (variables.collect::<Vec<_>>(), Vec::new());
        for setting in call.values("-c") {
            let Some((key, value)) = setting.split_once('=') else { continue };
            if let Some(name) = key.strip_prefix("alias.") {
                aliases.push((name.to_owned(), value.to_owned()));
            } else if is_among(COMMAND_SETTINGS, &key.to_ascii_lowercase()) {
                commands.push(value.to_owned());
            }
        }
        for command in commands {
            COMMAND_VARIABLES.iter().for_each(|name| this.shell.restore(name, None));
            let output = this.run_code(Language::Shell, &command, &[], "");
            this.show(&output);
        }
        let Some((name, rest)) = call.operands.split_first().filter(|(_, rest)| *rest != ["-h"]) else {
            return String::new();
        };
        let mut output = String::new();
        for name in this.unknowns.alternatives(name) {
            let argv = [&[format!("git {name}")], rest].concat();
            let entry = this.as_program(&this.unknowns.spell(&argv[0]), |this| {
                this.run_entry(&format!("git-{name}"), &argv, call.stdin)
            });
            output += &entry.unwrap_or_else(|| {
                let given = aliases.iter().rfind(|(alias, _)| *alias == name).map(|(_, text)| text.clone());
                alias(this, given, &name, &argv)
            });
        }
        output
    })
}

/// An alias from the command line, from this action's `git config`, or from a config file.
fn alias(analysis: &mut Analysis<'_>, given: Option<String>, name: &str, argv: &[String]) -> String {
    let files = [format!("{}/.git/config", analysis.work_tree()), format!("{}/.gitconfig", analysis.home())];
    let on_disk = || files.iter().find_map(|path| alias_in(&analysis.content_on_disk(path).ok()?, name));
    let Some(text) = given.or_else(|| analysis.git_aliases.get(name).cloned()).or_else(on_disk) else {
        analysis.report_program(argv, &[traits::OPAQUE]);
        return analysis.output_of(argv, "");
    };
    let code = text.strip_prefix('!').map_or_else(|| format!("git {text}"), str::to_owned);
    analysis.run_code(Language::Shell, &format!("{code} \"$@\""), argv, "")
}

fn alias_in(config: &str, name: &str) -> Option<String> {
    let lines =
        config.lines().map(str::trim).skip_while(|line| !line.eq_ignore_ascii_case("[alias]")).skip(1);
    let mut settings =
        lines.take_while(|line| !line.starts_with('[')).filter_map(|line| line.split_once('='));
    settings.find(|(key, _)| key.trim() == name).map(|(_, text)| text.trim().trim_matches('"').to_owned())
}

pub fn set_alias(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    if let [.., key, text] = call.operands
        && let Some(name) = key.strip_prefix("alias.")
    {
        analysis.git_aliases.insert(name.to_owned(), text.clone());
    }
    String::new()
}

/// `checkout` and `switch`.
pub fn checkout(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    let looks_like_path = |word: &String| {
        let has_ending = paths::name(word)
            .rsplit_once('.')
            .is_some_and(|(_, ending)| ending.starts_with(char::is_alphabetic) && ending != "x");
        word.starts_with(['.', '/', ':']) || word.ends_with('/') || word.contains('*') || has_ending
    };
    let revisions = match (call.arguments.dashes, call.operands.first()) {
        _ if call.argv[0].ends_with("switch") => call.operands.len(),
        (Some(count), _) => count,
        (None, first) => usize::from(first.is_some_and(|word| !looks_like_path(word))),
    };
    let (revisions, pathspecs) = call.operands.split_at(revisions);
    if !pathspecs.is_empty() {
        analysis.discard(pathspecs);
        return String::new();
    }
    if call.has("-f|--force|--discard-changes") {
        analysis.git_effect(&analysis.work_tree(), &[traits::DISCARDS]);
    }
    call.values("-B|-C|--force-create")
        .iter()
        .for_each(|branch| analysis.git_effect(branch, &[traits::FORCES]));
    if !revisions.is_empty() || call.has("-f|--force") {
        analysis.rewrite_work_tree();
    }
    match call.values("-b|-B|-c|-C|--create|--force-create|--orphan").pop().or(revisions.first().cloned()) {
        Some(branch) if branch == "-" || call.has("-d|--detach") => {
            let unknown = analysis.unknowns.plain("another branch");
            analysis.switch_to(unknown);
        }
        Some(branch) if call.has("-t|--track") => {
            analysis.switch_to(branch.trim_start_matches("origin/").to_owned())
        }
        Some(branch) if branch != "HEAD" => analysis.switch_to(branch),
        _ => {}
    }
    String::new()
}

pub fn restore(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    analysis.discard(call.operands);
    String::new()
}

/// With paths, it is a delete of what git does not track there.
pub fn clean(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    for path in call.operands {
        match path.trim_end_matches('/') {
            "." | ":" | "*" | ".." => analysis.discard(std::slice::from_ref(path)),
            folder => {
                let name = paths::name(folder);
                if !call.has("-X") && !name.contains('.') && !is_among(OUTPUT_FOLDERS, name) {
                    analysis.git_effect(folder, &[traits::DISCARDS]);
                }
                analysis.delete(path, &[traits::RECURSIVE]);
            }
        }
    }
    String::new()
}

/// Subcommands that print files' contents: `REVISION:path` is the file, and a diff shows its paths.
pub fn show(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    let prints_lines = !call
        .has("--stat|--name-only|--name-status|--numstat|--shortstat|--quiet|-s|--no-patch|--summary|-e|-t")
        && (!call.argv[0].ends_with("log") || call.has("-p|-u|--patch|-L"));
    let mut content = String::new();
    for (nth, word) in call.operands.iter().enumerate().filter(|_| prints_lines) {
        let is_path = call.arguments.dashes.is_some_and(|count| nth >= count)
            || word.starts_with('/')
            || (word.contains('.') && !word.contains(".."));
        match word.rsplit_once(':') {
            Some((_, path)) if path.starts_with("./") => content += &analysis.read(path, &[]),
            Some(("", path)) if path.starts_with(['!', '^', '(']) => {}
            Some((_, path)) => content += &analysis.read(&format!("{}/{path}", analysis.work_tree()), &[]),
            None if is_path && word != "." => content += &analysis.read(word, &[]),
            None => {}
        }
    }
    if call.has("--name-only") {
        return somewhere_in(&analysis.work_tree()) + "\n";
    }
    let origin = Origin { dump: prints_lines, ..analysis.unknowns.origin(&content) };
    analysis.unknowns.add(&format!("$({})", call.argv[0]), Shape::Any, origin)
}

pub fn ls_files(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    let is_by_state = call.has("-d|--deleted|-m|--modified|-o|--others|-u|--unmerged|-k|--killed");
    let is_whole = !call.has("-i|--ignored") && (!is_by_state || call.has("-c|--cached"));
    listing(analysis, call.operands, is_whole)
}

/// Its first operand is a revision.
pub fn ls_tree(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    listing(analysis, call.skipping(1).operands, true)
}

fn listing(analysis: &Analysis<'_>, pathspecs: &[String], is_whole: bool) -> String {
    let files_in = if is_whole { listed_in } else { somewhere_in };
    let pattern = |pathspec: &str| match pathspec {
        "*" | "**" | "**/*" => files_in("."),
        ":/" | ":(top)" => files_in(&analysis.work_tree()),
        _ if pathspec.starts_with('*') => format!("./**/{pathspec}{SOME}"),
        _ if is_known(pathspec) && analysis.may_be_folder(pathspec) && !paths::is_glob(pathspec) => {
            files_in(pathspec)
        }
        _ => pathspec.to_owned(),
    };
    // Sparing some paths still takes all the rest.
    let is_spared =
        |pathspec: &&String| is_among(":!*|:^*|:(exclude*", pathspec.split('/').next().unwrap_or_default());
    let lines: String = pathspecs
        .iter()
        .filter(|pathspec| !is_spared(pathspec))
        .map(|pathspec| pattern(pathspec) + "\n")
        .collect();
    if lines.is_empty() { files_in(".") + "\n" } else { lines }
}

pub fn branch_in(reference: &str) -> &str {
    reference.strip_prefix("refs/heads/").or(reference.strip_prefix("heads/")).unwrap_or(reference)
}
