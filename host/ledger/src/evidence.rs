//! Proofs for an auditor, and the same checks on the live ledger.

use std::ops::Range;

use iaga_receipts::evidence::{self, Header, Verifier};
use iaga_receipts::merkle::{self, Nodes};
use iaga_receipts::{Body, Inclusion, Logged, PublicKey, Receipt, Signer, Signers};
use iaga_types::{AuditFilter, AuditRow, ReceiptId};
use schemars::JsonSchema;
use serde::Serialize;

use crate::log::TILE;
use crate::sql::{Row, paged};
use crate::{Facet, Ledger, LedgerError, Result, Run, audit, run_index};

const PAGE: u64 = 500;

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Audit {
    pub ok: bool,
    pub log_size: u64,
    /// The newest this many were read.
    pub checked: u64,
    /// The first divergence.
    pub problem: Option<String>,
}

impl Ledger {
    /// Seals first. Returns the header, the leaves that are shown as receipts, and the log's size.
    pub fn evidence(&self, signer: &Signer, period: &AuditFilter) -> Result<(Header, Range<u64>, u64)> {
        let stored = self.checkpoint(signer)?;
        let conditions = audit::conditions(&AuditFilter { before: Some(stored.size + 1), ..period.clone() });
        let bound = |end| {
            self.database.read(|sql| {
                sql.number(
                    &format!("SELECT {end}(id) FROM audit_index {conditions}"),
                    conditions.values.clone(),
                )
            })
        };
        let is_whole = period.from.is_none() && period.to.is_none();
        let shown = if is_whole { 0..stored.size } else { bound("min")?.saturating_sub(1)..bound("max")? };
        Ok((self.header(stored.checkpoint, signer)?, shown, stored.size))
    }

    fn header(&self, checkpoint: String, signer: &Signer) -> Result<Header> {
        Ok(Header {
            format: evidence::FORMAT.to_owned(),
            checkpoint,
            key: signer.public().to_string(),
            handovers: self.all()?,
        })
    }

    /// What is stored, right or wrong: judging it is the verifier's job.
    pub fn evidence_lines(&self, shown: Range<u64>, size: u64) -> impl Iterator<Item = Result<String>> {
        let (mut past, end) = (shown.start, shown.end);
        let receipts = paged(move || {
            let bounds = values![past, end, PAGE];
            let line = |row: &mut Row| {
                past = row.number()?;
                Ok(evidence::receipt_line(past - 1, &row.text()?, &row.text()?))
            };
            self.database.read(|sql| sql.all("SELECT id, body, signature FROM receipts WHERE id > ?1 AND id <= ?2 ORDER BY id LIMIT ?3", bounds, line))
        });
        self.hash_lines(0..shown.start).chain(receipts).chain(self.hash_lines(end..size))
    }

    fn hash_lines(&self, leaves: Range<u64>) -> impl Iterator<Item = Result<String>> {
        (leaves.start / TILE..leaves.end.div_ceil(TILE)).filter(move |_| leaves.start < leaves.end).map(
            move |position| {
                let (start, end) = (leaves.start.max(position * TILE), leaves.end.min((position + 1) * TILE));
                let hashes: Vec<_> = self
                    .tile(0, position)?
                    .into_iter()
                    .skip((start % TILE) as usize)
                    .take((end - start) as usize)
                    .collect();
                Ok(evidence::hashes_line(start, &hashes))
            },
        )
    }

    /// Seals first.
    pub fn inclusion_proofs(&self, run: &Run, signer: &Signer) -> Result<Logged> {
        let (stored, mut tree) = (self.checkpoint(signer)?, self.tree());
        let proof = |found: Result<(u64, _)>| {
            let index = found?.0.saturating_sub(1);
            Ok(Inclusion { index, path: merkle::encode(&tree.inclusion_path(index, stored.size)?) })
        };
        let inclusion_proofs = self.receipts(run).iter().map(proof).collect::<Result<_>>()?;
        Ok(Logged { checkpoint: stored.checkpoint, handovers: self.all()?, inclusion_proofs })
    }

