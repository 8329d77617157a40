//! Copies a live ledger into an empty one, of either kind.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::sql::{Sql, Value};
use crate::{Ledger, LedgerError, Result};

/// Each table, and its primary key, which is its first columns.
const TABLES: [(&str, &[&str]); 17] = [
    ("generation", &["value"]),
    ("runs", &["run_id"]),
    ("audit_index", &["id"]),
    ("tallies", &["facet", "agent_id", "day", "name"]),
    ("reviews", &["id"]),
    ("deliveries", &["id"]),
    ("numbers", &["name"]),
    ("signer_keys", &["id"]),
    ("documents", &["digest"]),
    ("session_states", &["agent_id", "session_id", "plugin"]),
    ("rules", &["kind", "id"]),
    ("log_tiles", &["level", "position"]),
    ("checkpoints", &["size"]),
    ("captures", &["id"]),
    ("components", &["digest"]),
    ("run_index", &["run_id", "seq", "id"]),
    ("receipts", &["id"]),
];
const PAGE: u32 = 100;

impl Ledger {
    /// Copies one moment, reads it back and compares. Returns the number of receipts. On any
    /// failure `target` stays empty.
    pub fn copy_to(&self, target: &Self) -> Result<u64> {
        self.database.read_together(|from| {
            target.database.write(|to| {
                if to.number(
                    "SELECT (SELECT count(*) FROM rules) + (SELECT count(*) FROM signer_keys)",
                    values![],
                )? > 0
                {
                    return Err(LedgerError::NotEmpty);
                }
                for (table, key) in TABLES {
                    to.script(&format!("DELETE FROM {table}"))?;
                    let insert = |rows: Vec<Vec<Value>>| {
                        let sql = format!("INSERT INTO {table} VALUES ({})", placeholders(rows[0].len()));
                        to.each(&sql, rows).map(drop)
                    };
                    if read_table(from, table, key, insert)? != read_table(to, table, key, |_| Ok(()))? {
                        return Err(LedgerError::Damaged(format!("the copy of the table {table} differs")));
                    }
                }
                to.number("SELECT count(*) FROM receipts", values![])
            })
        })
    }
}

/// Returns a checksum of all its rows.
fn read_table(
    sql: Sql<'_>,
    table: &str,
    key: &[&str],
    mut each_page: impl FnMut(Vec<Vec<Value>>) -> Result<()>,
) -> Result<u64> {
    let (mut checksum, mut last_key, columns) = (DefaultHasher::new(), Vec::new(), key.join(", "));
    loop {
        let past = if last_key.is_empty() {
            String::new()
        } else {
            format!("WHERE ({columns}) > ({})", placeholders(key.len()))
        };
        let query = format!("SELECT * FROM {table} {past} ORDER BY {columns} LIMIT {PAGE}");
        let rows: Vec<Vec<_>> = sql.all(&query, last_key, |row| Ok(row.0.by_ref().collect()))?;
        let Some(last) = rows.last() else { return Ok(checksum.finish()) };
        last_key = last[..key.len()].to_vec();
        rows.hash(&mut checksum);
        each_page(rows)?;
    }
}

fn placeholders(count: usize) -> String {
    (1..=count).map(|number| format!("?{number}")).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use iaga_types::Location;

    use super::*;
    use crate::Tuning;
    use crate::sql::Row;

    #[test]
    fn every_table_is_copied() {
        let folder = tempfile::tempdir().unwrap();
        let ledger = Ledger::open(&Location::Sqlite(folder.path().join("db")), Tuning::Short).unwrap();
        let query = "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid";
        assert_eq!(
            ledger.database.read(|sql| sql.all(query, values![], Row::text)).unwrap(),
            TABLES.map(|(name, _)| name)
        );
    }
}
