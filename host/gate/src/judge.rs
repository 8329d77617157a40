//! From a request to a verdict, storing nothing.

use std::sync::Arc;

use iaga_kernel::{Imports, Inspection, Outcome, strictest};
use iaga_ledger::{Ledger, StoredRules};
use iaga_types::{Finding, Lift, Override, Phase, Request, SessionState, Thresholds, Verdict};
use jiff::Timestamp;

use crate::redact::Redactor;
use crate::rulebook::Gap;
use crate::{Door, GateError, Judgement, PluginSet, Rulebook, Setup, Terms, feed};

/// What a tool returned is judged by these, whatever the workspace.
const RESULT_THRESHOLDS: Thresholds = Thresholds { review: 40, block: 80 };

/// One set of plugins and one generation of rules.
pub struct Judge {
    pub plugins: Arc<PluginSet>,
    pub rulebook: Rulebook,
    /// Why it blocks everything.
    pub outdated: Option<String>,
    /// The plugins before the threat feed was added.
    pub(crate) without_feed: Arc<PluginSet>,
    pub(crate) local_disk: bool,
    pub(crate) captures: bool,
}

/// All that a verdict depends on besides the rules.
pub struct Question<'a> {
    pub request: &'a Request,
    pub state: &'a SessionState,
    pub time: Timestamp,
    pub seed: u64,
    pub imports: Imports<'a>,
    pub overrides: &'a [Override],
}

impl Judge {
    /// For a trial. It reads the ledger's rules if there is a ledger, and makes none.
    pub fn open(setup: &Setup) -> Result<Self, GateError> {
        let plugins = Arc::new(PluginSet::load(setup)?);
        let ledger = setup.existing_ledger()?;
        let stored = ledger.as_ref().map(Ledger::rules).transpose()?;
        Self::new(setup, ledger.as_ref(), plugins, stored.unwrap_or_default())
    }

    pub(crate) fn new(
        setup: &Setup,
        ledger: Option<&Ledger>,
        without_feed: Arc<PluginSet>,
        stored: StoredRules,
    ) -> Result<Self, GateError> {
        let plugins = feed::load(setup, ledger, &without_feed, stored.feed.as_ref())?;
        Ok(Self::of_parts(setup, without_feed, plugins, stored))
    }

    /// The same files and feed, and so the same warm instances, under newer rules.
    pub(crate) fn with_rules(&self, setup: &Setup, stored: StoredRules) -> Self {
        Self {
            outdated: self.outdated.clone(),
            ..Self::of_parts(setup, Arc::clone(&self.without_feed), Arc::clone(&self.plugins), stored)
        }
    }

    fn of_parts(
        setup: &Setup,
        without_feed: Arc<PluginSet>,
        plugins: Arc<PluginSet>,
        stored: StoredRules,
    ) -> Self {
        let overlays: Vec<_> =
            plugins.configs.iter().filter(|_| setup.door != Door::Server).map(|file| &file.config).collect();
        let rulebook = Rulebook::new(stored, &overlays, setup.observe, Arc::clone(&plugins.document));
        Self {
            plugins,
            without_feed,
            rulebook,
            outdated: None,
            local_disk: setup.door == Door::Hook,
            captures: setup.environment.capture,
        }
    }

    pub fn judge(&self, request: &Request, state: &SessionState) -> Judgement {
        if let Some(cause) = &self.outdated {
            let message = format!("the guard is behind its rules: {cause}");
            return self.refuse(request, vec![failure("outdated", message)]);
        }
        self.answer(&self.question(request, state))
    }

