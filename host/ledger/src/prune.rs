//! Forgetting what need not be kept.

use iaga_types::{AuditFilter, Finding, ReviewStatus, rfc3339};
use jiff::Timestamp;

use crate::sql::Row;
use crate::{Ledger, Result, ReviewFilter, audit, numbers};

/// No row up to this id has a summary left.
const PRUNED: &str = "pruned";
const ROWS_AT_ONCE: usize = 1000;

impl Ledger {
    /// Returns how many were deleted.
    pub fn prune_captures(&self, before: Timestamp) -> Result<usize> {
        let delete = format!(
            "DELETE FROM captures WHERE id IN (SELECT id FROM captures JOIN audit_index USING (id) WHERE timestamp < ?1 LIMIT {ROWS_AT_ONCE}) RETURNING id"
        );
        let mut deleted = 0;
        while let count @ 1.. =
            self.database.write(|sql| sql.all(&delete, values![rfc3339(before)], Row::number))?.len()
        {
            deleted += count;
        }
        self.database.empty_log().map(|()| deleted)
    }

    /// Takes all that quotes an action out of older audit rows and resolved reviews, and returns
    /// the number of rows.
    pub fn prune_summaries(&self, before: Timestamp) -> Result<usize> {
        let (mut whole_to, mut pruned) = (self.cursor(PRUNED)?, 0);
        let mut next = AuditFilter { after: Some(whole_to), to: Some(before), ..AuditFilter::default() };
        loop {
            let mut rows = self.next_audit_rows(&next, ROWS_AT_ONCE)?;
            let Some(last_id) = rows.last().map(|row| row.id) else { break };
            next.after = Some(last_id);
            // A row that a wrong clock has dated ahead is passed over, and looked at again next time.
            rows.iter().for_each(|row| whole_to += u64::from(row.id == whole_to + 1));
            rows.iter_mut().for_each(iaga_types::AuditRow::forget_action);
            self.database.write(|sql| {
                let documents = rows.iter().map(|row| Ok(values![row.id, serde_json::to_string(row)?]));
                sql.each("UPDATE receipts SET audit = ?2 WHERE id = ?1", documents.collect::<Result<_>>()?)?;
                let searches = rows.iter().map(|row| values![row.id, audit::index_row(row).pop()]);
                sql.each("UPDATE audit_index SET search = ?2 WHERE id = ?1", searches.collect())?;
                numbers::set(sql, PRUNED, whole_to)
            })?;
            pruned += rows.len();
        }
        for review in self.reviews(ReviewFilter::default()) {
            let mut review = review?;
            let is_over = review.status != ReviewStatus::Pending
                && (!review.is_open() || review.expires_at < Some(Timestamp::now()));
            if is_over && review.created_at < rfc3339(before) && review.payload.take().is_some() {
                (review.effects, review.findings) =
                    (Vec::new(), review.findings.iter().map(Finding::without_quotes).collect());
                let row = values![&review.id, serde_json::to_string(&review)?];
                self.database.write(|sql| sql.run("UPDATE reviews SET document = ?2 WHERE id = ?1", row))?;
            }
        }
        self.database.empty_log().map(|()| pruned)
    }
}
