//! The events that the ledger's rows stand for.

use iaga_ledger::{Ledger, Result, StoredCheckpoint};
use iaga_types::{Advisory, AuditFilter, AuditRow, EventKind, Phase, Verdict};
use serde::Serialize;
use serde_json::json;

const ROWS_AT_ONCE: usize = 100;

#[derive(Clone)]
pub struct Event {
    /// Rises with each event, so that a reader can go on from one. A row has room for two.
    pub position: u64,
    /// Unique across ledgers, and the same on every delivery.
    pub id: String,
    pub kind: EventKind,
    /// A JSON object.
    pub body: String,
}

/// The body of `action_governed`.
#[derive(Serialize)]
struct Governed<'a> {
    event_id: &'a str,
    audit_id: u64,
    agent_id: &'a str,
    tool_name: &'a str,
    phase: Phase,
    decision: Verdict,
    risk_score: u8,
    timestamp: &'a str,
    reasons: Vec<&'a String>,
    run_id: Option<&'a str>,
    receipt_seq: Option<u64>,
    summary: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    advisory: Option<&'a Advisory>,
}

#[derive(Serialize)]
struct Typed<B> {
    r#type: EventKind,
    #[serde(flatten)]
    body: B,
}

impl Event {
    /// The position of the last event of the row with this id.
    pub const fn position_after(row: u64) -> u64 {
        2 * row + 1
    }

    /// The next few, and the position up to which there are no others.
    pub fn after(ledger: &Ledger, position: u64, agent_id: Option<&str>) -> Result<(Vec<Self>, u64)> {
        let head = ledger.head()?;
        let (after, agent_id) = (Some(position.saturating_sub(1) / 2), agent_id.map(str::to_owned));
        let filter = AuditFilter { after, before: Some(head + 1), agent_id, ..AuditFilter::default() };
        let rows = ledger.next_audit_rows(&filter, ROWS_AT_ONCE)?;
        let reached = rows.get(ROWS_AT_ONCE - 1).map_or(head, |last| last.id);
        let events = rows.iter().flat_map(Self::of_row).filter(|event| event.position > position);
        Ok((events.collect(), Self::position_after(reached)))
    }

    pub(crate) fn of_checkpoint(StoredCheckpoint { size, checkpoint, created_at }: StoredCheckpoint) -> Self {
        let (id, root) = (iaga_receipts::digest(&checkpoint), checkpoint.lines().nth(2));
        Self::new(
            size,
            &id[..32],
            EventKind::Checkpoint,
            json!({ "size": size, "root": root, "checkpoint": checkpoint, "timestamp": created_at }),
        )
    }

    fn of_row(row: &AuditRow) -> Vec<Self> {
        let (review_id, agent_id, tool_name) =
            (row.review_request_id.as_deref().unwrap_or_default(), &row.agent_id, &row.tool_name);
        if row.phase == Phase::Review {
            let body = json!({ "review_id": review_id, "status": row.review_status, "agent_id": agent_id, "tool_name": tool_name, "timestamp": row.timestamp });
            return vec![Self::new(2 * row.id, &row.event_id, EventKind::ReviewResolved, body)];
        }
        let verdict = Governed {
            event_id: &row.event_id,
            audit_id: row.id,
            agent_id,
            tool_name,
            phase: row.phase,
            decision: row.decision,
            risk_score: row.risk_score,
            timestamp: &row.timestamp,
            reasons: row.reasons.iter().filter(|reason| !reason.starts_with("agent-role:")).collect(),
            run_id: row.receipt.as_ref().map(|receipt| receipt.run_id.as_str()),
            receipt_seq: row.receipt.as_ref().map(|receipt| receipt.receipt_seq),
            summary: row.summary.as_deref(),
            advisory: row.advisory.as_deref(),
        };
        let created = row.opens_review.then(|| {
            let body = json!({ "review_id": review_id, "agent_id": agent_id, "tool_name": tool_name, "risk_score": row.risk_score });
            Self::new(Self::position_after(row.id), review_id, EventKind::ReviewCreated, body)
        });
        [Self::new(2 * row.id, &row.event_id, EventKind::ActionGoverned, verdict)]
            .into_iter()
            .chain(created)
            .collect()
    }

    fn new(position: u64, id: &str, kind: EventKind, body: impl Serialize) -> Self {
        let body = serde_json::to_string(&Typed { r#type: kind, body }).expect("it has only string keys");
        Self { position, id: format!("msg_{id}"), kind, body }
    }
}
