//! The format's versions. A released migration is never edited.

use crate::sql::{Mode, Sql};
use crate::{LedgerError, Result};

const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/0001.sql"),
    include_str!("../migrations/0002.sql"),
    include_str!("../migrations/0003.sql"),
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