    /// Checks the `newest` receipts and their audit rows, and that the log extends `earlier` or
    /// else the last stored checkpoint.
    pub fn audit(&self, signer: &Signer, newest: Option<u64>, earlier: Option<String>) -> Result<Audit> {
        let earlier = earlier.or(self.checkpoints(1)?.pop().map(|stored| stored.checkpoint));
        let mut found = Audit { ok: true, log_size: 0, checked: 0, problem: None };
        let mut check = || {
            let current = self.current_checkpoint()?;
            let shown = newest.map_or(0, |count| current.size.saturating_sub(count))..current.size;
            (found.log_size, found.checked) = (current.size, shown.end - shown.start);
            let diverged = |failure: evidence::Failure| LedgerError::Damaged(failure.to_string());
            let header = self.header(current.sign(signer), signer)?;
            let mut verifier =
                Verifier::new(&header, &[signer.public().clone()], earlier.as_deref()).map_err(diverged)?;
            self.evidence_lines(shown.clone(), current.size)
                .try_for_each(|line| verifier.push(line?).map_err(diverged))?;
            verifier.finish().map_err(diverged)?;
            shown
                .clone()
                .step_by(PAGE as usize)
                .try_for_each(|start| self.compare_rows(start, shown.end.min(start + PAGE)))?;
            if newest.is_none() { self.compare_sums() } else { Ok(()) }
        };
        match check() {
            Ok(()) => Ok(found),
            Err(LedgerError::Damaged(problem)) => Ok(Audit { ok: false, problem: Some(problem), ..found }),
            Err(error) => Err(error),
        }
    }

    /// A receipt, and what is wrong with it, its link or its audit row.
    pub fn check_one(&self, id: u64, own_key: &PublicKey) -> Result<(Receipt, Option<String>)> {
        let receipt = self.receipts_of([id].into_iter())?.remove(0);
        let Receipt { body, signature } = &receipt;
        let signers = Signers::new(std::slice::from_ref(own_key), &self.all()?);
        let parent = self.database.read(|sql| {
            let found = run_index::find(sql, &body.run_id, body.seq.saturating_sub(1)..body.seq, id, 1)?;
            let parent = found.first().map(|(_, id)| *id);
            sql.first("SELECT body FROM receipts WHERE id = ?1", values![parent], Row::text)
        })?;
        let problem = match signers.find(&body.signer_key_id) {
            None => Some("it names a key that is not this server's, and did not hand over to it".to_owned()),
            Some(key) if !key.verifies(body.signed_text(), signature) => {
                Some("its signature is invalid".to_owned())
            }
            Some(_) if parent.map(iaga_receipts::digest) != body.parent_hash => {
                Some("its predecessor was edited or deleted".to_owned())
            }
            Some(_) => self.compare_rows(id - 1, id).err().map(|error| error.to_string()),
        };
        Ok((receipt, problem))
    }

    fn compare_rows(&self, past: u64, end: u64) -> Result<()> {
        let query = "SELECT receipts.id, body, audit, run_id, seq, audit_index.* FROM receipts
            LEFT JOIN audit_index ON audit_index.id = receipts.id WHERE receipts.id > ?1 AND receipts.id <= ?2";
        let compare = |row: &mut Row| {
            let (id, body, audit): (u64, Body, AuditRow) = (row.number()?, row.json()?, row.json()?);
            let place = Some(ReceiptId { run_id: body.run_id, receipt_seq: body.seq });
            let signed = (
                id,
                &place,
                body.verdict,
                &body.reasons,
                body.risk_score,
                &body.timestamp,
                &body.input_hash,
                &body.usage,
            );
            let shown = (
                audit.id,
                &audit.receipt,
                audit.decision,
                &audit.reasons,
                audit.risk_score.into(),
                &audit.timestamp,
                &audit.input_sha256,
                &audit.usage,
            );
            let filed = Some(ReceiptId { run_id: row.text()?, receipt_seq: row.number()? });
            let is_own_run = audit.session_id.as_ref().zip(place.as_ref()).is_none_or(|(session, place)| {
                place.run_id.starts_with(&format!("{}:{session}", audit.agent_id))
            });
            if signed == shown && filed == place && is_own_run && row.0.as_slice() == audit::index_row(&audit)
            {
                return Ok(());
            }
            Err(LedgerError::Damaged(format!(
                "audit row {id} does not match its receipt: it was edited or deleted"
            )))
        };
        self.database.read(|sql| sql.all(query, values![past, end], compare))?;
        self.database.read(|sql| run_index::check_holds(sql, past + 1..=end))
    }

    /// Reports and the list of runs come from sums, which must cover exactly the receipts.
    fn compare_sums(&self) -> Result<()> {
        let total = self.tallies(&AuditFilter::default(), &[Facet::Total], false)?.sum(Facet::Total);
        let counted = self
            .count_audit_rows(&AuditFilter { before: Some(total.last_id + 1), ..AuditFilter::default() })?;
        let query = "SELECT count(*) FROM receipts HAVING count(*) <> (SELECT coalesce(sum(receipt_count), 0) FROM runs)";
        if total.all() != counted
            || self.database.read(|sql| sql.first(query, values![], Row::number))?.is_some()
        {
            return Err(LedgerError::Damaged(
                "the stored totals or runs do not match the receipts: some were edited or deleted".to_owned(),
            ));
        }
        self.database.read(run_index::check_holds_no_more)
    }
}
