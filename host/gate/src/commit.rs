//! No verdict leaves without its receipt.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::sync_channel;

use iaga_ledger::{Appended, LedgerError, Submitted};
use iaga_types::{AuditRow, Request, SessionState};

use crate::case::{Case, Stop};
use crate::judge::failure;
use crate::sessions::PendingState;
use crate::{Credential, Decision, Gate, Judge, Judgement, Refused};

/// After this many conflicts with other writers, a request is judged while it holds the ledger.
const OPTIMISTIC_ATTEMPTS: usize = 3;
/// Then only a reload or a new feed can get in its way.
const MAX_ATTEMPTS: usize = 2 * OPTIMISTIC_ATTEMPTS;

/// One try at judging a request and storing its receipt. [`Gate::conclude`] gives its decision.
#[must_use]
pub struct Attempt {
    case: Case,
    /// Of the rules that it was judged by.
    generation: u64,
    ending: Ending,
}

pub(crate) enum Ending {
    Recorded(Box<(Judgement, AuditRow)>),
    /// What it was judged on had changed.
    Stale,
    Stopped(Stop),
    /// It would have held up its batch, and has left no trace.
    Deferred,
}

/// A judgement that was made without the session's lock, so that a slow one holds up no other.
pub(crate) struct Draft {
    pub judgement: Judgement,
    pub assumed: Arc<SessionState>,
}

impl Attempt {
    pub(crate) fn new(case: Case, judge: &Judge, ending: Ending) -> Self {
        Self { case, generation: judge.rulebook.stored.generation, ending }
    }

    /// If so, concluding it waits for nothing.
    pub fn is_recorded(&self) -> bool {
        matches!(self.ending, Ending::Recorded(_))
    }
}

impl Ending {
    fn of(judgement: Judgement, appended: Result<Appended, LedgerError>) -> Self {
        match appended {
            Ok(Appended::Stored(audit)) => Self::Recorded(Box::new((judgement, *audit))),
            Ok(Appended::Stale) => Self::Stale,
            Err(error) => Self::Stopped(error.into()),
        }
    }
}

impl Gate {
    /// Returns once the receipt is on disk. If it cannot be stored, the verdict is `block`.
    pub fn inspect(&self, request: Request) -> Result<Decision, Refused> {
        self.mend().ok();
        self.inspect_for(request, Credential::Local)
    }

    /// For a server, which has let the caller in, and calls [`Gate::mend`] by itself.
    pub fn inspect_for(&self, request: Request, credential: Credential) -> Result<Decision, Refused> {
        self.conclude(self.attempt_in_turn(Case::new(self, request, credential)))
    }

    /// For what a tool returned. A result in which no plugin finds or notes anything gets no verdict,
    /// and so no receipt.
    pub fn screen(&self, request: Request) -> Result<Option<Decision>, Refused> {
        let case = Case::new(self, request, Credential::Local);
        // With no commit to check them, the rules and the state must be current.
        *case.visit.lock() = None;
        let Ok(judge) = self.catch_up() else { return self.conclude(self.attempt_in_turn(case)).map(Some) };
        let draft = self.draft(&case, &judge);
        let is_clean = |Draft { judgement, .. }: &Draft| {
            judgement.findings.is_empty()
                && judgement.new_state.is_empty()
                && judgement.redacted.as_deref() == Some(case.request.subject())
        };
        if draft.as_ref().is_ok_and(is_clean) {
            return Ok(None);
        }
        self.conclude(self.commit_and_wait(case, &judge, draft)).map(Some)
    }

    /// Judges, and leaves the waiting to `then`, which must be quick.
    pub fn attempt(
        &self,
        request: Request,
        credential: Credential,
        then: impl FnOnce(Attempt) + Send + 'static,
    ) {
        let (case, judge) = (Case::new(self, request, credential), self.judge());
        let draft = self.draft(&case, &judge);
        let submitted = self.commit(case, &judge, draft, then);
        // That leaves the commit to the ledger's thread.
        drop(submitted);
    }

    /// Tries again for as long as that may help.
    pub fn conclude(&self, mut attempt: Attempt) -> Result<Decision, Refused> {
        let mut attempts = 1;
        loop {
            let Attempt { case, generation, ending } = attempt;
            let stop = match ending {
                Ending::Recorded(recorded) => {
                    let (judgement, audit) = *recorded;
                    return Ok(Decision { request: case.request, judgement, audit });
                }
                Ending::Deferred => {
                    attempt = self.attempt_in_turn(case);
                    continue;
                }
                Ending::Stale => None,
                Ending::Stopped(stop) => Some(stop),
            };
            // The state that this entry left pending never reached the ledger.
            *case.visit.lock() = None;
            attempt = match self.before_retry(stop, generation) {
                Ok(()) if attempts < OPTIMISTIC_ATTEMPTS => self.attempt_in_turn(case),
                Ok(()) if attempts < MAX_ATTEMPTS => self.attempt_alone(case),
                Ok(()) => return Ok(self.unrecorded(case.request, &LedgerError::Conflict)),
                Err(Stop::Ledger(error)) => return Ok(self.unrecorded(case.request, &error)),
                Err(Stop::Refused(refused)) => return Err(refused),
            };
            attempts += 1;
        }
    }

