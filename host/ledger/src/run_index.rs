//! Finds a run's receipts.
//!
//! An index that every commit kept would cost each verdict a page of its own. So receipts are indexed
//! a block at a time, and a reader searches the newer ones itself.

use std::ops::{Range, RangeInclusive};

use crate::sql::{Row, Sql};
use crate::{LedgerError, Result, numbers};

/// The id of the last receipt that the index holds.
const INDEXED: &str = "indexed";
const BLOCK: u64 = 512;

/// Brings the index up to date if these new receipts end a block.
pub fn add(sql: Sql<'_>, ids: RangeInclusive<u64>) -> Result<()> {
    if (ids.start() - 1) / BLOCK == ids.end() / BLOCK {
        return Ok(());
    }
    let insert = "INSERT INTO run_index SELECT run_id, seq, id FROM receipts WHERE id > ?1
        ORDER BY run_id, seq ON CONFLICT DO NOTHING";
    sql.run(insert, values![numbers::get(sql, INDEXED)?])?;
    numbers::set(sql, INDEXED, *ids.end())
}

/// The `seq` and the id of the run's first few receipts among `seqs`. None has an id past `last_id`.
pub fn find(
    sql: Sql<'_>,
    run_id: &str,
    seqs: Range<u64>,
    last_id: u64,
    limit: u64,
) -> Result<Vec<(u64, u64)>> {
    let wanted = "run_id = ?1 AND seq >= ?2 AND seq < ?3";
    let query = format!(
        "SELECT * FROM (SELECT seq, id FROM run_index WHERE {wanted} ORDER BY seq LIMIT ?6) AS found
         UNION SELECT seq, id FROM receipts WHERE id > ?4 AND id <= ?5 AND {wanted} ORDER BY seq, id LIMIT ?6"
    );
    let bounds = values![run_id, seqs.start, seqs.end, numbers::get(sql, INDEXED)?, last_id, limit];
    sql.all(&query, bounds, |row| Ok((row.number()?, row.number()?)))
}

/// Fails if [`find`] would miss one of these receipts.
pub fn check_holds(sql: Sql<'_>, ids: RangeInclusive<u64>) -> Result<()> {
    let query = "SELECT min(id) FROM receipts AS one WHERE id >= ?1 AND id <= ?2 AND NOT EXISTS
        (SELECT 1 FROM run_index WHERE run_id = one.run_id AND seq = one.seq AND id = one.id)";
    match sql.number(query, values![*ids.start(), numbers::get(sql, INDEXED)?.min(*ids.end())])? {
        0 => Ok(()),
        id => Err(LedgerError::Damaged(format!("receipt {id} is missing from the index of runs"))),
    }
}

/// Ids have no gaps, so the last one is also the number of rows.
pub fn check_holds_no_more(sql: Sql<'_>) -> Result<()> {
    match sql.first("SELECT count(*) FROM run_index HAVING count(*) <> max(id)", values![], Row::number)? {
        None => Ok(()),
        Some(_) => Err(LedgerError::Damaged("the index of runs has rows that match no receipt".to_owned())),
    }
}
