//! Signs a batch of verdicts, and writes all that belongs to them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use iaga_receipts::{Body, Signer, digest};
use iaga_types::{AuditRow, ReceiptId, Session, SessionState};

use crate::receipts::{self, Run};
use crate::reviews::{self, OpenReview, ReviewChange};
use crate::sql::{Sql, Value};
use crate::{Result, audit, log, numbers, rules, run_index, sessions};

/// A verdict on its way to the disk.
pub struct Entry {
    /// Without its place in the chain, which only the transaction knows.
    pub body: Body,
    pub audit: AuditRow,
    pub signer: Arc<Signer>,
    /// What the body's hashes stand for.
    pub documents: Vec<Arc<Document>>,
    /// The generation of the rules that it was judged by.
    pub generation: u64,
    pub state: Option<StateChange>,
    pub review: Option<ReviewChange>,
    /// To add to the ledger's counters.
    pub counters: BTreeMap<String, u64>,
    pub capture: Option<String>,
}

pub struct StateChange {
    pub session: Session,
    /// What the verdict was judged on.
    pub before: Arc<SessionState>,
    pub after: Arc<SessionState>,
}

/// A text that is kept once, under its digest.
#[derive(Debug)]
pub struct Document {
    digest: String,
    text: String,
}

pub enum Appended {
    /// The audit row, which now names its receipt.
    Stored(Box<AuditRow>),
    /// The rules, the session's state or the action's review have changed since it was judged.
    Stale,
}

impl Document {
    pub fn new(text: String) -> Self {
        Self { digest: digest(&text), text }
    }

    pub fn digest(&self) -> &str {
        &self.digest
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

/// Reads what the entries depend on together, and writes together, since each statement is a
/// round trip to PostgreSQL.
struct Batch<'a> {
    sql: Sql<'a>,
    generation: u64,
    last_id: u64,
    stored_states: HashMap<Session, Arc<SessionState>>,
    states: HashMap<Session, Arc<SessionState>>,
    reviews: HashMap<String, OpenReview>,
    runs: HashMap<String, Run>,
    signers: HashMap<String, Arc<Signer>>,
    documents: HashMap<String, Arc<Document>>,
    counters: BTreeMap<String, u64>,
    receipts: Vec<Vec<Value>>,
    index: Vec<Vec<Value>>,
    captures: Vec<Vec<Value>>,
}

/// Within a write transaction.
pub fn append(sql: Sql<'_>, entries: Vec<Entry>) -> Result<Vec<Appended>> {
    let states =
        sessions::read_all(sql, entries.iter().filter_map(|entry| Some(&entry.state.as_ref()?.session)))?;
    let mut batch = Batch {
        sql,
        generation: rules::generation(sql)?,
        last_id: log::last_id(sql)?,
        stored_states: states.clone(),
        states,
        reviews: reviews::read_open(
            sql,
            entries.iter().filter_map(|entry| Some(&*entry.review.as_ref()?.action_key)),
        )?,
        runs: receipts::read_runs(sql, entries.iter().map(|entry| &*entry.body.run_id))?,
        signers: HashMap::new(),
        documents: HashMap::new(),
        counters: BTreeMap::new(),
        receipts: Vec::new(),
        index: Vec::new(),
        captures: Vec::new(),
    };
    let first_id = batch.last_id + 1;
    let appended = entries.into_iter().map(|entry| batch.add(entry)).collect::<Result<_>>()?;
    batch.write(first_id)?;
    Ok(appended)
}

impl Batch<'_> {
    fn is_stale(&self, Entry { generation, state, review, .. }: &Entry) -> bool {
        *generation != self.generation
            || state.as_ref().is_some_and(|change| self.states.get(&change.session) != Some(&change.before))
            || review
                .as_ref()
                .is_some_and(|change| self.reviews.get(&change.action_key) != change.before.as_ref())
    }

