//! One action on its way through a snapshot's plugins.

use crate::bindings::types::{Input, NeededReport};
use crate::host::Circumstances;
use crate::{Inspection, Outcome, Snapshot};

pub(crate) struct Pass<'a> {
    snapshot: &'a Snapshot,
    inspection: &'a Inspection<'a>,
    input: Input,
    circumstances: Circumstances,
    /// By the plugins' positions.
    reports: Vec<Option<NeededReport>>,
    unanswered: Vec<&'a str>,
    pub outcome: Outcome,
}

impl<'a> Pass<'a> {
    pub fn new(snapshot: &'a Snapshot, inspection: &'a Inspection<'a>, is_hurried: bool) -> Self {
        Self {
            snapshot,
            inspection,
            input: inspection.input(),
            circumstances: inspection.circumstances(is_hurried),
            reports: vec![None; snapshot.plugins().len()],
            unanswered: Vec::new(),
            outcome: Outcome::default(),
        }
    }

    pub fn has_failed(&self) -> bool {
        !self.unanswered.is_empty()
    }

    /// Asks the plugin at this position, if it applies. Those before it must have been visited.
    pub fn visit(&mut self, position: usize) {
        let plugin = &self.snapshot.plugins()[position];
        if !plugin.applies_to(&self.input) && !self.is_recalled(position) {
            return;
        }
        // The failure that it waits on has blocked the action already.
        if plugin.needs().any(|need| self.unanswered.contains(&need.as_str())) {
            return self.unanswered.push(plugin.name());
        }
        let Self { snapshot, inspection, input, circumstances, reports, unanswered, outcome } = self;
        // Policies come last, and all get the baseline that the first one got.
        if plugin.manifest().policy && input.baseline.is_none() {
            input.baseline = Some(outcome.baseline());
        }
        // They are lent to the input, and so not copied.
        let lent: Vec<_> =
            snapshot.seen_by(position).iter().filter(|seen| reports[**seen].is_some()).collect();
        input.reports.extend(lent.iter().filter_map(|seen| reports[**seen].take()));
        input.state = inspection.state.get(plugin.name()).cloned().unwrap_or_default();
        let (result, mut call) = plugin.inspect(position, input, *circumstances, inspection.imports);
        lent.into_iter()
            .zip(input.reports.drain(..))
            .for_each(|(seen, report)| reports[*seen] = Some(report));

        match result {
            Ok(mut report) => {
                outcome.state.extend(report.state.take().map(|state| (plugin.name().to_owned(), state)));
                outcome.add_report(plugin.name(), &report, inspection.thresholds);
                call.facts.clone_from(&report.facts);
                call.redacts = !report.spans.is_empty();
                reports[position] = Some(NeededReport { plugin: plugin.name().to_owned(), report });
            }
            Err(failure) => {
                let finding = failure.into_finding(plugin.name(), snapshot.verdict_on_failure(plugin));
                outcome.add_finding(finding, inspection.thresholds);
                unanswered.push(plugin.name());
            }
        }
        outcome.calls.push(call);
    }

    /// What it knows of the session is of use to another plugin, whatever this action brings.
    fn is_recalled(&self, position: usize) -> bool {
        let (plugins, input) = (self.snapshot.plugins(), &self.input);
        let is_wanted_by =
            |other| self.snapshot.seen_by(other).contains(&position) && plugins[other].applies_to(input);
        self.inspection.state.contains_key(plugins[position].name())
            && plugins[position].manifest().applies_to.covers(&input.phase, &input.action.kind)
            && (0..plugins.len()).any(is_wanted_by)
    }
}
