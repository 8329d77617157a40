//! Runs and their chains.

use std::collections::{HashMap, HashSet};

use iaga_receipts::{Chain, PublicKey, Receipt};
use schemars::JsonSchema;
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};

use crate::sql::{Conditions, Row, Sql, paged};
use crate::{Ledger, LedgerError, Result, run_index};

const PAGE: u64 = 500;

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Run {
    pub run_id: String,
    pub agent_id: String,
    pub session_id: Option<String>,
    pub signer_key_id: String,
    pub receipt_count: u64,
    pub head_hash: String,
    pub first_timestamp: String,
    pub last_timestamp: String,
    pub terminal_verdict: String,
    /// The id of its newest audit row.
    pub last_receipt: u64,
}

/// The receipts that a run had when it was looked up. They are read as they are needed.
#[derive(Clone, Copy)]
pub struct Receipts<'a> {
    ledger: &'a Ledger,
    run: &'a Run,
}

#[derive(Debug, Serialize, JsonSchema)]
pub enum Verification {
    Valid { receipt_count: u64 },
    Broken { seq: u64, reason: String },
}

impl Ledger {
    /// Newest first. `before` is a `last_receipt`.
    pub fn runs(&self, limit: u32, before: Option<u64>) -> Result<Vec<Run>> {
        // The index that `0004.sql` makes holds only this quotient.
        let conditions = Conditions::default()
            .and("last_receipt < ?", before)
            .and("last_receipt / 1024 <= ?", before.map(|id| id / 1024));
        self.runs_where(conditions, "last_receipt / 1024 DESC, last_receipt DESC", limit)
    }

    /// The newest runs that are sessions.
    pub fn sessions(&self, agent_id: Option<&str>, session_id: Option<&str>, limit: u32) -> Result<Vec<Run>> {
        let conditions =
            Conditions::default().and("session_id > ?", Some("")).and("session_id = ?", session_id);
        self.runs_where(conditions.and("agent_id = ?", agent_id), "last_receipt DESC", limit)
    }

    fn runs_where(&self, mut conditions: Conditions, order: &str, limit: u32) -> Result<Vec<Run>> {
        conditions.values.push(u64::from(limit).into());
        let query =
            format!("SELECT * FROM runs {conditions} ORDER BY {order} LIMIT ?{}", conditions.values.len());
        self.database.read(|sql| sql.all(&query, conditions.values, run))
    }

    pub fn run(&self, run_id: &str) -> Result<Option<Run>> {
        Ok(self.database.read(|sql| read_runs(sql, [run_id].into_iter()))?.remove(run_id))
    }

    pub fn receipts<'a>(&'a self, run: &'a Run) -> Receipts<'a> {
        Receipts { ledger: self, run }
    }

    /// By their audit rows' ids.
    pub fn receipts_of(&self, ids: impl Iterator<Item = u64>) -> Result<Vec<Receipt>> {
        let rows = self.database.read(|sql| read(sql, ids))?;
        let missing = || LedgerError::Damaged("a receipt is missing".to_owned());
        rows.into_iter().map(|row| receipt(&mut row.ok_or_else(missing)?)).collect()
    }

    /// The key that the ledger has under this id. Whoever can edit the ledger can replace it.
    pub fn stored_key(&self, key_id: &str) -> Result<PublicKey> {
        let stored = self.database.read(|sql| {
            sql.first("SELECT public_key FROM signer_keys WHERE id = ?1", values![key_id], Row::text)
        })?;
        stored
            .and_then(|hex| hex.parse().ok())
            .ok_or_else(|| LedgerError::Damaged(format!("the key {key_id} is missing")))
    }

    /// The id of a key that has signed here, and that no hand-over links to this one.
    pub fn stray_key(&self, own: &PublicKey) -> Result<Option<String>> {
        let linked = iaga_receipts::Signers::new(std::slice::from_ref(own), &self.all()?);
        let ids = self.database.read(|sql| sql.all("SELECT id FROM signer_keys", values![], Row::text))?;
        Ok(ids.into_iter().find(|id| linked.find(id).is_none()))
    }

    pub fn has_document(&self, digest: &str) -> Result<bool> {
        let query = "SELECT count(*) FROM documents WHERE digest = ?1";
        Ok(self.database.read(|sql| sql.number(query, values![digest]))? > 0)
    }

    /// The text that a `policy_hash`, or a digest within one, stands for.
    pub fn document(&self, digest: &str) -> Result<String> {
        let text = self.database.read(|sql| {
            sql.first("SELECT text FROM documents WHERE digest = ?1", values![digest], Row::text)
        })?;
        text.filter(|text| iaga_receipts::digest(text) == digest)
            .ok_or_else(|| LedgerError::Damaged(format!("the document {digest} is missing or edited")))
    }
}

