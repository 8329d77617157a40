//! Judging without the session's lock, so that a slow verdict holds up no other.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use iaga_types::SessionState;

use crate::case::{Case, Stop};
use crate::{Gate, Judge, Judgement};

pub struct Draft {
    pub judgement: Judgement,
    /// It stands only if the session still has this state.
    pub assumed: Arc<SessionState>,
}

impl Gate {
    pub(crate) fn draft(&self, case: &Case, judge: &Judge) -> Result<Draft, Stop> {
        let assumed = case.state(self, &mut case.visit.lock())?;
        let judgement = self.judge_on(case, judge, &assumed)?;
        case.advise(self, judge, &judgement);
        Ok(Draft { judgement, assumed })
    }

    pub(crate) fn draft_all(&self, cases: &[Case], judge: &Judge) -> Vec<Result<Draft, Stop>> {
        match self.draft_together(cases, judge) {
            Some(drafts) => drafts.into_iter().map(Ok).collect(),
            None => cases.iter().map(|case| self.draft(case, judge)).collect(),
        }
    }

    /// `None` when any of them meets an objection or a fault, which must touch no other.
    fn draft_together(&self, cases: &[Case], judge: &Judge) -> Option<Vec<Draft>> {
        cases.iter().all(|case| case.is_unopposed(self, judge)).then_some(())?;
        let state = |case: &Case| case.state(self, &mut case.visit.lock()).ok();
        let states: Vec<_> = cases.iter().map(state).collect::<Option<_>>()?;
        let asked = cases.iter().zip(&states).map(|(case, state)| (&case.request, &**state));
        let mut judgements = catch_unwind(AssertUnwindSafe(|| judge.judge_all(asked))).ok()?;
        for (case, judgement) in cases.iter().zip(&mut judgements) {
            judgement.settle_review(&case.request, |key| self.ledger.open_review(key)).ok()?;
        }
        cases.iter().zip(&judgements).for_each(|(case, judgement)| case.advise(self, judge, judgement));
        Some(
            judgements
                .into_iter()
                .zip(states)
                .map(|(judgement, assumed)| Draft { judgement, assumed })
                .collect(),
        )
    }

    pub(crate) fn judge_on(
        &self,
        case: &Case,
        judge: &Judge,
        state: &SessionState,
    ) -> Result<Judgement, Stop> {
        let mut judgement = case.judge(self, judge, state)?;
        judgement.settle_review(&case.request, |key| self.ledger.open_review(key))?;
        Ok(judgement)
    }
}
