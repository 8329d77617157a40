//! An immutable set of plugins, and one pass of an action through it.

use std::sync::Arc;

use iaga_supply_chain::Manifest;
use iaga_types::{LoadError, OnFailure, PluginOptions, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::bindings::types::{Input, NeededReport};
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
        Ok(Self { plugins: ordered.into_iter().map(Arc::new).collect() })
    }

    /// The same set with one setting of one plugin changed. The others keep their warm instances.
    #[must_use]
    pub fn with_setting(&self, plugin: &str, key: &str, mut value: Option<Value>) -> Self {
        let next = |old: &Arc<Plugin>| {
            if old.name() == plugin { Arc::new(old.with_setting(key, value.take())) } else { Arc::clone(old) }
        };
        Self { plugins: self.plugins.iter().map(next).collect() }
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
        let (mut input, circumstances) = (inspection.input(), inspection.circumstances());
        let mut outcome = Outcome::default();
        let mut reports: Vec<NeededReport> = Vec::new();
        let mut unanswered: Vec<&str> = Vec::new();
        for (position, plugin) in self.plugins.iter().enumerate() {
            if !plugin.applies_to(&input) && !self.is_recalled(plugin, inspection, &input) {
                continue;
            }
            // The failure that it waits on has blocked the action already.
            if plugin.needs().any(|need| unanswered.contains(&need.as_str())) {
                unanswered.push(plugin.name());
                continue;
            }
            // Policies come last, and all get the baseline that the first one got.
            if plugin.manifest().policy && input.baseline.is_none() {
                input.baseline = Some(outcome.baseline());
            }
            // They are lent to the input, and so not copied.
            input.reports.extend(reports.extract_if(.., |report| self.sees(plugin, &report.plugin)));
            input.state = inspection.state.get(plugin.name()).cloned().unwrap_or_default();

            let (result, mut call) = plugin.inspect(position, &input, circumstances, inspection.imports);
            reports.append(&mut input.reports);
            reports.sort_by_key(|report| self.plugins.iter().position(|one| one.name() == report.plugin));
            match result {
                Ok(mut report) => {
                    outcome.state.extend(report.state.take().map(|state| (plugin.name().to_owned(), state)));
                    outcome.add_report(plugin.name(), &report, inspection.thresholds);
                    call.facts.clone_from(&report.facts);
                    call.redacts = !report.spans.is_empty();
                    reports.push(NeededReport { plugin: plugin.name().to_owned(), report });
                }
                Err(failure) => {
                    let finding = failure.into_finding(plugin.name(), self.verdict_on_failure(plugin));
                    outcome.add_finding(finding, inspection.thresholds);
                    unanswered.push(plugin.name());
                }
            }
            outcome.calls.push(call);
        }
        outcome
    }

    /// What it knows of the session is of use to another plugin, whatever this action brings.
    fn is_recalled(&self, plugin: &Plugin, inspection: &Inspection<'_>, input: &Input) -> bool {
        inspection.state.contains_key(plugin.name())
            && plugin.manifest().applies_to.covers(&input.phase, &input.action.kind)
            && self.plugins.iter().any(|other| other.applies_to(input) && self.sees(other, plugin.name()))
    }

    fn sees(&self, plugin: &Plugin, other: &str) -> bool {
        plugin.needs().any(|need| need == other)
            || (plugin.manifest().policy && self.plugin(other).is_some_and(|other| !other.manifest().policy))
    }

    /// A review would not do for a plugin that others need, since they might have blocked.
    fn verdict_on_failure(&self, plugin: &Plugin) -> Verdict {
        let is_needed = self.plugins.iter().flat_map(|other| other.needs()).any(|need| need == plugin.name());
        if plugin.options.on_failure == OnFailure::Review && !is_needed {
            Verdict::Review
        } else {
            Verdict::Block
        }
    }
}
