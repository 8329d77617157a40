//! The state of the sessions that this process has seen lately. A commit checks that it is current.

use std::collections::HashMap;
use std::sync::Arc;

use iaga_types::{Session, SessionState};
use parking_lot::{Mutex, MutexGuard};

/// Up to this many idle sessions are kept, if their state is small.
const MAX_IDLE: usize = 4096;
const MAX_IDLE_STATE_BYTES: usize = 1024;

/// The state after the session's last queued verdict, or `None` when the ledger must be asked.
pub type PendingState = Option<Arc<SessionState>>;

#[derive(Default)]
pub struct Sessions(Arc<Seats>);

type Seats = Mutex<HashMap<Session, Seat>>;

#[derive(Default)]
struct Seat {
    requests: usize,
    state: Arc<Mutex<PendingState>>,
}

/// One request's hold on its session.
pub struct Visit {
    seats: Arc<Seats>,
    pub session: Session,
    state: Arc<Mutex<PendingState>>,
}

impl Sessions {
    pub fn visit(&self, session: Session) -> Visit {
        let mut seats = self.0.lock();
        let seat = seats.entry(session.clone()).or_default();
        seat.requests += 1;
        Visit { seats: Arc::clone(&self.0), session, state: Arc::clone(&seat.state) }
    }
}

impl Visit {
    /// For a lock that outlasts a move of the visit.
    pub fn seat(&self) -> Arc<Mutex<PendingState>> {
        Arc::clone(&self.state)
    }

    pub fn lock(&self) -> MutexGuard<'_, PendingState> {
        self.state.lock()
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        let mut seats = self.seats.lock();
        let Some(seat) = seats.get_mut(&self.session) else { return };
        seat.requests -= 1;
        if seat.requests > 0 {
            return;
        }
        // Whoever queued this request's entry may still hold the lock.
        let bytes =
            |state: &PendingState| state.iter().flat_map(|state| state.values()).map(Vec::len).sum::<usize>();
        if seat.state.try_lock().is_none_or(|state| bytes(&state) > MAX_IDLE_STATE_BYTES) {
            seats.remove(&self.session);
        } else if seats.len() > MAX_IDLE {
            seats.retain(|_, seat| seat.requests > 0);
        }
    }
}
