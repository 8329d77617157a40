//! One request on its way to a verdict, which may have to be judged more than once.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use iaga_ledger::LedgerError;
use iaga_types::{Advisory, ApiKey, Finding, Request, Session, SessionState, Verdict};

use crate::judge::{failure, gate_finding};
use crate::sessions::{PendingState, Visit};
use crate::{Door, Gate, Judge, Judgement, Refused, identity};

/// Why a door let the caller in. It is checked again under the rules that the verdict commits with.
#[derive(Clone, Debug)]
pub enum Credential {
    /// The caller runs on this machine, and could open the ledger itself.
    Local,
    OpenMode,
    Key(Arc<ApiKey>),
}

pub struct Case {
    pub request: Request,
    pub visit: Visit,
    credential: Credential,
    /// These two count the request once, however often it is judged.
    over_rate: OnceCell<Option<Box<Finding>>>,
    advisory: OnceCell<Option<Arc<Advisory>>>,
}

#[derive(Debug, thiserror::Error)]
pub enum Stop {
    #[error(transparent)]
    Ledger(#[from] LedgerError),
    #[error(transparent)]
    Refused(#[from] Refused),
}

impl Case {
    pub fn new(gate: &Gate, request: Request, credential: Credential) -> Self {
        let visit = gate.sessions.visit(Session::of(&request));
        Self { request, visit, credential, over_rate: OnceCell::new(), advisory: OnceCell::new() }
    }

    /// The session's state after its last queued verdict.
    pub fn state(&self, gate: &Gate, pending: &mut PendingState) -> Result<Arc<SessionState>, LedgerError> {
        Ok(Arc::clone(match pending {
            Some(state) => state,
            None => pending.insert(Arc::new(gate.ledger.session_state(&self.visit.session)?)),
        }))
    }

    pub fn judge(&self, gate: &Gate, judge: &Judge, state: &SessionState) -> Result<Judgement, Refused> {
        let request = &self.request;
        let objections = self.objections(gate, judge)?;
        let refusal = (!objections.is_empty()).then(|| judge.refuse(request, objections));
        let lifted = match refusal {
            Some(refusal) if refusal.verdict != Verdict::Allow => return Ok(refusal),
            lifted => lifted,
        };
        // Some callers let an action run when no verdict comes, so even a fault of ours gives one.
        let mut judgement =
            catch_unwind(AssertUnwindSafe(|| judge.judge(request, state))).unwrap_or_else(|_| {
                judge.refuse(request, vec![failure("fault", "the guard failed while it judged".to_owned())])
            });
        if let Some(Judgement { findings, overrides, score, .. }) = lifted {
            judgement.findings.extend(findings);
            judgement.overrides.extend(overrides);
            judgement.score = judgement.score.max(score);
            // A replay knows neither rates nor tokens.
            judgement.captured_seed = None;
        }
        Ok(judgement)
    }

    /// If so, its verdict is the plugins' alone.
    pub fn is_unopposed(&self, gate: &Gate, judge: &Judge) -> bool {
        self.objections(gate, judge).is_ok_and(|objections| objections.is_empty())
    }

    /// What blocks it before any plugin is asked, unless a person has lifted that.
    fn objections(&self, gate: &Gate, judge: &Judge) -> Result<Vec<Finding>, Refused> {
        let request = &self.request;
        if !judge.rulebook.admits(&self.credential) {
            return Err(Refused::Credential);
        }
        check_workspace(judge, request)?;
        let count = |limit| {
            self.over_rate
                .get_or_init(|| gate.limiter.admit(limit, &request.agent_id, &request.action.tool_name).err())
                .as_deref()
        };
        let over_rate = judge.rulebook.stored.rate_limit.filter(|_| request.result.is_none()).and_then(count);
        Ok(over_rate.cloned().into_iter().chain(outside_capabilities(&self.credential, request)).collect())
    }

    /// Works out the advisory signals, unless an earlier judgement has.
    pub fn advise(&self, gate: &Gate, judge: &Judge, judgement: &Judgement) {
        if gate.setup.door == Door::Server {
            self.advisory
                .get_or_init(|| gate.advisor.advise(gate, judge, &self.request, judgement).map(Arc::new));
        }
    }

    pub fn advisory(&self) -> Option<Arc<Advisory>> {
        self.advisory.get()?.clone()
    }
}

fn check_workspace(judge: &Judge, request: &Request) -> Result<(), Refused> {
    let Some(found) = request.workspace_id.as_ref().filter(|id| !id.is_empty()) else { return Ok(()) };
    match &judge.rulebook.terms(&request.agent_id).profile.workspace_id {
        Some(expected) if expected != found => {
            Err(Refused::Workspace { expected: expected.clone(), found: found.clone() })
        }
        _ => Ok(()),
    }
}

fn outside_capabilities(credential: &Credential, request: &Request) -> Option<Finding> {
    let Credential::Key(key) = credential else { return None };
    let listed = key
        .capabilities
        .as_ref()
        .filter(|listed| request.result.is_none() && !identity::cover(listed, &request.action))?;
    let message = format!("the token is for {}, and not for this action", listed.join(", "));
    Some(gate_finding("capability", "access", message, "Ask for a token that lists its type or its tool."))
}
