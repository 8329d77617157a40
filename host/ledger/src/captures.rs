//! Raw inputs, and the plugins that judged them.

use crate::sql::Row;
use crate::{Ledger, Result};

impl Ledger {
    pub fn capture(&self, id: u64) -> Result<Option<String>> {
        self.database.read(|sql| sql.first("SELECT text FROM captures WHERE id = ?1", values![id], Row::text))
    }

    pub fn component(&self, digest: &str) -> Result<Option<Vec<u8>>> {
        self.database.read(|sql| {
            sql.first("SELECT bytes FROM components WHERE digest = ?1", values![digest], Row::bytes)
        })
    }

    pub fn has_component(&self, digest: &str) -> Result<bool> {
        Ok(self
            .database
            .read(|sql| sql.number("SELECT count(*) FROM components WHERE digest = ?1", values![digest]))?
            > 0)
    }

    pub fn keep_component(&self, digest: &str, bytes: &[u8]) -> Result<()> {
        self.database.write(|sql| {
            sql.run("INSERT INTO components VALUES (?1, ?2) ON CONFLICT DO NOTHING", values![digest, bytes])
        })
    }
}
