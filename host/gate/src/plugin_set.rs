//! Plugins, settings, policy and models that load together or not at all.

use std::path::PathBuf;
use std::sync::Arc;

use iaga_config::{ConfigError, ConfigFile};
use iaga_kernel::{Candidate, Inference, Inspection, Kernel, Outcome, Plugin, Snapshot};
use iaga_ledger::{Document, Ledger};
use iaga_types::{ActionType, LoadError, Problem, Profile, Rule, Workspace};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::catalog::{self, Catalog};
use crate::feed::{Feed, FeedFile};
use crate::{Door, GateError, Listed, Listing, Models, Setup, names, settings};

#[derive(Clone)]
pub struct PluginSet {
    pub(crate) snapshot: Snapshot,
    pub(crate) document: Arc<Document>,
    pub models: Arc<Models>,
    pub(crate) feed_file: Option<Arc<FeedFile>>,
    /// Once it has been added.
    pub feed: Option<Arc<Feed>>,
    /// The Dictum file.
    pub policy: Option<PathBuf>,
    /// In rising precedence.
    pub configs: Vec<ConfigFile>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ToolError(String);

impl PluginSet {
    pub fn load(setup: &Setup) -> Result<Self, GateError> {
        Self::load_into(&setup.kernel()?, setup)
    }

    pub(crate) fn load_into(kernel: &Arc<Kernel>, setup: &Setup) -> Result<Self, GateError> {
        let configs = setup.configs()?;
        let candidates = Catalog::of(setup, &configs, None)?.into_candidates()?;
        Self::assemble(kernel, setup, configs, candidates)
    }

    pub(crate) fn assemble(
        kernel: &Arc<Kernel>,
        setup: &Setup,
        configs: Vec<ConfigFile>,
        mut candidates: Vec<Candidate>,
    ) -> Result<Self, GateError> {
        settings::check_names(&candidates, &configs)?;
        let models = Models::load(Models::wanted(setup, &configs))?;
        let policy =
            setup.policy.clone().or_else(|| configs.iter().rev().find_map(|file| file.config.policy.clone()));

        settings::check_policy(setup, &configs)?;
        settings::apply_files(&mut candidates, setup, policy.as_deref(), &models)?;

        let mut set = Self { policy, configs, ..Self::new(kernel, candidates, Arc::new(models))? };
        set.feed_file = FeedFile::read(setup, &set)?.map(Arc::new);
        // A hook leaves the rest until an action needs them.
        set.prepare(|plugin| {
            if setup.door == Door::Hook {
                plugin.has_settings() && plugin.may_inspect()
            } else {
                plugin.may_inspect() || plugin.has_settings()
            }
        })?;
        set.configs.iter().try_for_each(|file| set.check_config(file))?;
        Ok(set)
    }

    /// The built-ins with no settings, for their tools. It reads none of the operator's files.
    pub fn builtins(setup: &Setup) -> Result<Self, GateError> {
        let mut candidates = Catalog::builtins().into_candidates()?;
        settings::apply_options(&mut candidates, &[]);
        Self::new(&setup.kernel()?, candidates, Arc::default())
    }

    pub(crate) fn new(
        kernel: &Arc<Kernel>,
        candidates: Vec<Candidate>,
        models: Arc<Models>,
    ) -> Result<Self, GateError> {
        let snapshot = Snapshot::new(kernel, candidates, &(Arc::clone(&models) as Arc<dyn Inference>))?;
        let described = json!({ "plugins": snapshot.describe(), "models": models.describe() });
        let document = Arc::new(Document::new(described.to_string()));
        Ok(Self {
            snapshot,
            document,
            models,
            policy: None,
            configs: Vec::new(),
            feed_file: None,
            feed: None,
        })
    }

