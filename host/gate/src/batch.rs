//! Judging several requests together, which is faster. Nothing here may take long, since all would
//! wait. So whatever is unusual is deferred to [`Gate::conclude`], which judges it alone.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use iaga_types::Request;

use crate::case::Case;
use crate::commit::{Draft, Ending};
use crate::{Attempt, Credential, Gate, Judge};

/// For the locks of all its sessions.
const LOCK_PATIENCE: Duration = Duration::from_millis(50);

impl Gate {
    /// As [`Gate::attempt`] for each. Returns false if they could not be judged together.
    pub fn attempt_together<Then: FnOnce(Attempt) + Send + 'static>(
        &self,
        requests: impl IntoIterator<Item = (Request, Credential, Then)>,
    ) -> bool {
        let open = |(request, credential, then)| (Case::new(self, request, credential), then);
        let (cases, thens): (Vec<_>, Vec<Then>) = requests.into_iter().map(open).unzip();
        let (judge, deadline) = (self.judge(), Instant::now() + LOCK_PATIENCE);
        let drafts = catch_unwind(AssertUnwindSafe(|| self.draft_together(&cases, &judge, deadline)));
        let Ok(Some(drafts)) = drafts else {
            cases
                .into_iter()
                .zip(thens)
                .for_each(|(case, then)| then(Attempt::new(case, &judge, Ending::Deferred)));
            return false;
        };
        // They are dropped together, and so share a commit.
        let mut submitted = Vec::new();
        for ((case, then), draft) in cases.into_iter().zip(thens).zip(drafts) {
            let seat = case.visit.seat();
            match seat.try_lock_until(deadline) {
                Some(mut pending) if pending.as_ref() == Some(&draft.assumed) => {
                    // A panic drops only this one's `then`, and its caller is told of the fault.
                    let submit = || self.submit(case, draft, &mut pending, then);
                    submitted.extend(catch_unwind(AssertUnwindSafe(submit)));
                }
                _ => then(Attempt::new(case, &judge, Ending::Deferred)),
            }
        }
        true
    }

    fn draft_together(&self, cases: &[Case], judge: &Judge, deadline: Instant) -> Option<Vec<Draft>> {
        if !cases.iter().all(|case| case.is_unopposed(self, judge)) {
            return None;
        }
        let state = |case: &Case| case.state(self, &mut *case.visit.seat().try_lock_until(deadline)?).ok();
        let states: Vec<_> = cases.iter().map(state).collect::<Option<_>>()?;
        let asked = cases.iter().zip(&states).map(|(case, state)| (&case.request, &**state));
        let mut judgements = judge.judge_together(asked)?;
        for (case, judgement) in cases.iter().zip(&mut judgements) {
            judgement.settle_review(&case.request, |key| self.ledger.open_review(key)).ok()?;
        }
        cases.iter().zip(&judgements).for_each(|(case, judgement)| case.advise(self, judge, judgement));
        let drafts = judgements.into_iter().zip(states);
        Some(drafts.map(|(judgement, assumed)| Draft { judgement, assumed }).collect())
    }
}
