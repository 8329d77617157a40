//! A verdict with all that led to it.

use std::collections::BTreeMap;
use std::sync::Arc;

use iaga_kernel::{Call, Price};
use iaga_ledger::ReviewChange;
use iaga_types::{Advisory, Effect, Finding, Override, SessionState, Verdict};
use jiff::Timestamp;

use crate::reviews::Approval;
use crate::{PluginSet, Terms};

/// The category of a finding that is about the text which its plugin has marked.
const CURED_BY_REDACTION: &str = "secrets";

pub struct Judgement {
    pub verdict: Verdict,
    pub score: u8,
    pub findings: Vec<Finding>,
    pub effects: Vec<Effect>,
    /// The payload or the result without its secrets, if every plugin has looked for them.
    pub redacted: Option<String>,
    pub(crate) overrides: Vec<Override>,
    pub(crate) approval: Option<Approval>,
    /// The review that it opens, shares or uses.
    pub(crate) review: Option<(String, ReviewChange)>,
    pub(crate) advisory: Option<Arc<Advisory>>,
    pub(crate) price: Option<Price>,
    pub(crate) new_state: SessionState,
    pub(crate) counters: BTreeMap<String, u64>,
    pub(crate) calls: Vec<Call>,
    pub(crate) terms: Arc<Terms>,
    pub(crate) plugins: Arc<PluginSet>,
    pub(crate) generation: u64,
    pub(crate) time: Timestamp,
    /// Set when its inputs are to be captured.
    pub(crate) captured_seed: Option<u64>,
}

impl Judgement {
    /// The findings that still stop a result once it has been redacted.
    pub fn beyond_redaction(&self) -> impl Iterator<Item = &Finding> {
        let has_redacted = |finding: &Finding| {
            finding.category == CURED_BY_REDACTION
                && self.calls().any(|(plugin, call)| call.redacts && plugin.name() == finding.plugin)
        };
        self.findings.iter().filter(move |finding| finding.stops() && !has_redacted(finding))
    }

    /// Each plugin that was called, in order.
    pub fn calls(&self) -> impl Iterator<Item = (&iaga_kernel::Plugin, &Call)> {
        self.calls.iter().map(|call| (&*self.plugins.snapshot.plugins()[call.plugin], call))
    }
}
