//! Puts the hook into an agent's settings, takes it out, and says whether it is there.

use std::io::{self, Write};
use std::path::{Path, PathBuf, absolute};
use std::{env, fs};

use iaga_config::{ConfigError, read_text, variable};
use iaga_gate::Setup;
use iaga_types::Location;
use jsonc_parser::cst::CstRootNode;

use crate::{Agent, layout};

/// An agent may be started without these, and must still use the same files.
const PINNED_VARIABLES: [&str; 3] =
    ["IAGA_SENTINEL_HOME", "IAGA_SENTINEL_CACHE_DIR", "IAGA_SENTINEL_SIGNER_KEY_PATH"];
const SWITCHES_OFF: [(&str, bool); 2] = [("/disableAllHooks", true), ("/hooksConfig/enabled", false)];

/// One agent's settings file.
pub struct Settings {
    pub agent: Agent,
    pub path: PathBuf,
}

#[derive(Default)]
pub struct Status {
    pub commands: Vec<String>,
    /// What would keep the hook from running.
    pub problems: Vec<String>,
}

impl Settings {
    /// The project's, or else the user's.
    pub fn of(agent: Agent, project: Option<&Path>) -> Option<Self> {
        let path =
            project.map_or_else(|| agent.user_settings(), |project| Some(agent.project_settings(project)))?;
        Some(Self { agent, path })
    }

    /// All that hold in `project`.
    pub fn all(agent: Agent, project: &Path) -> Vec<Self> {
        let mut paths = agent.all_settings(project);
        paths.dedup();
        paths.into_iter().map(|path| Self { agent, path }).collect()
    }

    /// Returns whether the file changed.
    pub fn install(&self, command: &str) -> Result<bool, ConfigError> {
        self.edit(|settings| layout::add(settings, self.agent, command))
    }

    /// Returns whether the file changed.
    pub fn uninstall(&self) -> Result<bool, ConfigError> {
        self.edit(|settings| {
            layout::remove(settings);
            Ok(())
        })
    }

    pub fn status(&self) -> Result<Status, ConfigError> {
        let settings = self.parse(&self.read()?)?;
        let (commands, values) = (layout::commands(&settings), settings.to_serde_value().unwrap_or_default());
        let programs = commands.iter().filter_map(|command| layout::program_of(command));
        let gone = programs.filter(|program| program.starts_with('/') && !Path::new(program).exists());
        let off =
            SWITCHES_OFF.iter().filter(|(key, off)| values.pointer(key).is_some_and(|value| value == off));
        let problems = gone
            .map(|program| format!("{program} is gone: run `iaga hooks install {}` again", self.agent))
            .chain(off.map(|(key, off)| {
                format!("hooks are switched off by `{}: {off}`", key[1..].replace('/', "."))
            }));
        Ok(Status { problems: problems.collect(), commands })
    }

    fn edit(&self, change: impl FnOnce(&CstRootNode) -> Result<(), String>) -> Result<bool, ConfigError> {
        let old = self.read()?;
        let settings = self.parse(&old)?;
        change(&settings).map_err(|message| self.error(message))?;
        let new = format!("{}{settings}", if old.starts_with('\u{feff}') { "\u{feff}" } else { "" });
        if new != old {
            replace(&self.path, &new).map_err(|error| self.error(error))?;
        }
        Ok(new != old)
    }

    fn read(&self) -> Result<String, ConfigError> {
        if self.path.symlink_metadata().is_ok() { read_text(&self.path) } else { Ok(String::new()) }
    }

    fn parse(&self, text: &str) -> Result<CstRootNode, ConfigError> {
        layout::parse(text).map_err(|error| self.error(error))
    }

    fn error(&self, cause: impl std::fmt::Display) -> ConfigError {
        ConfigError { path: self.path.clone(), message: format!("{cause} (the file was left as it is)") }
    }
}

/// The agents that this user has run, or Claude Code if there are none.
pub fn agents_in_use() -> Vec<Agent> {
    let used =
        Agent::ALL.into_iter().filter(|agent| agent.user_folder().is_some_and(|folder| folder.is_dir()));
    Some(used.collect::<Vec<_>>()).filter(|agents| !agents.is_empty()).unwrap_or(vec![Agent::ClaudeCode])
}

/// The command line that runs the hook with this set-up, from any folder.
pub fn command(agent: Agent, setup: &Setup) -> io::Result<String> {
    let quoted = |path: &Path| -> io::Result<String> {
        let path = absolute(path)?;
        let text =
            path.to_str().ok_or_else(|| io::Error::other(format!("{} is not UTF-8", path.display())))?;
        Ok(shlex::try_quote(text).map_err(io::Error::other)?.into_owned())
    };
    let mut words = Vec::new();
    for (name, path) in PINNED_VARIABLES.iter().filter_map(|name| Some((name, variable(name)?))) {
        words.push(format!("{name}={}", quoted(path.as_ref())?));
    }
    words.push(format!("{} hook {agent}", quoted(&env::current_exe()?)?));
    // A project often sets DATABASE_URL for its own database.
    let ledger = setup.environment.ledger().map_err(io::Error::other)?;
    if ledger.holds_password() {
        return Err(io::Error::other(
            "the agent's settings would show the database's password: use PGPASSWORD, or a server with IAGA_BASE_URL",
        ));
    }
    words.push(match ledger {
        Location::Sqlite(path) => format!("--db {}", quoted(&path)?),
        Location::Postgres(url) => format!("--db {}", shlex::try_quote(&url).map_err(io::Error::other)?),
    });
    for (flag, path) in [("--config", &setup.config), ("--policy", &setup.policy)] {
        words.extend(path.as_deref().map(quoted).transpose()?.map(|path| format!("{flag} {path}")));
    }
    words.extend(setup.observe.then(|| "--observe".to_owned()));
    Ok(words.join(" "))
}

/// All at once, through a symbolic link if the file is one, and with its permissions.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| absolute(path))?;
    let folder = path.parent().ok_or(io::ErrorKind::InvalidFilename)?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
