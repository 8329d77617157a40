//! The format's versions. A released migration is never edited.

use crate::sql::{Mode, Sql};
use crate::{LedgerError, Result};

const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/0001.sql"),
    include_str!("../migrations/0002.sql"),
    include_str!("../migrations/0003.sql"),
    include_str!("../migrations/0004.sql"),
];

/// Fails for a database that this version must not write to.
pub fn is_current(sql: Sql<'_>) -> Result<bool> {
    Ok(sql.transaction(Mode::Read, version)? == MIGRATIONS.len())
}

/// Safe when several processes start together.
pub fn apply(sql: Sql<'_>) -> Result<()> {
    sql.transaction(Mode::Write, |sql| {
        MIGRATIONS
            .iter()
            .zip(1..)
            .skip(version(sql)?)
            .try_for_each(|(script, version)| sql.migrate(script, version))
    })
}

fn version(sql: Sql<'_>) -> Result<usize> {
    match sql.format_version()?.ok_or(LedgerError::Foreign)? {
        found if found > MIGRATIONS.len() => Err(LedgerError::Newer { found, known: MIGRATIONS.len() }),
        found => Ok(found),
    }
}

#[cfg(test)]
mod tests {
    use iaga_types::Location;

    use super::*;
    use crate::sql::Row;
    use crate::{Ledger, Tuning, run_index};

    #[test]
    fn receipts_of_the_second_format_move_whole_and_lose_their_unique_index() {
        let folder = tempfile::tempdir().unwrap();
        let (path, id) = (folder.path().join("db"), u32::from_be_bytes(*b"iaga"));
        let old = format!(
            "{} INSERT INTO receipts VALUES (1, 'run', 0, 'body', 'signature', 'audit');
             PRAGMA application_id = {id}; PRAGMA user_version = 2",
            MIGRATIONS[..2].concat()
        );
        rusqlite::Connection::open(&path).unwrap().execute_batch(&old).unwrap();

        let Ledger { database, .. } = Ledger::open(&Location::Sqlite(path), Tuning::Short).unwrap();
        let texts = |query| database.read(|sql| sql.all(query, values![], Row::text)).unwrap();
        assert_eq!(texts("SELECT body || signature || audit FROM receipts"), ["bodysignatureaudit"]);
        assert_eq!(texts("SELECT name FROM sqlite_schema WHERE tbl_name LIKE '%receipts'"), ["receipts"]);
        assert_eq!(database.read(|sql| run_index::find(sql, "run", 0..9, 9, 9)).unwrap(), [(0, 1)]);
    }
}
