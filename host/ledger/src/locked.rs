//! The ledger while nobody else can write to it.

use iaga_types::{Session, SessionState};

use crate::append::append;
use crate::sql::Sql;
use crate::{Appended, Entry, Ledger, OpenReview, Result, StoredRules, reviews, rules, sessions};

pub struct Locked<'a>(Sql<'a>);

impl Ledger {
    /// For an entry that must not go stale between being judged and being appended.
    pub fn exclusively<T>(&self, work: impl FnOnce(&Locked<'_>) -> Result<T>) -> Result<T> {
        self.database.write(|connection| work(&Locked(connection)))
    }
}

impl Locked<'_> {
    pub fn generation(&self) -> Result<u64> {
        rules::generation(self.0)
    }

    pub fn rules(&self) -> Result<StoredRules> {
        StoredRules::read(self.0)
    }

    pub fn session_state(&self, session: &Session) -> Result<SessionState> {
        sessions::read(self.0, session)
    }

    pub fn open_review(&self, action_key: &str) -> Result<Option<OpenReview>> {
        Ok(reviews::read_open(self.0, [action_key].into_iter())?.remove(action_key))
    }

    pub fn append(&self, entry: Entry) -> Result<Appended> {
        Ok(append(self.0, vec![entry])?.remove(0))
    }
}
