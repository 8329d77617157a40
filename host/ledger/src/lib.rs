//! Durable storage for receipts, audit rows and the operator's rules. It knows no plugin.

#[macro_use]
mod sql;

mod append;
mod audit;
mod captures;
mod committer;
mod copy;
mod cost;
mod counts;
mod database;
mod deliveries;
mod error;
mod evidence;
mod json;
mod locked;
mod log;
mod migrations;
mod numbers;
#[cfg_attr(not(feature = "postgres"), path = "postgres/absent.rs")]
mod postgres;
mod prune;
mod receipts;
mod report;
mod reviews;
mod rules;
mod run_index;
mod sessions;
mod sqlite;
mod tallies;

use std::sync::Arc;

pub use append::{Appended, Document, Entry, StateChange};
pub use committer::Submitted;
pub use cost::{CostGroup, CostRow, CostSummary};
pub use counts::{Counts, Facet, Tallies};
pub use database::{Lead, Tuning};
pub use error::{LedgerError, Result};
pub use evidence::Audit;
use iaga_types::Location;
pub use json::write_json;
pub use locked::Locked;
pub use log::StoredCheckpoint;
pub use receipts::{Receipts, Run, Verification};
pub use report::{Decisions, Report, RuleCount};
pub use reviews::{OpenReview, ReviewChange, ReviewFilter};
pub use rules::{Change, FeedVersion, Reload, RiskWeights, Stored, StoredKey, StoredProfile, StoredRules};

use committer::Committer;
use database::Database;

pub struct Ledger {
    database: Arc<Database>,
    committer: Committer,
}

impl Ledger {
    /// Creates it or migrates it. A database that is not ours is refused untouched.
    pub fn open(location: &Location, tuning: Tuning) -> Result<Self> {
        let failed = |cause| LedgerError::Open { location: location.clone(), cause: Box::new(cause) };
        let database = Arc::new(Database::open(location, tuning).map_err(failed)?);
        Ok(Self { committer: Committer::start(Arc::clone(&database), tuning)?, database })
    }

    /// For a server to call often, off the verdicts' path.
    pub fn shorten_log(&self) -> Result<()> {
        self.database.shorten_log()
    }

    /// Writes a little, to see whether it can.
    pub fn probe(&self) -> Result<()> {
        let next = self.cursor("probes")? + 1;
        self.note(|change| change.set_cursor("probes", next))
    }

    /// Of all the servers on this ledger, one at a time gets it.
    pub fn try_lead(&self) -> Result<Option<Lead>> {
        self.database.try_lead()
    }
}
