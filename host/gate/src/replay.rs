//! Derives a captured verdict again: by the plugins and rules that judged it, or with some changed.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use iaga_config::ConfigFile;
use iaga_kernel::{Candidate, Described, Imports, Kernel};
use iaga_ledger::{Ledger, LedgerError, StoredProfile, StoredRules};
use iaga_receipts::{Body, digest};
use iaga_supply_chain::VerifiedPlugin;
use iaga_types::{AuditRow, Profile, Session, SessionState, Verdict};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::capture::Capture;
use crate::catalog::{self, name_of};
use crate::judge::Question;
use crate::rulebook::{Gap, Policy};
use crate::{GateError, Judge, Models, PluginSet, Rulebook, Setup, feed, names, policy_settings, settings};

/// Each holds compiled plugins.
const MAX_JUDGES: usize = 32;

/// What to try in place of what was there.
#[derive(Default)]
pub struct Changes {
    pub policy: Option<PathBuf>,
    pub config: Option<PathBuf>,
    pub plugins: Vec<PathBuf>,
}

pub struct Replay<'a> {
    ledger: &'a Ledger,
    kernel: Arc<Kernel>,
    config: Option<ConfigFile>,
    policy: Option<serde_json::Map<String, serde_json::Value>>,
    newcomers: Vec<Candidate>,
    models: Arc<Models>,
    /// By a receipt's `policy_hash` and `threat_feed_hash`.
    judges: HashMap<(String, Option<String>), Arc<Judge>>,
    /// What the newcomers have stored so far.
    states: HashMap<Session, SessionState>,
}

pub struct Again {
    pub row: AuditRow,
    /// The parts of the receipt that came out differently.
    pub differences: Vec<&'static str>,
}

#[derive(Deserialize)]
struct StoredSet {
    plugins: Vec<Described>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.policy.is_none() && self.config.is_none() && self.plugins.is_empty()
    }
}

impl<'a> Replay<'a> {
    pub fn new(setup: &Setup, ledger: &'a Ledger, changes: &Changes) -> Result<Self, GateError> {
        let config = changes.config.as_deref().map(ConfigFile::read).transpose()?;
        let policy = changes.policy.as_ref().or(config.as_ref().and_then(|file| file.config.policy.as_ref()));
        let mut newcomers = Vec::new();
        if !changes.plugins.is_empty() {
            let configs: Vec<_> = setup.configs()?.into_iter().chain(config.clone()).collect();
            let trust = setup.trust(&configs)?;
            newcomers = changes
                .plugins
                .iter()
                .map(|file| catalog::verify_file(file, &trust))
                .collect::<Result<_, _>>()?;
            settings::apply_options(&mut newcomers, &configs);
        }
        Ok(Self {
            ledger,
            kernel: setup.kernel()?,
            policy: policy.map(|file| policy_settings(file)).transpose()?,
            models: Arc::new(Models::load(config.iter().flat_map(|file| &file.config.models).collect())?),
            config,
            newcomers,
            judges: HashMap::new(),
            states: HashMap::new(),
        })
    }

    /// `None` when the receipt has no capture, or it has been pruned.
    pub fn again(&mut self, id: u64, body: &Body) -> Result<Option<Again>, GateError> {
        let (Some(pinned), Some(text)) = (&body.pipeline_inputs_capture, self.ledger.capture(id)?) else {
            return Ok(None);
        };
        if pinned.request_json["sha256"] != digest(&text) {
            return Err(damaged(format!(
                "the capture of receipt {} of {} was edited",
                body.seq, body.run_id
            )));
        }
        let capture: Capture = serde_json::from_str(&text).map_err(damaged)?;
        let (request, judge) = (capture.request().map_err(damaged)?, self.judge(body)?);

        let mut state = capture.state();
        state.extend(self.states.get(&Session::of(&request)).cloned().unwrap_or_default());
        let Capture { time, seed, answers, overrides, approval, .. } = capture;
        let imports = Imports::Replayed(&answers);
        let question =
            Question { request: &request, state: &state, time, seed, imports, overrides: &overrides };
        let mut judgement = judge.answer(&question);
        if let Some(approval) = approval.filter(|_| judgement.verdict == Verdict::Review) {
            judgement.release(approval);
        }
        for (plugin, state) in &judgement.new_state {
            if self.newcomers.iter().any(|newcomer| name_of(newcomer) == plugin) {
                self.states.entry(Session::of(&request)).or_default().insert(plugin.clone(), state.clone());
            }
        }

        let row = judgement.audit_row(&request);
        let ran = judgement.calls().map(|(plugin, _)| &plugin.manifest().plugin_sha256);
        let parts = [
            ("verdict", row.decision == body.verdict),
            ("risk_score", u32::from(row.risk_score) == body.risk_score),
            ("reasons", row.reasons == body.reasons),
            ("input_hash", row.input_sha256 == body.input_hash),
            ("plugin_digests", ran.eq(body.plugin_digests.iter().map(|plugin| &plugin.sha256))),
            ("usage", row.usage == body.usage),
        ];
        Ok(Some(Again {
            row,
            differences: parts.into_iter().filter(|(_, same)| !same).map(|(part, _)| part).collect(),
        }))
    }