    /// What would load, and what would keep it from loading.
    pub fn survey(setup: &Setup) -> Result<Listing, GateError> {
        match Self::load(setup) {
            Ok(set) => Ok(set.listing(setup)),
            Err(GateError::Load(errors)) => {
                let catalog =
                    Catalog::of(setup, &setup.configs().unwrap_or_default(), None).unwrap_or_default();
                let sound =
                    catalog.candidates.iter().filter(|one| errors.iter().all(|error| error.path != one.path));
                Ok(Listing::new(setup, sound.map(Listed::from).collect(), errors))
            }
            Err(error) => Err(error),
        }
    }

    /// Compiles all that a verdict may need, so that no later process waits for it.
    pub fn warm(&self) -> Result<(), GateError> {
        self.prepare(Plugin::may_inspect)?;
        let lost = self.snapshot.plugins().iter().find(|plugin| plugin.may_inspect() && !plugin.is_cached());
        let problem = "its compiled code could not be kept, so each call would compile it again";
        lost.map_or(Ok(()), |plugin| Err(named(plugin, LoadError::new(&plugin.path, problem)).into()))
    }

    /// For a second thread, ahead of an action. It starts from the last plugin, and leaves
    /// any failure for the verdict to meet.
    pub(crate) fn prepare_ahead(&self, kind: ActionType) {
        for plugin in
            self.snapshot.plugins().iter().rev().filter(|plugin| plugin.always_applies_to(kind.as_str()))
        {
            plugin.prepare().ok();
        }
    }

    fn prepare(&self, is_wanted: impl Fn(&Plugin) -> bool) -> Result<(), GateError> {
        let wanted = self.snapshot.plugins().iter().filter(|plugin| is_wanted(plugin));
        let failed = |plugin: &Arc<Plugin>| {
            let mut error = named(plugin, plugin.prepare().err()?);
            let options = Problem::at(["plugins", plugin.name()], "see its options");
            let file = self.configs.iter().rfind(|file| file.config.plugins.contains_key(plugin.name()));
            error.error.extend(file.map(|file| format!(" ({})", file.blame(&options))));
            Some(error)
        };
        let errors: Vec<_> = wanted.filter_map(failed).collect();
        if errors.is_empty() { Ok(()) } else { Err(errors.into()) }
    }

    /// With capture on, the ledger keeps the bytes of every plugin that a replay may need.
    pub(crate) fn keep_for_replay(&self, setup: &Setup, ledger: &Ledger) -> Result<(), GateError> {
        for plugin in
            self.snapshot.plugins().iter().filter(|plugin| setup.environment.capture && plugin.is_inspector())
        {
            let digest = &plugin.manifest().plugin_sha256;
            if !ledger.has_component(digest)? {
                ledger.keep_component(digest, self.component(plugin.name())?)?;
            }
        }
        Ok(())
    }

    pub(crate) fn inspect(&self, inspection: &Inspection<'_>) -> Outcome {
        match self.feed.as_deref() {
            Some(Feed::Sifted(sifted)) => sifted.inspect(&self.snapshot, inspection),
            _ => self.snapshot.inspect(inspection),
        }
    }