    fn add(&mut self, entry: Entry) -> Result<Appended> {
        if self.is_stale(&entry) {
            return Ok(Appended::Stale);
        }
        let Entry { mut body, mut audit, signer, documents, state, review, counters, capture, .. } = entry;
        self.last_id += 1;
        audit.id = self.last_id;
        signer.public().id().clone_into(&mut body.signer_key_id);
        let first_timestamp = self.place_in_chain(&mut body)?;
        audit.receipt = Some(ReceiptId { run_id: body.run_id.clone(), receipt_seq: body.seq });

        let text = body.signed_text();
        self.runs.insert(
            body.run_id.clone(),
            Run {
                run_id: body.run_id.clone(),
                agent_id: audit.agent_id.clone(),
                session_id: audit.session_id.clone(),
                receipt_count: body.seq + 1,
                head_hash: digest(&text),
                first_timestamp,
                last_timestamp: body.timestamp,
                terminal_verdict: body.verdict.to_string(),
                signer_key_id: body.signer_key_id.clone(),
                last_receipt: audit.id,
            },
        );
        let signature = signer.sign(&text);
        self.receipts.push(values![
            audit.id,
            body.run_id,
            body.seq,
            text,
            signature,
            serde_json::to_string(&audit)?
        ]);
        self.index.push(audit::index_row(&audit));
        self.captures.extend(capture.map(|text| values![audit.id, text]));
        self.states.extend(state.map(|change| (change.session, change.after)));
        // A later receipt of a run has the key of the first.
        if body.seq == 0 {
            self.signers.insert(body.signer_key_id, signer);
        }
        self.documents.extend(documents.into_iter().map(|document| (document.digest.clone(), document)));
        counters.into_iter().for_each(|(name, count)| *self.counters.entry(name).or_default() += count);
        if let Some(ReviewChange { action_key, after: Some(review), .. }) = review {
            self.reviews.remove(&action_key);
            self.reviews.extend(reviews::write(self.sql, *review, audit.id)?.map(|open| (action_key, open)));
        }
        Ok(Appended::Stored(Box::new(audit)))
    }

    /// Returns when the run began. A chain has one signer, so after a change of key a run goes on
    /// as `RUN@KEY-ID`.
    fn place_in_chain(&mut self, body: &mut Body) -> Result<String> {
        while let Some(run) = self.runs.get(&body.run_id) {
            if run.signer_key_id == body.signer_key_id {
                (body.seq, body.parent_hash) = (run.receipt_count, Some(run.head_hash.clone()));
                return Ok(run.first_timestamp.clone());
            }
            body.run_id = format!("{}@{}", body.run_id, body.signer_key_id);
            if !self.runs.contains_key(&body.run_id) {
                self.runs.extend(receipts::read_runs(self.sql, [&*body.run_id].into_iter())?);
            }
        }
        Ok(body.timestamp.clone())
    }

    fn write(self, first_id: u64) -> Result<()> {
        let sql = self.sql;
        sql.with_rows("INSERT INTO receipts VALUES (?, ?, ?, ?, ?, ?)", self.receipts)?;
        run_index::add(sql, first_id..=self.last_id)?;
        sql.with_rows("INSERT INTO audit_index VALUES (?, ?, ?, ?, ?, ?, ?)", self.index)?;
        sql.with_rows("INSERT INTO captures VALUES (?, ?)", self.captures)?;
        receipts::write_runs(sql, self.runs.into_values().filter(|run| run.last_receipt >= first_id))?;
        sessions::write_changes(sql, &self.stored_states, &self.states)?;
        numbers::add_to_counters(sql, &self.counters)?;

        let keys = self.signers.into_iter().map(|(id, signer)| values![id, signer.public().to_string()]);
        sql.each("INSERT INTO signer_keys VALUES (?1, ?2) ON CONFLICT DO NOTHING", keys.collect())?;
        // Asking first spares copying a text that may hold a whole price table.
        let mut new = self.documents;
        let digests = new.keys().map(|digest| values![digest]).collect();
        for mut known in sql.with_rows("SELECT digest FROM documents WHERE digest IN ((?))", digests)? {
            new.remove(&known.text()?);
        }
        let rows = new.values().map(|one| values![&one.digest, &one.text]).collect();
        sql.with_rows("INSERT INTO documents VALUES (?, ?)", rows).map(drop)
    }
}