impl Receipts<'_> {
    /// Each with its audit row's id.
    pub fn iter(&self) -> impl Iterator<Item = Result<(u64, Receipt)>> {
        let (Run { run_id, receipt_count, last_receipt, .. }, mut next) = (self.run, 0);
        let found = paged(move || {
            self.ledger.database.read_together(|sql| {
                let places = run_index::find(sql, run_id, next..*receipt_count, *last_receipt, PAGE)?;
                next = places.last().map_or(next, |(seq, _)| seq + 1);
                let ids = || places.iter().map(|(_, id)| *id);
                Ok(ids().zip(read(sql, ids())?).collect())
            })
        });
        // A deleted receipt leaves a gap, and a damaged one spoils itself, not its page.
        found.filter_map(|found| match found {
            Ok((id, row)) => Some(receipt(&mut row?).map(|receipt| (id, receipt))),
            Err(error) => Some(Err(error)),
        })
    }

    pub fn verify(&self, key: &PublicKey) -> Result<Verification> {
        let mut chain = Chain::new(key, &self.run.run_id);
        for receipt in self.iter() {
            let reason = match receipt.map(|(_, receipt)| chain.push(&receipt)) {
                Ok(Ok(())) => continue,
                Ok(Err(broken)) => broken.fault.to_string(),
                Err(damaged @ LedgerError::Damaged(_)) => damaged.to_string(),
                Err(error) => return Err(error),
            };
            return Ok(Verification::Broken { seq: chain.length(), reason });
        }
        Ok(match self.run.receipt_count {
            receipt_count if receipt_count == chain.length() => Verification::Valid { receipt_count },
            expected => Verification::Broken {
                seq: chain.length(),
                reason: format!("receipts are missing: the run had {expected}"),
            },
        })
    }
}

impl Serialize for Receipts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        self.iter().try_for_each(|receipt| list.serialize_element(&receipt.map_err(Error::custom)?.1))?;
        list.end()
    }
}

pub fn read_runs<'a>(sql: Sql<'_>, ids: impl Iterator<Item = &'a str>) -> Result<HashMap<String, Run>> {
    let ids = ids.collect::<HashSet<_>>().into_iter().map(|id| values![id]).collect();
    let rows = sql.with_rows("SELECT * FROM runs WHERE run_id IN ((?))", ids)?.into_iter();
    rows.map(|mut row| run(&mut row).map(|run| (run.run_id.clone(), run))).collect()
}

pub fn write_runs(sql: Sql<'_>, runs: impl Iterator<Item = Run>) -> Result<()> {
    let row = |run: Run| {
        values![
            run.run_id,
            run.agent_id,
            run.session_id,
            run.signer_key_id,
            run.receipt_count,
            run.head_hash,
            run.first_timestamp,
            run.last_timestamp,
            run.terminal_verdict,
            run.last_receipt
        ]
    };
    let upsert = "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (run_id) DO UPDATE
        SET receipt_count = excluded.receipt_count, head_hash = excluded.head_hash,
            last_timestamp = excluded.last_timestamp, terminal_verdict = excluded.terminal_verdict,
            last_receipt = excluded.last_receipt";
    sql.with_rows(upsert, runs.map(row).collect()).map(drop)
}

fn read(sql: Sql<'_>, ids: impl Iterator<Item = u64>) -> Result<Vec<Option<Row>>> {
    let query = "SELECT body, signature FROM receipts WHERE id = ?1";
    Ok(sql.each(query, ids.map(|id| values![id]).collect())?.into_iter().map(|mut rows| rows.pop()).collect())
}

fn receipt(row: &mut Row) -> Result<Receipt> {
    Ok(Receipt { body: row.json()?, signature: row.text()? })
}

fn run(row: &mut Row) -> Result<Run> {
    Ok(Run {
        run_id: row.text()?,
        agent_id: row.text()?,
        session_id: row.maybe_text()?,
        signer_key_id: row.text()?,
        receipt_count: row.number()?,
        head_hash: row.text()?,
        first_timestamp: row.text()?,
        last_timestamp: row.text()?,
        terminal_verdict: row.text()?,
        last_receipt: row.number()?,
    })
}

#[cfg(test)]
mod tests {
    use iaga_types::Location;

    use super::*;
    use crate::Tuning;

    #[test]
    fn runs_are_paged_newest_first_across_the_steps_of_their_index() {
        let folder = tempfile::tempdir().unwrap();
        let ledger = Ledger::open(&Location::Sqlite(folder.path().join("db")), Tuning::Short).unwrap();
        let newest_first = [5000, 2049, 2048, 2047, 1025, 1024, 1023, 2, 1];
        let run =
            |last_receipt: u64| Run { run_id: last_receipt.to_string(), last_receipt, ..Run::default() };
        ledger.database.write(|sql| write_runs(sql, newest_first.map(run).into_iter())).unwrap();

        for size in 1..=4 {
            let mut listed = Vec::new();
            for _ in newest_first.chunks(size) {
                let page = ledger.runs(size as u32, listed.last().copied()).unwrap();
                listed.extend(page.iter().map(|run| run.last_receipt));
            }
            assert_eq!(listed, newest_first, "in pages of {size}");
        }
    }
}