    /// `None` when each must be inspected alone.
    pub(crate) fn inspect_together(&self, inspections: &[Inspection<'_>]) -> Option<Vec<Outcome>> {
        match self.feed.as_deref() {
            Some(Feed::Sifted(_)) => None,
            _ => self.snapshot.inspect_together(inspections),
        }
    }

    /// `None` when the endpoint does not want the event.
    pub fn render(
        &self,
        sink: &str,
        event: &iaga_kernel::Event,
        endpoint: &iaga_kernel::Endpoint,
    ) -> Result<Option<iaga_kernel::HttpRequest>, ToolError> {
        self.plugin(sink)?.render(event, endpoint).map_err(ToolError)
    }

    pub fn listing(&self, setup: &Setup) -> Listing {
        let plugins = self.snapshot.plugins().iter().map(|plugin| Listed::from(&**plugin));
        Listing::new(setup, plugins.collect(), Vec::new())
    }

    pub fn digest(&self) -> &str {
        self.document.digest()
    }

    /// A plugin's own bytes.
    pub fn component(&self, plugin: &str) -> Result<&[u8], ToolError> {
        self.plugin(plugin)?.component().map_err(|error| ToolError(error.to_string()))
    }

    pub fn call<T: DeserializeOwned>(
        &self,
        plugin: &str,
        function: &str,
        arguments: &impl Serialize,
    ) -> Result<T, ToolError> {
        let answer = call(self.plugin(plugin)?, function, arguments)?;
        answer.ok_or_else(|| ToolError(format!("plugin {plugin} has no function {function}")))
    }

    /// Calls a function that takes no arguments.
    pub fn ask<T: DeserializeOwned>(&self, plugin: &str, function: &str) -> Result<T, ToolError> {
        self.call(plugin, function, &json!({}))
    }

    /// Every rule that the plugins declare.
    pub fn rules(&self) -> Result<Vec<Rule>, ToolError> {
        let mut rules = Vec::new();
        for plugin in self.snapshot.plugins().iter().filter(|plugin| plugin.may_inspect()) {
            let declared: Vec<Rule> = call(plugin, "rules", &json!({}))?.unwrap_or_default();
            rules.extend(declared.into_iter().map(|rule| Rule { plugin: plugin.name().to_owned(), ..rule }));
        }
        Ok(rules)
    }

    /// Only plugins know what a `guard` block may hold.
    pub fn check_profile(&self, profile: &Profile) -> Result<(), Problem> {
        let judges = self.snapshot.plugins().iter().filter(|plugin| plugin.always_applies());
        for plugin in judges.filter(|_| profile.guard.is_some()) {
            let problems: Option<Vec<Problem>> =
                call(plugin, "check-profile", profile).map_err(|error| Problem::new("guard", error.0))?;
            problems.into_iter().flatten().next().map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    /// Only the `access` plugin knows what a rule may hold.
    pub fn check_workspace(&self, workspace: &Workspace) -> Result<(), Problem> {
        if workspace.rules.is_empty() {
            return Ok(());
        }
        let problems: Vec<Problem> = self
            .call(names::ACCESS, "check-workspace", workspace)
            .map_err(|error| Problem::new("rules", error.0))?;
        problems.into_iter().next().map_or(Ok(()), Err)
    }

    pub fn check_config(&self, file: &ConfigFile) -> Result<(), ConfigError> {
        let profiles = file
            .config
            .profiles
            .iter()
            .map(|profile| self.check_profile(profile))
            .enumerate()
            .map(|checked| ("profiles", checked));
        let workspaces = file
            .config
            .workspaces
            .iter()
            .map(|one| self.check_workspace(one))
            .enumerate()
            .map(|checked| ("workspaces", checked));
        profiles.chain(workspaces).try_for_each(|(list, (index, checked))| {
            checked.map_err(|problem| file.blame(&problem.within(list, index)))
        })
    }

    fn plugin(&self, name: &str) -> Result<&Plugin, ToolError> {
        self.snapshot.plugin(name).ok_or_else(|| ToolError(format!("no plugin is named {name}")))
    }
}

/// A built-in has no path to tell it by.
fn named(plugin: &Plugin, error: LoadError) -> LoadError {
    if error.path == catalog::BUILT_IN {
        LoadError { path: format!("{} {}", error.path, plugin.name()), ..error }
    } else {
        error
    }
}

fn call<T: DeserializeOwned>(
    plugin: &Plugin,
    function: &str,
    arguments: &impl Serialize,
) -> Result<Option<T>, ToolError> {
    let malformed = |error| ToolError(format!("plugin {}, function {function}: {error}", plugin.name()));
    let answer = plugin.call_tool(function, &serde_json::to_string(arguments).map_err(malformed)?);
    answer.map_err(ToolError)?.map(|text| serde_json::from_str(&text).map_err(malformed)).transpose()
}
