//! Finds a run's receipts.
//!
//! An index that every commit kept would cost each verdict a page of its own. So receipts are indexed
//! a block at a time, and a reader searches the unfinished block itself.

use std::ops::{Range, RangeInclusive};

use crate::Result;
use crate::sql::{Row, Sql};

const BLOCK: u64 = 512;

/// Indexes the blocks that these new receipts have finished.
pub fn add(sql: Sql<'_>, ids: RangeInclusive<u64>) -> Result<()> {
    let [past, end] = [ids.start() - 1, *ids.end()].map(|id| id / BLOCK * BLOCK);
    if past == end {
        return Ok(());
    }
    let insert = "INSERT INTO run_index SELECT run_id, seq, id FROM receipts WHERE id > ?1 AND id <= ?2
        ORDER BY run_id, seq ON CONFLICT DO NOTHING";
    sql.run(insert, values![past, end])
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
        "SELECT * FROM (SELECT seq, id FROM run_index WHERE {wanted} ORDER BY seq LIMIT ?5) AS found
         UNION SELECT seq, id FROM receipts WHERE {} AND id <= ?4 AND {wanted} ORDER BY seq, id LIMIT ?5",
        in_unfinished_block()
    );
    let place = |row: &mut Row| Ok((row.number()?, row.number()?));
    sql.all(&query, values![run_id, seqs.start, seqs.end, last_id, limit], place)
}

/// The first of these receipts that [`find`] would miss.
pub fn first_lost(sql: Sql<'_>, ids: RangeInclusive<u64>) -> Result<Option<u64>> {
    let query = format!(
        "SELECT min(id) FROM receipts AS one WHERE id >= ?1 AND id <= ?2 AND NOT {} AND NOT EXISTS
         (SELECT 1 FROM run_index WHERE run_id = one.run_id AND seq = one.seq AND id = one.id)",
        in_unfinished_block()
    );
    Ok(sql.first(&query, values![*ids.start(), *ids.end()], Row::maybe_number)?.flatten())
}

fn in_unfinished_block() -> String {
    format!("id > (SELECT max(id) FROM receipts) / {BLOCK} * {BLOCK}")
}