    /// Catches up with the ledger, unless another attempt would stop as this one did.
    fn before_retry(&self, stop: Option<Stop>, generation: u64) -> Result<(), Stop> {
        match stop {
            None => Ok(self.catch_up().map(drop)?),
            // No commit has shown that the rules which refused it are current.
            Some(Stop::Refused(_)) if self.catch_up()?.rulebook.stored.generation != generation => Ok(()),
            Some(stop) => Err(stop),
        }
    }

    fn unrecorded(&self, request: Request, error: &LedgerError) -> Decision {
        tracing::error!("a receipt could not be stored: {error}");
        self.doubts_ledger.store(true, Relaxed);
        let finding = failure("not-recorded", format!("the receipt could not be stored: {error}"));
        let judgement = self.judge().refuse(&request, vec![finding]);
        Decision { audit: judgement.audit_row(&request), request, judgement }
    }

    fn attempt_in_turn(&self, case: Case) -> Attempt {
        let judge = self.judge();
        let draft = self.draft(&case, &judge);
        self.commit_and_wait(case, &judge, draft)
    }

    fn commit_and_wait(&self, case: Case, judge: &Judge, draft: Result<Draft, Stop>) -> Attempt {
        let (reply, attempt) = sync_channel(1);
        if let Some(submitted) = self.commit(case, judge, draft, move |attempt| drop(reply.send(attempt))) {
            submitted.commit_here();
        }
        attempt.recv().expect("the ledger answers every entry")
    }

    fn draft(&self, case: &Case, judge: &Judge) -> Result<Draft, Stop> {
        let assumed = case.state(self, &mut case.visit.lock())?;
        let judgement = self.judge_on(case, judge, &assumed)?;
        case.advise(self, judge, &judgement);
        Ok(Draft { judgement, assumed })
    }

    fn judge_on(&self, case: &Case, judge: &Judge, state: &SessionState) -> Result<Judgement, Stop> {
        let mut judgement = case.judge(self, judge, state)?;
        judgement.settle_review(&case.request, |key| self.ledger.open_review(key))?;
        Ok(judgement)
    }

    /// Judges again if the session's state has moved since the draft.
    fn commit(
        &self,
        case: Case,
        judge: &Judge,
        draft: Result<Draft, Stop>,
        then: impl FnOnce(Attempt) + Send + 'static,
    ) -> Option<Submitted<'_>> {
        let seat = case.visit.seat();
        let mut pending = seat.lock();
        let current = draft.and_then(|draft| match case.state(self, &mut pending)? {
            state if state == draft.assumed => Ok(draft),
            state => Ok(Draft { judgement: self.judge_on(&case, judge, &state)?, assumed: state }),
        });
        match current {
            Ok(draft) => return Some(self.submit(case, draft, &mut pending, then)),
            Err(stop) => then(Attempt::new(case, judge, Ending::Stopped(stop))),
        }
        None
    }

    /// The session's lock is held until the entry has its place in the ledger's queue.
    pub(crate) fn submit(
        &self,
        case: Case,
        Draft { mut judgement, assumed }: Draft,
        pending: &mut PendingState,
        then: impl FnOnce(Attempt) + Send + 'static,
    ) -> Submitted<'_> {
        judgement.advisory = case.advisory();
        let entry = judgement.entry(&case.request, assumed, self.signer());
        *pending = entry.state.as_ref().map(|state| Arc::clone(&state.after));
        self.ledger.submit(entry, move |appended| {
            then(Attempt { case, generation: judgement.generation, ending: Ending::of(judgement, appended) });
        })
    }

    fn attempt_alone(&self, case: Case) -> Attempt {
        let (mut judge, mut pending) = (self.judge(), case.visit.lock());
        *pending = None;
        let ending = self.ledger.exclusively(|ledger| {
            if judge.rulebook.stored.generation != ledger.generation()? {
                let stored = ledger.rules()?;
                // Loading files or a feed takes too long to hold the ledger for.
                if stored.reload != judge.rulebook.stored.reload || stored.feed != judge.rulebook.stored.feed
                {
                    return Ok(Ending::Stale);
                }
                judge = Arc::new(judge.with_rules(&self.setup, stored));
            }
            let before = Arc::new(ledger.session_state(&case.visit.session)?);
            let mut judgement = match case.judge(self, &judge, &before) {
                Ok(judgement) => judgement,
                Err(refused) => return Ok(Ending::Stopped(refused.into())),
            };
            judgement.settle_review(&case.request, |key| ledger.open_review(key))?;
            judgement.advisory = case.advisory();
            let appended = ledger.append(judgement.entry(&case.request, before, self.signer()))?;
            Ok(Ending::of(judgement, Ok(appended)))
        });
        drop(pending);
        Attempt::new(case, &judge, ending.unwrap_or_else(|error| Ending::Stopped(error.into())))
    }
}
