//! An immutable set of plugins, in the order in which they run.

use std::sync::Arc;

use iaga_supply_chain::Manifest;
use iaga_types::{LoadError, OnFailure, PluginOptions, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::pass::Pass;
use crate::{Candidate, Inference, Inspection, Kernel, Outcome, Plugin, order};

/// All that decides how one plugin behaves.
#[derive(Serialize, Deserialize)]
pub struct Described {
    pub manifest: Manifest,
    pub options: PluginOptions,
}

#[derive(Clone)]
pub struct Snapshot {
    plugins: Vec<Arc<Plugin>>,
    /// For each plugin, the positions of those whose reports it gets.
    seen: Arc<[Vec<usize>]>,
}

impl Snapshot {
    /// Orders the candidates. Each is compiled by [`Plugin::prepare`], or else when it is first called.
    pub fn new(
        kernel: &Arc<Kernel>,
        candidates: Vec<Candidate>,
        inference: &Arc<dyn Inference>,
    ) -> Result<Self, Vec<LoadError>> {
        let plugin = |candidate| Plugin::new(candidate, Arc::clone(kernel), Arc::clone(inference));
        let ordered = order::by_needs(candidates.into_iter().map(plugin).collect())?;
        let seen_by = |plugin| (0..ordered.len()).filter(|other| sees(plugin, &ordered[*other])).collect();
        let seen = ordered.iter().map(seen_by).collect();
        Ok(Self { plugins: ordered.into_iter().map(Arc::new).collect(), seen })
    }

    /// The same set with one setting of one plugin changed. The others keep their warm instances.
    #[must_use]
    pub fn with_setting(&self, plugin: &str, key: &str, mut value: Option<Value>) -> Self {
        let next = |old: &Arc<Plugin>| {
            if old.name() == plugin { Arc::new(old.with_setting(key, value.take())) } else { Arc::clone(old) }
        };
        Self { plugins: self.plugins.iter().map(next).collect(), seen: Arc::clone(&self.seen) }
    }

    pub fn plugin(&self, name: &str) -> Option<&Plugin> {
        self.plugins.iter().map(Arc::as_ref).find(|plugin| plugin.name() == name)
    }

    /// In the order in which they run.
    pub fn plugins(&self) -> &[Arc<Plugin>] {
        &self.plugins
    }

    pub fn describe(&self) -> Vec<Described> {
        let described = |plugin: &Arc<Plugin>| Described {
            manifest: plugin.manifest().clone(),
            options: plugin.options.clone(),
        };
        self.plugins.iter().map(described).collect()
    }

    pub fn inspect(&self, inspection: &Inspection<'_>) -> Outcome {
        let mut pass = Pass::new(self, inspection, false);
        (0..self.plugins.len()).for_each(|position| pass.visit(position));
        pass.outcome
    }

    /// Each gets the outcome that it would get alone. A plugin judges them all before the next one
    /// starts, which keeps its code in the processor's caches. `None` as soon as a call fails or is slow.
    pub fn inspect_together(&self, inspections: &[Inspection<'_>]) -> Option<Vec<Outcome>> {
        let mut passes: Vec<_> = inspections.iter().map(|one| Pass::new(self, one, true)).collect();
        for position in 0..self.plugins.len() {
            for pass in &mut passes {
                pass.visit(position);
                if pass.has_failed() {
                    return None;
                }
            }
        }
        Some(passes.into_iter().map(|pass| pass.outcome).collect())
    }

    pub(crate) fn seen_by(&self, position: usize) -> &[usize] {
        &self.seen[position]
    }

    /// A review would not do for a plugin that others need, since they might have blocked.
    pub(crate) fn verdict_on_failure(&self, plugin: &Plugin) -> Verdict {
        let is_needed = self.plugins.iter().flat_map(|other| other.needs()).any(|need| need == plugin.name());
        if plugin.options.on_failure == OnFailure::Review && !is_needed {
            Verdict::Review
        } else {
            Verdict::Block
        }
    }
}

fn sees(plugin: &Plugin, other: &Plugin) -> bool {
    plugin.needs().any(|need| need == other.name()) || (plugin.manifest().policy && !other.manifest().policy)
}
