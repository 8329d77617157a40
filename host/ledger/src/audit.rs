//! The searchable record of each verdict.

use iaga_types::{AuditFilter, AuditRow, Finding, Verdict, rfc3339};

use crate::sql::{Conditions, Row, Value, paged};
use crate::{Ledger, LedgerError, Result, log};

const PAGE: usize = 500;

impl Ledger {
    /// The id of the newest row.
    pub fn head(&self) -> Result<u64> {
        self.database.read(log::last_id)
    }

    /// Newest first, read as they are needed.
    pub fn audit_rows(
        &self,
        filter: &AuditFilter,
        mut limit: usize,
    ) -> impl Iterator<Item = Result<AuditRow>> + use<'_> {
        let mut filter = filter.clone();
        paged(move || {
            let (rows, last_id) = self.audit_page(&filter, "DESC", limit.min(PAGE))?;
            (filter.before, limit) = (last_id, if rows.len() < PAGE { 0 } else { limit - PAGE });
            Ok(rows)
        })
    }

    /// The oldest few that match.
    pub fn next_audit_rows(&self, filter: &AuditFilter, limit: usize) -> Result<Vec<AuditRow>> {
        Ok(self.audit_page(filter, "ASC", limit)?.0)
    }

    pub fn audit_row(&self, id: u64) -> Result<Option<AuditRow>> {
        let filter = AuditFilter {
            after: Some(id.saturating_sub(1)),
            before: Some(id.saturating_add(1)),
            ..AuditFilter::default()
        };
        Ok(self.next_audit_rows(&filter, 1)?.pop())
    }

    pub fn count_audit_rows(&self, filter: &AuditFilter) -> Result<u64> {
        let conditions = conditions(filter);
        self.database.read(|sql| {
            sql.number(&format!("SELECT count(*) FROM audit_index {conditions}"), conditions.values)
        })
    }

    /// An id before all rows since `time`, found by halving. A clock that was set back can mislead it.
    pub fn id_before(&self, time: jiff::Timestamp) -> Result<u64> {
        // A verdict may wait this long for its commit.
        let time = rfc3339(time.checked_sub(jiff::SignedDuration::from_mins(1)).unwrap_or(time));
        let (mut low, mut high) = (0, self.head()?);
        while low < high {
            let middle = high - (high - low) / 2;
            let query = "SELECT count(*) FROM audit_index WHERE id = ?1 AND timestamp < ?2";
            match self.database.read(|sql| sql.number(query, values![middle, &time]))? {
                0 => high = middle - 1,
                _ => low = middle,
            }
        }
        Ok(low)
    }

    fn audit_page(
        &self,
        filter: &AuditFilter,
        order: &str,
        limit: usize,
    ) -> Result<(Vec<AuditRow>, Option<u64>)> {
        let mut conditions = conditions(filter);
        conditions.values.push((limit as u64).into());
        let query = format!(
            "SELECT page.id, audit, status FROM (SELECT id, review_id FROM audit_index {conditions} ORDER BY id {order} LIMIT ?{}) AS page
             JOIN receipts ON receipts.id = page.id LEFT JOIN reviews ON reviews.id = page.review_id ORDER BY page.id {order}",
            conditions.values.len()
        );
        let mut last_id = None;
        let read = |row: &mut Row| {
            let id = *last_id.insert(row.number()?);
            let mut audit: AuditRow =
                row.json().map_err(|error| LedgerError::Damaged(format!("audit row {id}: {error}")))?;
            // A row says what became of its review.
            audit.review_status =
                row.maybe_text()?.and_then(|status| status.parse().ok()).unwrap_or(audit.review_status);
            Ok(AuditRow { id, ..audit })
        };
        Ok((self.database.read(|sql| sql.all(&query, conditions.values, read))?, last_id))
    }
}

pub fn conditions(filter: &AuditFilter) -> Conditions {
    let literal =
        |text: &String| text.to_lowercase().replace('!', "!!").replace('%', "!%").replace('_', "!_");
    Conditions::default()
        .and("id > ?", filter.after)
        .and("id < ?", filter.before)
        .and("agent_id = ?", filter.agent_id.as_ref())
        .and("tool_name = ?", filter.tool_name.as_ref())
        .and("decision = ?", filter.decision.map(Verdict::as_str))
        .and("timestamp >= ?", filter.from.map(rfc3339))
        .and("timestamp <= ?", filter.to.map(rfc3339))
        .and("search LIKE ? ESCAPE '!'", filter.text.as_ref().map(|text| format!("%{}%", literal(text))))
}

pub fn index_row(row: &AuditRow) -> Vec<Value> {
    let names = [Some(&row.agent_id), Some(&row.tool_name), row.session_id.as_ref(), row.summary.as_ref()];
    let rules: Vec<_> = row.findings.iter().map(Finding::name).collect();
    let mut words: Vec<_> = names.into_iter().flatten().chain(&rules).map(String::as_str).collect();
    words.dedup();
    let search = words.join("\n").to_lowercase();
    values![
        row.id,
        &row.timestamp,
        &row.agent_id,
        &row.tool_name,
        row.decision.as_str(),
        row.review_request_id.as_ref(),
        search
    ]
}
