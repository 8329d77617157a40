//! Actions that wait for a person, and what the person decided.

use std::collections::HashMap;

use iaga_types::{Review, ReviewStatus};
use jiff::Timestamp;

use crate::sql::{Conditions, Row, Sql, paged};
use crate::{Ledger, Result};

/// Each can hold a whole payload.
const PAGE: u32 = 20;

/// The review that a repeat of an action finds.
#[derive(Clone, Debug)]
pub enum OpenReview {
    Pending { id: String },
    Approved(Box<Review>),
}

/// Commits only if the action's open review is still `before`, so that a review is resolved once
/// and an approval used once.
pub struct ReviewChange {
    pub action_key: String,
    pub before: Option<OpenReview>,
    pub after: Option<Box<Review>>,
}

#[derive(Clone, Default)]
pub struct ReviewFilter {
    pub agent_id: Option<String>,
    pub status: Option<ReviewStatus>,
    pub newest_first: bool,
    /// The position of the last one that has been seen.
    pub past: Option<u64>,
}

impl PartialEq for OpenReview {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Pending { id }, Self::Pending { id: other }) => id == other,
            (Self::Approved(review), Self::Approved(other)) => review.id == other.id,
            _ => false,
        }
    }
}

impl OpenReview {
    pub fn approval_at(&self, now: Timestamp) -> Option<&Review> {
        let Self::Approved(review) = self else { return None };
        review.releases_at(now).then_some(review)
    }
}

impl Ledger {
    pub fn open_review(&self, action_key: &str) -> Result<Option<OpenReview>> {
        Ok(self.database.read(|sql| read_open(sql, [action_key].into_iter()))?.remove(action_key))
    }

    pub fn review(&self, id: &str) -> Result<Option<Review>> {
        self.database
            .read(|sql| sql.first("SELECT document FROM reviews WHERE id = ?1", values![id], Row::json))
    }

    pub fn reviews(&self, mut filter: ReviewFilter) -> impl Iterator<Item = Result<Review>> {
        let (past, order) =
            if filter.newest_first { ("position < ?", "DESC") } else { ("position > ?", "ASC") };
        paged(move || {
            let conditions = Conditions::default()
                .and("agent_id = ?", filter.agent_id.as_ref())
                .and("status = ?", filter.status.map(ReviewStatus::as_str))
                .and(past, filter.past);
            let query =
                format!("SELECT document FROM reviews {conditions} ORDER BY position {order} LIMIT {PAGE}");
            let page: Vec<Review> =
                self.database.read(|sql| sql.all(&query, conditions.values, Row::json))?;
            filter.past = page.last().map(|review| review.position);
            Ok(page)
        })
    }

    pub fn pending_reviews(&self) -> Result<u64> {
        self.database
            .read(|sql| sql.number("SELECT count(*) FROM reviews WHERE status = 'pending'", values![]))
    }
}

pub fn read_open<'a>(
    sql: Sql<'_>,
    keys: impl Iterator<Item = &'a str>,
) -> Result<HashMap<String, OpenReview>> {
    let query = "SELECT open_key, id, CASE WHEN status = 'approved' THEN document END FROM reviews WHERE open_key IN ((?))";
    let read = |mut row: Row| {
        let (key, id, approved) = (row.text()?, row.text()?, row.maybe_text()?);
        let approved = approved.map(|text| serde_json::from_str(&text)).transpose()?;
        Ok((key, approved.map_or(OpenReview::Pending { id }, OpenReview::Approved)))
    };
    sql.with_rows(query, keys.map(|key| values![key]).collect())?.into_iter().map(read).collect()
}

/// It takes the place of any other open review of its action. A new one gets `position`.
pub fn write(sql: Sql<'_>, mut review: Review, position: u64) -> Result<Option<OpenReview>> {
    if review.position == 0 {
        review.position = position;
    }
    let open_key = review.is_open().then_some(&review.action_key);
    sql.run("UPDATE reviews SET open_key = NULL WHERE open_key = ?1", values![&review.action_key])?;
    sql.run(
        "INSERT INTO reviews VALUES (?1, ?2, ?3, ?4, ?5, ?6)
         ON CONFLICT (id) DO UPDATE SET status = excluded.status, open_key = excluded.open_key, document = excluded.document",
        values![&review.id, review.position, &review.agent_id, review.status.as_str(), open_key, serde_json::to_string(&review)?],
    )?;
    Ok(match review.status {
        _ if !review.is_open() => None,
        ReviewStatus::Approved => Some(OpenReview::Approved(review.into())),
        _ => Some(OpenReview::Pending { id: review.id }),
    })
}
