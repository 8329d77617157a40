//! Unsigned signals beside a server's verdicts, from each agent's history.

use std::collections::{BTreeMap, HashMap};

use iaga_ledger::{Facet, Tallies};
use iaga_types::{Action, Advisory, Phase, Request};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Gate, Judge, Judgement, names};

/// Past these, histories are read from the ledger again, and further tools are not counted.
const MAX_AGENTS: usize = 2000;
const MAX_TOOLS: usize = 100;

#[derive(Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct History {
    pub total_requests: u64,
    pub tool_usage: BTreeMap<String, u64>,
    pub action_types: BTreeMap<String, u64>,
    pub decisions: BTreeMap<String, u64>,
    /// By the hour in UTC.
    pub hourly_pattern: [u64; 24],
    pub avg_risk_score: f64,
    pub peak_risk_score: u8,
    /// In the last minute, as this server has seen it.
    pub recent_requests: u64,
    #[serde(skip)]
    minute: i64,
}

#[derive(Default)]
pub struct Advisor(Mutex<HashMap<String, History>>);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Question<'a> {
    history: History,
    weights: Option<&'a iaga_ledger::RiskWeights>,
    tool_name: &'a str,
    action_type: &'a str,
    risk_score: u8,
    hour: usize,
}

impl Advisor {
    /// A failure only leaves the signals out.
    pub fn advise(
        &self,
        gate: &Gate,
        judge: &Judge,
        request: &Request,
        judgement: &Judgement,
    ) -> Option<Advisory> {
        if request.phase() != Phase::Action {
            return None;
        }
        let is_known = self.0.lock().contains_key(&request.agent_id);
        let stored = if is_known {
            History::default()
        } else {
            History::of(&gate.ledger.stored_tallies(&request.agent_id, &History::FACETS).ok()?)
        };
        let minute = judgement.time.as_second() / 60;
        let hour = (minute / 60).rem_euclid(24) as usize;

        let mut histories = self.0.lock();
        if histories.len() > MAX_AGENTS {
            histories.retain(|agent, _| *agent == request.agent_id);
        }
        let kept = histories.entry(request.agent_id.clone()).or_insert(stored);
        if kept.minute != minute {
            (kept.minute, kept.recent_requests) = (minute, 0);
        }
        let history = kept.bearing_on(&request.action);
        kept.count(request, judgement, hour);
        drop(histories);

        let (weights, action) = (judge.rulebook.stored.risk_weights.as_ref(), &request.action);
        let question = Question {
            history,
            weights,
            tool_name: &action.tool_name,
            action_type: action.kind.as_str(),
            risk_score: judgement.score,
            hour,
        };
        judge.plugins.call(names::ADVISORY, "advise", &question).ok()
    }
}

impl History {
    pub const FACETS: [Facet; 3] = [Facet::Call, Facet::ActionType, Facet::Hour];

    pub fn of(tallies: &Tallies) -> Self {
        let counts = |facet| tallies.of(facet).map(|(name, counts)| (name.clone(), counts.all()));
        let (total, mut hourly_pattern) = (tallies.sum(Facet::Call), [0; 24]);
        for (hour, count) in counts(Facet::Hour) {
            hour.parse()
                .ok()
                .and_then(|hour: usize| hourly_pattern.get_mut(hour))
                .into_iter()
                .for_each(|slot| *slot = count);
        }
        let mut tools: Vec<_> = counts(Facet::Call).collect();
        tools.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        Self {
            total_requests: total.all(),
            tool_usage: tools.into_iter().take(MAX_TOOLS).collect(),
            action_types: counts(Facet::ActionType).collect(),
            decisions: total.decisions(),
            hourly_pattern,
            avg_risk_score: total.average_risk(),
            peak_risk_score: total.risk_max,
            ..Self::default()
        }
    }

    /// Without the counts of other tools and types, so that a verdict costs the same however many there are.
    fn bearing_on(&self, action: &Action) -> Self {
        let only = |counts: &BTreeMap<String, u64>, name: &str| {
            counts.get(name).map(|count| (name.to_owned(), *count)).into_iter().collect()
        };
        Self {
            tool_usage: only(&self.tool_usage, &action.tool_name),
            action_types: only(&self.action_types, action.kind.as_str()),
            decisions: self.decisions.clone(),
            ..*self
        }
    }

    fn count(&mut self, Request { action, .. }: &Request, judgement: &Judgement, hour: usize) {
        let add = |counts: &mut BTreeMap<String, u64>, name: &str| match counts.get_mut(name) {
            Some(count) => *count += 1,
            None => counts.extend((counts.len() < MAX_TOOLS).then(|| (name.to_owned(), 1))),
        };
        add(&mut self.tool_usage, &action.tool_name);
        add(&mut self.action_types, action.kind.as_str());
        add(&mut self.decisions, judgement.verdict.as_str());
        self.total_requests += 1;
        self.recent_requests += 1;
        self.hourly_pattern[hour] += 1;
        self.avg_risk_score +=
            (f64::from(judgement.score) - self.avg_risk_score) / self.total_requests as f64;
        self.peak_risk_score = self.peak_risk_score.max(judgement.score);
    }
}
