//! What is signed and stored for a verdict.

use std::collections::BTreeSet;
use std::sync::Arc;

use iaga_kernel::Price;
use iaga_ledger::{Entry, StateChange};
use iaga_receipts::{Body, CostSource, PluginDigest, Signer, Usage};
use iaga_types::{
    AuditRow, Effect, Finding, Lift, Phase, ReportedUsage, Request, ReviewStatus, Session, SessionState,
    Verdict, rfc3339, shortened,
};

use crate::feed::Feed;
use crate::{Judgement, capture, rate_limit, redact};

/// One action can have thousands of findings or effects.
const MAX_STORED: usize = 50;
const MAX_STORED_TARGET_BYTES: usize = 500;

impl Judgement {
    /// Sorted and unique.
    pub fn reasons(&self) -> Vec<String> {
        if let Some(reasons) = self.findings.first().and_then(rate_limit::reasons) {
            return reasons;
        }
        let reasons: BTreeSet<_> = self.findings.iter().map(|finding| self.reason(finding)).collect();
        if reasons.is_empty() { vec!["no rule matched".to_owned()] } else { reasons.into_iter().collect() }
    }

    fn reason(&self, finding: &Finding) -> String {
        let reason = finding.reason();
        let lift =
            self.overrides.iter().find(|lift| lift.plugin == finding.plugin && lift.rule == finding.rule);
        match (finding.lifted_by, lift) {
            (Some(Lift::Observe), _) => format!("{reason} (observe mode: would {})", finding.verdict),
            (Some(Lift::Override), Some(lift)) => {
                format!("{reason} (override {} by {}: {})", lift.id, lift.person, lift.reason)
            }
            (Some(Lift::Approval), _) => {
                self.approval.iter().fold(reason, |reason, approval| format!("{reason} ({approval})"))
            }
            _ => reason,
        }
    }

    /// The start of the payload, with its secrets redacted.
    pub fn summary(&self) -> Option<String> {
        redact::summary(self.redacted.as_ref()?)
    }

    pub fn audit_row(&self, request: &Request) -> AuditRow {
        let profile = &self.terms.profile;
        let mut reasons = self.reasons();
        reasons.extend(profile.role.map(|role| format!("agent-role:{role}")));

        AuditRow {
            id: 0,
            event_id: uuid::Uuid::new_v4().to_string(),
            agent_id: request.agent_id.clone(),
            tenant_id: profile.tenant_id.clone(),
            framework: request.framework.clone(),
            action_type: request.action.kind,
            tool_name: request.action.tool_name.clone(),
            input_sha256: request.input_hash(),
            decision: self.verdict,
            timestamp: rfc3339(self.time),
            reasons,
            review_status: match (&self.review, &self.approval) {
                (None, _) => ReviewStatus::NotRequired,
                (_, None) => ReviewStatus::Pending,
                (_, Some(_)) => ReviewStatus::Approved,
            },
            risk_score: self.score,
            // A refused call is not served from the cache, and so saves nothing.
            usage: request
                .usage
                .as_ref()
                .filter(|_| !request.notes.cache_hit || self.verdict == Verdict::Allow)
                .map(|reported| usage(reported, self.price)),
            session_id: request.session_id().map(str::to_owned),
            phase: request.phase(),
            summary: self.summary().filter(|_| request.phase() == Phase::Action),
            findings: self.stored_findings(MAX_STORED),
            effects: self.stored_effects(MAX_STORED),
            duration_micros: self.calls.iter().map(|call| call.time.as_micros() as u64).sum(),
            review_request_id: self.review.as_ref().map(|(id, _)| id.clone()),
            opens_review: self.approval.is_none()
                && self.review.as_ref().is_some_and(|(_, change)| change.after.is_some()),
            advisory: self.advisory.clone().filter(|advisory| !advisory.flags.is_empty()),
            receipt: None,
        }
    }

    pub(crate) fn stored_findings(&self, limit: usize) -> Vec<Finding> {
        self.findings.iter().take(limit).map(|one| self.as_stored(one)).collect()
    }

    /// Those that change something come first.
    pub(crate) fn stored_effects(&self, limit: usize) -> Vec<Effect> {
        let (reads, others): (Vec<_>, Vec<_>) =
            self.effects.iter().filter(|_| self.redacted.is_some()).partition(|effect| effect.kind == "read");
        let short = |effect: &Effect| Effect {
            target: shortened(&effect.target, MAX_STORED_TARGET_BYTES),
            ..effect.clone()
        };
        others.into_iter().chain(reads).take(limit).map(short).collect()
    }

