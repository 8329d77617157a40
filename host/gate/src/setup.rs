//! What a door asks for when it opens the gate.

use std::fs::DirBuilder;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::PathBuf;
use std::sync::Arc;

use iaga_config::{ConfigFile, Environment};
use iaga_kernel::{Kernel, Lifetime, Progress};
use iaga_ledger::{Ledger, Tuning};
use iaga_receipts::Signer;

use iaga_supply_chain::{Trust, TrustedKeys};
use iaga_types::LoadError;

use crate::{GateError, Models, PluginSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Door {
    /// Judges actions that run on other machines, by the profiles in the ledger.
    Server,
    /// Judges a request as a server would, without storing the config's profiles.
    Command,
    /// Judges an action on this machine, and reads nothing from the working directory.
    Hook,
}

#[derive(Clone, Debug)]
pub struct Setup {
    pub environment: Environment,
    pub door: Door,
    /// Read after the data folder's `config.yaml`, and wins over it.
    pub config: Option<PathBuf>,
    /// Wins over the configs' `policy`.
    pub policy: Option<PathBuf>,
    /// Observe mode, for every agent.
    pub observe: bool,
    pub progress: Progress,
}

impl Setup {
    pub fn open_ledger(&self) -> Result<Ledger, GateError> {
        let location = self.environment.ledger()?;
        location.file().map(|path| self.environment.prepare_for(path)).transpose()?;
        Ok(Ledger::open(&location, if self.door == Door::Server { Tuning::Server } else { Tuning::Short })?)
    }

    /// For a reader, which should leave no file behind.
    pub fn existing_ledger(&self) -> Result<Option<Ledger>, GateError> {
        self.environment
            .ledger()?
            .file()
            .is_none_or(|path| path.exists())
            .then(|| self.open_ledger())
            .transpose()
    }

    pub fn signer(&self) -> Result<Signer, GateError> {
        let path = &self.environment.signer_key;
        self.environment.prepare_for(path)?;
        let signer = Signer::load_or_create(path)?;
        if self.is_key_exposed() {
            tracing::warn!("other users can open the signing key {}: run chmod 600 on it", path.display());
        }
        Ok(signer)
    }

    /// A group may read it, as a Kubernetes secret's must.
    pub fn is_key_exposed(&self) -> bool {
        self.environment.signer_key.metadata().is_ok_and(|file| file.mode() & 0o027 != 0)
    }

    /// In rising precedence.
    pub fn configs(&self) -> Result<Vec<ConfigFile>, GateError> {
        let named = self.config.as_deref().map(ConfigFile::read).transpose()?;
        Ok(ConfigFile::read_if_present(&self.environment.config_file())?.into_iter().chain(named).collect())
    }

    /// The keys of `iaga plugins trust`, and each config's trust policy.
    pub fn trust(&self, configs: &[ConfigFile]) -> Result<Trust, LoadError> {
        let file = self.environment.trusted_keys();
        let keys =
            TrustedKeys::read_if_present(&file).map_err(|error| LoadError::new(file.display(), error))?;
        Ok(Trust::from(keys).and(configs.iter().map(|file| file.config.trust.clone())))
    }

    pub fn installed_plugin(&self, name: &str) -> PathBuf {
        self.environment.installed_plugins().join(format!("{name}.wasm"))
    }

    /// Those that hold a key, or what agents have done.
    pub fn secret_files(&self) -> Vec<PathBuf> {
        let Environment { data_folder, signer_key, .. } = &self.environment;
        let mut paths = vec![data_folder.clone(), signer_key.clone()];
        if let Ok(iaga_types::Location::Sqlite(ledger)) = self.environment.ledger() {
            paths.extend(["", "-wal", "-shm"].map(|suffix| format!("{}{suffix}", ledger.display()).into()));
        }
        paths
    }

    /// The files and folders that the guard depends on, and that an agent must leave alone.
    pub fn own_files(&self, plugins: Option<&PluginSet>) -> Vec<PathBuf> {
        let mut paths = self.secret_files();
        paths.push(self.environment.cache_folder.clone());
        paths.extend(
            [&self.config, &self.environment.threat_feed]
                .into_iter()
                .flatten()
                .cloned()
                .chain(std::env::current_exe()),
        );
        if let Some(PluginSet { policy, configs, .. }) = plugins {
            let models = Models::wanted(self, configs).into_values().map(|model| model.path.clone());
            paths.extend(configs.iter().map(|file| file.path.clone()).chain(policy.clone()).chain(models));
        }
        paths
    }

    /// Without a cache, each hook would compile the plugins again.
    pub fn check_cache(&self) -> Result<(), GateError> {
        let folder = &self.environment.cache_folder;
        self.environment.prepare_for(folder)?;
        let tried = DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(folder)
            .and_then(|()| tempfile::tempfile_in(folder));
        let refused =
            |error| LoadError::new(folder.display(), format!("cannot keep compiled code here: {error}"));
        Ok(tried.map(drop).map_err(refused)?)
    }

    pub(crate) fn plugin_folders(&self) -> Vec<PathBuf> {
        let (installed, extra) = (self.environment.installed_plugins(), &self.environment.plugin_folder);
        let is_same = || extra.canonicalize().ok() == installed.canonicalize().ok();
        if self.door == Door::Hook || is_same() { vec![installed] } else { vec![installed, extra.clone()] }
    }

    pub(crate) fn kernel(&self) -> Result<Arc<Kernel>, GateError> {
        let cache = &self.environment.cache_folder;
        // Without a cache, plugins are compiled at every start, and the kernel says so.
        self.environment.prepare_for(cache).ok();
        let lifetime = if self.door == Door::Server { Lifetime::Server } else { Lifetime::Short };
        Ok(Arc::new(Kernel::new(cache.clone(), lifetime, self.progress)?))
    }
}
