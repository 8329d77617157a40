//! The config file.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use iaga_supply_chain::TrustPolicy;
use iaga_types::{ModelOptions, PluginOptions, Problem, Profile, Workspace};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};

use crate::syntax::Syntax;
use crate::{ConfigError, read_text};

const NAMES_IN_WORKING_DIRECTORY: [&str; 3] =
    ["iaga-sentinel.yaml", "iaga-sentinel.yml", "iaga-sentinel.json"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "profiles, workspaces, plugins, trust, policy or models")]
pub struct Config {
    #[serde(deserialize_with = "blank_is_empty")]
    pub profiles: Vec<Profile>,
    #[serde(deserialize_with = "blank_is_empty")]
    pub workspaces: Vec<Workspace>,
    #[serde(deserialize_with = "blanks_are_empty", skip_serializing_if = "BTreeMap::is_empty")]
    pub plugins: BTreeMap<String, PluginOptions>,
    #[serde(deserialize_with = "blank_is_empty", skip_serializing)]
    pub trust: TrustPolicy,
    /// A Dictum file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy: Option<PathBuf>,
    #[serde(deserialize_with = "blank_is_empty", skip_serializing_if = "BTreeMap::is_empty")]
    pub models: BTreeMap<String, ModelOptions>,
    /// Older files have this key, which never had a meaning.
    #[serde(skip_serializing)]
    vault: IgnoredAny,
}

fn blanks_are_empty<'de, D: Deserializer<'de>>(
    section: D,
) -> Result<BTreeMap<String, PluginOptions>, D::Error> {
    let entries: BTreeMap<String, Option<PluginOptions>> = blank_is_empty(section)?;
    Ok(entries.into_iter().map(|(name, options)| (name, options.unwrap_or_default())).collect())
}

/// A section whose entries are all commented out.
fn blank_is_empty<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    section: D,
) -> Result<T, D::Error> {
    Option::deserialize(section).map(Option::unwrap_or_default)
}

/// A config and the text that it came from.
#[derive(Clone, Debug)]
pub struct ConfigFile {
    pub config: Config,
    pub path: PathBuf,
    text: String,
}

impl ConfigFile {
    pub fn read(path: &Path) -> Result<Self, ConfigError> {
        Self::parse(path, read_text(path)?)
    }

    /// A broken link counts as present: a config that has gone missing must not go unnoticed.
    pub fn read_if_present(path: &Path) -> Result<Option<Self>, ConfigError> {
        path.symlink_metadata().is_ok().then(|| Self::read(path)).transpose()
    }

    /// The file that `serve` and `inspect` use.
    pub fn find_in_working_directory() -> Option<PathBuf> {
        NAMES_IN_WORKING_DIRECTORY.iter().map(PathBuf::from).find(|path| path.symlink_metadata().is_ok())
    }

    pub fn parse(path: &Path, text: String) -> Result<Self, ConfigError> {
        let config: Option<Config> = Syntax::of(path)
            .parse(&text)
            .map_err(|message| ConfigError { path: path.to_owned(), message })?;
        let mut config = config.unwrap_or_default();
        let models = config.models.values_mut().map(|model| &mut model.path);
        for named in config.policy.iter_mut().chain(models).chain(config.trust.paths_mut()) {
            *named = resolve(&path.with_file_name(""), named);
        }
        let file = Self { config, path: path.to_owned(), text };
        file.config.check().map_err(|problem| file.blame(&problem))?;
        Ok(file)
    }

    /// Finds the line of a problem that was noticed after parsing.
    pub fn blame(&self, problem: &Problem) -> ConfigError {
        let line = Syntax::of(&self.path).line_of(&self.text, problem);
        let message = line.map_or_else(|| problem.to_string(), |line| format!("{problem} at line {line}"));
        ConfigError { path: self.path.clone(), message }
    }
}

impl Config {
    pub fn new(profiles: Vec<Profile>, workspaces: Vec<Workspace>) -> Self {
        Self { profiles, workspaces, ..Self::default() }
    }

    pub fn sets_up_plugins(&self) -> bool {
        !self.plugins.is_empty()
            || !self.models.is_empty()
            || self.policy.is_some()
            || self.trust != TrustPolicy::default()
    }

