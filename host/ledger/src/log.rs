//! The Merkle log. The receipt with id N is its leaf N - 1.

use std::collections::HashMap;

use iaga_receipts::merkle::{Hash, Nodes, leaf_hash, root_of};
use iaga_receipts::{Checkpoint, Signer};
use iaga_types::rfc3339;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sql::{Row, Sql};
use crate::{Ledger, LedgerError, Result, numbers};

pub const TILE: u64 = 256;
/// The number of leaves.
const SEALED: &str = "sealed";
/// Many, since each write holds up the verdicts for a sync.
const LEAVES_AT_ONCE: u64 = 64 * TILE;
const MAX_REMEMBERED_NODES: usize = 100_000;

/// Names the log. It is made with the first checkpoint.
#[derive(Serialize, Deserialize)]
struct Origin(String);

crate::stored! { Origin = "log-origin", |_| ""; }

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StoredCheckpoint {
    pub size: u64,
    /// In the C2SP format.
    pub checkpoint: String,
    pub created_at: String,
}

/// The sealed tree.
pub struct Tree<'a> {
    ledger: &'a Ledger,
    known: HashMap<(u32, u64), Hash>,
}

impl Ledger {
    /// Adds some of the receipts that the log lacks, and returns its size.
    pub fn seal_some(&self) -> Result<u64> {
        let size = self.cursor(SEALED)?;
        let end = self.head()?.min(size + LEAVES_AT_ONCE);
        if end <= size {
            return Ok(size);
        }
        // A receipt that was deleted before it was sealed leaves a gap that no export can fill.
        let mut leaves = vec![leaf_hash(""); (end - size) as usize];
        let query = "SELECT id, body FROM receipts WHERE id > ?1 AND id <= ?2";
        for past in (size..end).step_by(TILE as usize) {
            let hash = |row: &mut Row| {
                let index = row.number()? - size - 1;
                leaves[index as usize] = leaf_hash(row.text()?);
                Ok(())
            };
            self.database.read(|sql| sql.all(query, values![past, end.min(past + TILE)], hash))?;
        }
        self.database.write(|sql| match numbers::get(sql, SEALED)? {
            moved if moved != size => Ok(moved),
            _ => extend(sql, 0, size, &leaves).and_then(|()| numbers::set(sql, SEALED, end)).map(|()| end),
        })
    }

    /// Seals all that is committed now.
    pub fn current_checkpoint(&self) -> Result<Checkpoint> {
        let (head, mut size) = (self.head()?, self.seal_some()?);
        while size < head.min(self.head()?) {
            size = self.seal_some()?;
        }
        let new = || {
            Origin(format!(
                "iaga/{}",
                &iaga_receipts::digest(format!("{:?}", std::time::SystemTime::now()))[..24]
            ))
        };
        let Origin(origin) =
            self.get("")?.map_or_else(|| self.note(|change| change.put_if_absent(new())), Ok)?;
        Ok(Checkpoint { origin, size, root: self.tree().hash_of(0..size)? })
    }

    /// Seals, signs and stores it.
    pub fn checkpoint(&self, signer: &Signer) -> Result<StoredCheckpoint> {
        let current = self.current_checkpoint()?;
        let (size, checkpoint, created_at) =
            (current.size, current.sign(signer), rfc3339(jiff::Timestamp::now()));
        let upsert = "INSERT INTO checkpoints VALUES (?1, ?2, ?3) ON CONFLICT (size) DO NOTHING";
        self.database.write(|sql| sql.run(upsert, values![size, &checkpoint, &created_at]))?;
        Ok(StoredCheckpoint { size, checkpoint, created_at })
    }

    /// Newest first.
    pub fn checkpoints(&self, limit: u32) -> Result<Vec<StoredCheckpoint>> {
        self.database.read(|sql| {
            sql.all(
                "SELECT * FROM checkpoints ORDER BY size DESC LIMIT ?1",
                values![u64::from(limit)],
                stored,
            )
        })
    }

    pub fn checkpoint_after(&self, size: u64) -> Result<Option<StoredCheckpoint>> {
        self.database.read(|sql| {
            sql.first(
                "SELECT * FROM checkpoints WHERE size > ?1 ORDER BY size LIMIT 1",
                values![size],
                stored,
            )
        })
    }

    pub(crate) fn tree(&self) -> Tree<'_> {
        Tree { ledger: self, known: HashMap::new() }
    }

    pub(crate) fn tile(&self, level: u32, position: u64) -> Result<Vec<Hash>> {
        self.database.read(|sql| tile(sql, level, position))
    }
}

impl Nodes for Tree<'_> {
    type Error = LedgerError;

    fn complete(&mut self, height: u32, position: u64) -> Result<Hash> {
        if let Some(hash) = self.known.get(&(height, position)) {
            return Ok(*hash);
        }
        let (level, width) = (height / TILE.ilog2(), 1 << (height % TILE.ilog2()));
        let (tile, first) =
            (self.ledger.tile(level, position * width / TILE)?, (position * width % TILE) as usize);
        let hash = root_of(tile.get(first..first + width as usize).ok_or_else(short_tile)?);
        if self.known.len() >= MAX_REMEMBERED_NODES {
            self.known.clear();
        }
        self.known.insert((height, position), hash);
        Ok(hash)
    }
}

/// An id that the log has seen is never given again, even if its receipt was deleted.
pub fn last_id(sql: Sql<'_>) -> Result<u64> {
    let query =
        "SELECT max(id) FROM (SELECT max(id) AS id FROM receipts UNION ALL SELECT max(id) FROM audit_index
        UNION ALL SELECT value FROM numbers WHERE name = ?1) AS ids";
    sql.number(query, values![SEALED])
}

/// `count` is how many hashes the level has so far.
fn extend(sql: Sql<'_>, level: u32, count: u64, new: &[Hash]) -> Result<()> {
    if new.is_empty() {
        return Ok(());
    }
    let mut hashes = tile(sql, level, count / TILE)?;
    if hashes.len() as u64 != count % TILE {
        return Err(short_tile());
    }
    hashes.extend(new);
    let tiles = hashes.chunks(TILE as usize);
    let rows = (count / TILE..)
        .zip(tiles.clone())
        .map(|(position, tile)| values![u64::from(level), position, tile.as_flattened()]);
    sql.each(
        "INSERT INTO log_tiles VALUES (?1, ?2, ?3) ON CONFLICT (level, position) DO UPDATE SET hashes = ?3",
        rows.collect(),
    )?;
    let roots: Vec<_> = tiles.filter(|tile| tile.len() as u64 == TILE).map(root_of).collect();
    extend(sql, level + 1, count / TILE, &roots)
}

fn tile(sql: Sql<'_>, level: u32, position: u64) -> Result<Vec<Hash>> {
    let bytes = sql.first(
        "SELECT hashes FROM log_tiles WHERE level = ?1 AND position = ?2",
        values![u64::from(level), position],
        Row::bytes,
    )?;
    Ok(bytes.unwrap_or_default().as_chunks().0.to_vec())
}

fn short_tile() -> LedgerError {
    LedgerError::Damaged("hashes of the log were deleted or added".to_owned())
}

fn stored(row: &mut Row) -> Result<StoredCheckpoint> {
    Ok(StoredCheckpoint { size: row.number()?, checkpoint: row.text()?, created_at: row.text()? })
}