    fn as_stored(&self, finding: &Finding) -> Finding {
        let target = finding.target.as_ref().map(|target| shortened(target, MAX_STORED_TARGET_BYTES));
        if self.redacted.is_some() { Finding { target, ..finding.clone() } } else { finding.without_quotes() }
    }

    /// `before` is the state that it was judged on.
    pub(crate) fn entry(
        &mut self,
        request: &Request,
        before: Arc<SessionState>,
        signer: Arc<Signer>,
    ) -> Entry {
        let (audit, terms) = (self.audit_row(request), &self.terms);
        let run_id = request.session_id().map(|session| format!("{}:{session}", request.agent_id));
        let capture = self.captured_seed.map(|seed| capture::text(self, request, &before, seed));
        let body = Body {
            run_id: run_id.unwrap_or_else(|| audit.event_id.clone()),
            policy_hash: terms.policy.digest().to_owned(),
            threat_feed_hash: self.plugins.feed.as_ref().map(|feed| feed.digest().to_owned()),
            plugin_digests: self.plugin_digests(),
            model_digests: self.plugins.models.digests(),
            pipeline_inputs_capture: capture.as_ref().map(|text| capture::pin(text, request)),
            ..body_of(&audit)
        };
        let documents = [&terms.policy, &terms.profile_json, &terms.workspace_json, &self.plugins.document];
        let feed = self.plugins.feed.as_deref().and_then(Feed::document);
        Entry {
            body,
            audit,
            signer,
            documents: documents.into_iter().chain(feed).cloned().collect(),
            generation: self.generation,
            state: Some(StateChange {
                session: Session::of(request),
                after: self.state_after(&before),
                before,
            }),
            review: self.review.take().map(|(_, change)| change),
            counters: std::mem::take(&mut self.counters),
            capture,
        }
    }

    fn plugin_digests(&self) -> Vec<PluginDigest> {
        let digests = self.calls().map(|(plugin, _)| {
            let bundle = plugin.attestation().bundle.as_ref();
            PluginDigest {
                name: plugin.name().to_owned(),
                sha256: plugin.manifest().plugin_sha256.clone(),
                attested: bundle.map(|_| true),
                attestation_issuer: bundle.and_then(|proof| proof.issuer.clone()),
            }
        });
        digests.collect()
    }

    fn state_after(&self, before: &Arc<SessionState>) -> Arc<SessionState> {
        if self.new_state.is_empty() {
            return Arc::clone(before);
        }
        let mut after = SessionState::clone(before);
        after.extend(self.new_state.clone());
        after.retain(|_, state| !state.is_empty());
        Arc::new(after)
    }
}

/// The part of a receipt that its audit row repeats.
pub fn body_of(audit: &AuditRow) -> Body {
    Body {
        input_hash: audit.input_sha256.clone(),
        verdict: audit.decision,
        reasons: audit.reasons.clone(),
        risk_score: audit.risk_score.into(),
        timestamp: audit.timestamp.clone(),
        is_authoritative: Some(false),
        usage: audit.usage.clone(),
        ..Body::default()
    }
}

/// Without a plugin's price, as when a call is over the rate limit, the caller's own still counts.
fn usage(reported: &ReportedUsage, price: Option<Price>) -> Usage {
    let own = |usd: f64| Price { cost_micros: (usd * 1e6).round() as u64, source: CostSource::Caller };
    let unpriced = Price { cost_micros: 0, source: CostSource::Unpriced };
    let price = price.or(reported.cost_usd.map(own)).unwrap_or(unpriced);
    let counted =
        [reported.prompt_tokens, reported.completion_tokens].into_iter().flatten().reduce(|a, b| a + b);
    let cache_hit = price.source == CostSource::Cache;
    Usage {
        provider: reported.provider.clone(),
        model: reported.model.clone(),
        prompt_tokens: reported.prompt_tokens,
        completion_tokens: reported.completion_tokens,
        total_tokens: reported.total_tokens.or(counted),
        cost_micros: if cache_hit { 0 } else { price.cost_micros },
        cache_hit,
        savings_micros: cache_hit.then_some(price.cost_micros),
        cost_source: price.source,
    }
}