    pub fn to_yaml(&self) -> Result<String, serde_saphyr::SerializeError> {
        serde_saphyr::to_string(self)
    }

    fn check(&self) -> Result<(), Problem> {
        check_list("profiles", "agentId", self.profiles.iter().map(|p| (&p.agent_id, p.check())))?;
        check_list("workspaces", "workspaceId", self.workspaces.iter().map(|w| (&w.workspace_id, w.check())))
    }
}

/// A path in a settings file starts at `folder`, or with `~` at the home folder.
pub fn resolve(folder: &Path, named: &Path) -> PathBuf {
    match (named.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(named),
    }
}

fn check_list<'a>(
    list: &str,
    id_key: &str,
    items: impl Iterator<Item = (&'a String, Result<(), Problem>)>,
) -> Result<(), Problem> {
    let mut seen = HashSet::new();
    for (index, (id, checked)) in items.enumerate() {
        checked.map_err(|problem| problem.within(list, index))?;
        if !seen.insert(id) {
            return Err(Problem::new(id_key, format!("{id:?} is defined twice")).within(list, index));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "profiles:\n  - agentId: bot\n    role: builder\n    baselineActionTypes: [file_read]\n\
                         workspaces:\n  - workspaceId: ws\n    tools:\n      - toolName: t\n        maxDecision: review\n";

    fn yaml(name: &str, text: &str) -> Result<String, String> {
        let file = ConfigFile::parse(Path::new(name), text.to_owned()).map_err(|error| error.to_string())?;
        Ok(file.config.to_yaml().unwrap())
    }

    #[test]
    fn a_file_as_people_save_it_reads_like_a_clean_one() {
        let clean = yaml("c.yaml", CLEAN).unwrap();
        for text in [
            format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
            format!("---\n# notes\n\n{}vault: []\n", CLEAN.replace('\n', "  \n\n")),
            CLEAN.replace("builder", "Builder").replace("file_read", "FILE_READ").replace("review", "Review"),
            format!("{CLEAN}    thresholdReview: 35.0\n"),
            format!("{CLEAN}---\n"),
            clean.clone(),
        ] {
            assert_eq!(yaml("C.YML", &text).unwrap(), clean);
        }
        for text in ["", "# nothing yet\n", "profiles:\n", "workspaces:\nplugins:\n# a: {}\nmodels:\n"] {
            assert_eq!(yaml("c.yaml", text).unwrap(), Config::default().to_yaml().unwrap());
        }
    }

    #[test]
    fn an_error_names_the_file_the_key_and_the_line() {
        let twice = "{\"profiles\": [\n{\"agentId\": \"a\"},\n{\"agentId\": \"a\"}\n]}";
        for (name, text, key, line) in [
            ("c.yaml", CLEAN.replace("role", "rol"), "profiles[0].rol", 3),
            ("c.yaml", CLEAN.replace("builder", "boss"), "profiles[0].role", 3),
            ("c.yaml", CLEAN.replace("file_read", "teleport"), "profiles[0].baselineActionTypes[0]", 4),
            ("c.yaml", CLEAN.replace("[file_read]", ""), "profiles[0].baselineActionTypes", 4),
            ("c.yaml", CLEAN.replace("review", "maybe"), "workspaces[0].tools[0].maxDecision", 9),
            ("c.yaml", format!("{CLEAN}    thresholdReview: 90\n"), "workspaces[0].thresholdReview", 10),
            ("c.yaml", format!("{CLEAN}    thresholdBlock: 20\n"), "workspaces[0].thresholdReview", 6),
            (
                "c.yaml",
                format!("{CLEAN}  - tenantId: t\n    workspaceId: ws\n"),
                "workspaces[1].workspaceId",
                11,
            ),
            ("c.json", twice.to_owned(), "profiles[1].agentId", 3),
            ("c.json", twice.replacen("agentId", "agent", 1), "profiles[0].agent", 2),
        ] {
            let error = yaml(name, &text).unwrap_err();
            assert!(error.starts_with(&format!("{name}: {key}: ")), "{error}");
            assert!(error.contains(&format!("line {line}")), "{error}");
        }
        assert!(yaml("c.yaml", &format!("{CLEAN}---\n{CLEAN}")).unwrap_err().contains("a second document"));
    }
}
