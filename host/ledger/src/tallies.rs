//! Keeps sums by day off the verdict's path, so that a report need not read every row.

use std::collections::HashMap;

use iaga_types::{AuditFilter, rfc3339};
use jiff::{SignedDuration, Timestamp};

use crate::sql::{Conditions, Row};
use crate::{Counts, Facet, Ledger, Result, Tallies, numbers};

/// The id of the last row that the stored sums hold.
const TALLIED: &str = "tallied";
const PAGE: usize = 250;
/// Each write holds up the verdicts for a sync, and longer for many sums. It follows either of these.
const ROWS_AT_ONCE: u64 = 16_000;
const SUMS_AT_ONCE: usize = 1000;
const DAY: i64 = 86_400;

impl Ledger {
    /// Sums for the filter's agent and period: stored ones for whole days, and rows for the rest.
    pub fn tallies(&self, filter: &AuditFilter, facets: &[Facet], by_day: bool) -> Result<Tallies> {
        let (mut tallies, mut rest) = (Tallies::default(), vec![filter.clone()]);
        let tick = SignedDuration::from_nanos(1);
        let start = filter.from.and_then(|from| midnight(from.checked_sub(tick).ok()?, 1));
        let end = filter.to.and_then(|to| midnight(to.checked_add(tick).ok()?, 0));
        let has_whole_days =
            start.is_some() == filter.from.is_some() && start.zip(end).is_none_or(|(start, end)| start < end);
        if has_whole_days {
            let tallied =
                self.add_stored(&mut tallies, filter.agent_id.as_deref(), [start, end], facets, by_day)?;
            let older = AuditFilter { before: Some(tallied + 1), ..filter.clone() };
            rest = vec![AuditFilter { after: Some(tallied), ..filter.clone() }];
            rest.extend(
                start
                    .filter(|_| start != filter.from)
                    .map(|start| AuditFilter { to: Some(start - tick), ..older.clone() }),
            );
            rest.extend(
                end.filter(|end| Some(*end) <= filter.to).map(|end| AuditFilter { from: Some(end), ..older }),
            );
        }
        for row in rest.iter().flat_map(|filter| self.audit_rows(filter, usize::MAX)) {
            tallies.add_row(&row?, facets, by_day);
        }
        Ok(tallies)
    }

    /// An agent's stored sums alone, which may lag a little and cost next to nothing.
    pub fn stored_tallies(&self, agent_id: &str, facets: &[Facet]) -> Result<Tallies> {
        let mut tallies = Tallies::default();
        self.add_stored(&mut tallies, Some(agent_id), [None; 2], facets, false).map(|_| tallies)
    }

    /// Returns the id of the last row that they hold.
    fn add_stored(
        &self,
        tallies: &mut Tallies,
        agent: Option<&str>,
        period: [Option<Timestamp>; 2],
        facets: &[Facet],
        by_day: bool,
    ) -> Result<u64> {
        let [start, end] =
            period.map(|time| time.map(|time| rfc3339(time).chars().take(10).collect::<String>()));
        let days = if by_day || start.is_some() || end.is_some() { "day > ?" } else { "day = ?" };
        self.database.read_together(|sql| {
            // No agent has the empty id, under which the sums of all are kept.
            for facet in facets.iter().filter(|_| agent != Some("")) {
                let conditions = Conditions::default()
                    .and("facet = ?", Some(facet.key()))
                    .and("agent_id = ?", Some(agent.unwrap_or_default()))
                    .and(days, Some(""))
                    .and("day >= ?", start.as_ref())
                    .and("day < ?", end.as_ref());
                sql.all(
                    &format!("SELECT day, name, counts FROM tallies {conditions}"),
                    conditions.values,
                    |row| {
                        let day = row.text()?;
                        tallies.add(*facet, if by_day { &day } else { "" }, row.text()?, &row.json()?);
                        Ok(())
                    },
                )?;
            }
            numbers::get(sql, TALLIED)
        })
    }

    pub fn tallied(&self) -> Result<u64> {
        self.cursor(TALLIED)
    }

    /// Adds some of the rows that the stored sums lack, and returns whether more are waiting.
    pub fn tally_some(&self) -> Result<bool> {
        let tallied = self.cursor(TALLIED)?;
        let (mut by_agent, mut last_id) = (HashMap::<String, Tallies>::new(), tallied);
        let is_behind = loop {
            let rows =
                self.next_audit_rows(&AuditFilter { after: Some(last_id), ..AuditFilter::default() }, PAGE)?;
            for row in &rows {
                by_agent.entry(row.agent_id.clone()).or_default().add_row(row, &Facet::ALL, true);
                last_id = row.id;
            }
            let sums: usize = by_agent.values().map(|own| own.0.len()).sum();
            if rows.len() < PAGE || last_id - tallied >= ROWS_AT_ONCE || sums >= SUMS_AT_ONCE {
                break rows.len() == PAGE;
            }
        };
        if last_id == tallied {
            return Ok(false);
        }
        let mut added = HashMap::<_, Counts>::new();
        for (agent, ((facet, day, name), counts)) in
            by_agent.iter().flat_map(|(agent, own)| own.0.iter().map(move |one| (agent.as_str(), one)))
        {
            for (agent, day) in [(agent, &**day), (agent, ""), ("", day), ("", "")] {
                added.entry(values![facet.key(), agent, day, name]).or_default().add(counts);
            }
        }

        self.database.write(|sql| {
            if numbers::get(sql, TALLIED)? != tallied {
                return Ok(());
            }
            let select = "SELECT counts FROM tallies WHERE facet = ?1 AND agent_id = ?2 AND day = ?3 AND name = ?4";
            let stored = sql.each(select, added.keys().cloned().collect())?;
            let summed = added.into_iter().zip(stored).map(|((mut row, mut counts), mut stored)| {
                stored.first_mut().map(Row::json).transpose()?.inspect(|stored| counts.add(stored));
                row.push(serde_json::to_string(&counts)?.into());
                Ok(row)
            });
            let upsert = "INSERT INTO tallies VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (facet, agent_id, day, name) DO UPDATE SET counts = ?5";
            sql.each(upsert, summed.collect::<Result<_>>()?)?;
            numbers::set(sql, TALLIED, last_id)
        })?;
        Ok(is_behind)
    }
}

/// The start of the day, in UTC, that is `days` after this moment's.
fn midnight(time: Timestamp, days: i64) -> Option<Timestamp> {
    Timestamp::from_second(
        (time.as_nanosecond().div_euclid(i128::from(DAY) * 1_000_000_000) as i64 + days) * DAY,
    )
    .ok()
}