    /// `None` when each must be judged alone.
    pub(crate) fn judge_together<'a>(
        &'a self,
        asked: impl Iterator<Item = (&'a Request, &'a SessionState)>,
    ) -> Option<Vec<Judgement>> {
        if self.outdated.is_some() {
            return None;
        }
        let questions: Vec<_> = asked
            .map(|(request, state)| (self.question(request, state), self.rulebook.terms(&request.agent_id)))
            .collect();
        let inspections: Vec<_> =
            questions.iter().map(|(question, terms)| self.inspection(question, terms)).collect();
        let outcomes = self.plugins.inspect_together(&inspections)?;
        let answered = questions.into_iter().zip(outcomes);
        Some(answered.map(|((question, terms), outcome)| self.weigh(&question, terms, outcome)).collect())
    }

    pub(crate) fn answer(&self, question: &Question<'_>) -> Judgement {
        let terms = self.rulebook.terms(&question.request.agent_id);
        let outcome = self.plugins.inspect(&self.inspection(question, &terms));
        self.weigh(question, terms, outcome)
    }

    fn question<'a>(&'a self, request: &'a Request, state: &'a SessionState) -> Question<'a> {
        Question {
            request,
            state,
            time: Timestamp::now(),
            seed: uuid::Uuid::new_v4().as_u64_pair().1,
            imports: if self.captures { Imports::Recorded } else { Imports::Live },
            overrides: &self.rulebook.stored.overrides,
        }
    }

    fn inspection<'a>(&self, question: &Question<'a>, terms: &'a Terms) -> Inspection<'a> {
        let Question { request, state, time, seed, imports, .. } = *question;
        Inspection {
            request,
            profile_json: terms.profile_json.text(),
            workspace_json: terms.workspace_json.text(),
            thresholds: if request.phase() == Phase::Action {
                terms.workspace.thresholds()
            } else {
                RESULT_THRESHOLDS
            },
            state,
            time_ms: time.as_millisecond().unsigned_abs(),
            seed,
            local_disk: self.local_disk,
            imports,
        }
    }

    fn weigh(&self, question: &Question<'_>, terms: Arc<Terms>, mut outcome: Outcome) -> Judgement {
        let Question { request, time, seed, imports, overrides, .. } = *question;
        let gap = terms.gap.filter(|_| request.phase() == Phase::Action);
        outcome.findings.extend(gap.map(|gap| gap_finding(gap, request, &terms)));
        Judgement {
            redacted: redact(&mut outcome, request.subject()),
            captured_seed: matches!(imports, Imports::Recorded).then_some(seed),
            ..self.conclude(request, outcome, terms, time, overrides)
        }
    }

    /// A verdict that no plugin had a part in.
    pub(crate) fn refuse(&self, request: &Request, findings: Vec<Finding>) -> Judgement {
        let outcome = Outcome { findings, ..Outcome::default() };
        self.conclude(
            request,
            outcome,
            self.rulebook.terms(&request.agent_id),
            Timestamp::now(),
            &self.rulebook.stored.overrides,
        )
    }

    fn conclude(
        &self,
        request: &Request,
        outcome: Outcome,
        terms: Arc<Terms>,
        time: Timestamp,
        in_force: &[Override],
    ) -> Judgement {
        let Outcome { mut findings, effects, price, state, counters, calls, .. } = outcome;
        let mut overrides: Vec<Override> = Vec::new();
        for finding in findings.iter_mut().filter(|finding| finding.stops() && !finding.failure) {
            if terms.profile.observe {
                finding.lifted_by = Some(Lift::Observe);
            } else if let Some(lift) =
                in_force.iter().find(|lift| lift.lifts(finding, &request.agent_id, time))
            {
                finding.lifted_by = Some(Lift::Override);
                overrides.push(lift.clone());
            }
        }
        findings.sort_by_key(|finding| std::cmp::Reverse((finding.stops(), finding.verdict, finding.score)));
        Judgement {
            verdict: strictest(findings.iter().filter(|finding| finding.stops())).0,
            score: strictest(&findings).1,
            findings,
            effects,
            redacted: None,
            overrides,
            approval: None,
            review: None,
            advisory: None,
            price,
            new_state: state,
            counters,
            calls,
            terms,
            plugins: Arc::clone(&self.plugins),
            generation: self.rulebook.stored.generation,
            time,
            captured_seed: None,
        }
    }
}

/// A block by the gate that nothing lifts.
pub fn failure(rule: &str, message: String) -> Finding {
    Finding { failure: true, ..gate_finding(rule, "guard", message, "Tell the person who runs the guard.") }
}

/// A block by the gate itself.
pub fn gate_finding(rule: &str, category: &str, message: String, advice: &str) -> Finding {
    Finding {
        plugin: "gate".to_owned(),
        rule: rule.to_owned(),
        category: category.to_owned(),
        verdict: Verdict::Block,
        score: 100,
        message,
        advice: Some(advice.to_owned()),
        ..Finding::default()
    }
}

fn gap_finding(gap: Gap, request: &Request, terms: &Terms) -> Finding {
    let (rule, message) = match gap {
        Gap::NoProfile => {
            let agent = &request.agent_id;
            (
                "unknown-agent",
                format!("agent {agent} has no profile: register one with `iaga import` or POST /v1/profiles"),
            )
        }
        Gap::NoWorkspace => {
            let id = terms.profile.workspace_id.as_deref().unwrap_or_default();
            (
                "unknown-workspace",
                format!("workspace {id} is not defined: add it with `iaga import` or POST /v1/workspaces"),
            )
        }
    };
    gate_finding(rule, "access", message, "Ask the person who runs the guard to register it.")
}

/// Returns the subject, redacted. After a failure there is none, since a secret may have been missed.
fn redact(outcome: &mut Outcome, subject: &str) -> Option<String> {
    let redactor = Redactor::new(subject, &outcome.spans);
    for Finding { message, target, advice, detail, .. } in &mut outcome.findings {
        [target, advice, detail].into_iter().flatten().chain([message]).for_each(|text| redactor.clean(text));
    }
    outcome.effects.iter_mut().for_each(|effect| redactor.clean(&mut effect.target));
    outcome.findings.iter().all(|finding| !finding.failure).then(|| redactor.json().into_owned())
}