    fn judge(&mut self, body: &Body) -> Result<Arc<Judge>, GateError> {
        let key = (body.policy_hash.clone(), body.threat_feed_hash.clone());
        if let Some(judge) = self.judges.get(&key) {
            return Ok(Arc::clone(judge));
        }
        let policy: Policy = self.document(&body.policy_hash)?;
        let without_feed = Arc::new(self.plugins(&policy.plugins)?);
        let indicators: Option<Vec<_>> = key.1.as_ref().map(|digest| self.document(digest)).transpose()?;
        let plugins = feed::add(&without_feed, indicators.unwrap_or_default());

        // Somebody else's profile stands for those that kept this agent out.
        let profile = if policy.gap == Some(Gap::NoProfile) {
            Profile::new("")
        } else {
            self.document(&policy.profile)?
        };
        let workspaces =
            if policy.gap.is_some() { Vec::new() } else { vec![self.document(&policy.workspace)?] };
        let stored = StoredRules {
            profiles: vec![StoredProfile { profile, demo: false }],
            workspaces,
            ..StoredRules::default()
        };
        let overlays: Vec<_> = self.config.iter().map(|file| &file.config).collect();
        let rulebook = Rulebook::new(stored, &overlays, false, Arc::clone(&plugins.document));
        if let Some(file) = &self.config {
            plugins.check_config(file)?;
        }

        if self.judges.len() >= MAX_JUDGES {
            self.judges.clear();
        }
        let judge =
            Judge { plugins, without_feed, rulebook, outdated: None, local_disk: false, captures: false };
        Ok(Arc::clone(self.judges.entry(key).or_insert(Arc::new(judge))))
    }

    fn plugins(&self, document: &str) -> Result<PluginSet, GateError> {
        let mut candidates = self.newcomers.clone();
        for Described { manifest, mut options } in self.document::<StoredSet>(document)?.plugins {
            let name = manifest.name.clone();
            if self.newcomers.iter().any(|newcomer| name_of(newcomer) == name) {
                continue;
            }
            // One that inspects nothing is not kept.
            let Some(bytes) = self.ledger.component(&manifest.plugin_sha256)? else { continue };
            if let Some(new) = self.config.as_ref().and_then(|file| file.config.plugins.get(&name)) {
                options.settings.extend(new.settings.clone());
                (options.limits, options.on_failure) = (new.limits, new.on_failure);
                options.needs.clone_from(&new.needs);
            }
            match name.as_str() {
                names::POLICY => options.settings.extend(self.policy.clone().unwrap_or_default()),
                names::HINTS => options.settings.extend(self.models.hint_settings()),
                _ => {}
            }
            let plugin = VerifiedPlugin::pinned_by_receipt(manifest, bytes)
                .map_err(|error| damaged(format!("the plugin {name}: {error}")))?;
            candidates.push(Candidate { plugin, options, path: format!("captured {name}") });
        }
        let set = PluginSet::new(&self.kernel, candidates, Arc::clone(&self.models))?;
        set.warm().map(|()| set)
    }

    fn document<T: DeserializeOwned>(&self, digest: &str) -> Result<T, GateError> {
        serde_json::from_str(&self.ledger.document(digest)?).map_err(damaged)
    }
}

fn damaged(cause: impl ToString) -> GateError {
    LedgerError::Damaged(cause.to_string()).into()
}
