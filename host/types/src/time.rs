//! Times, as they are written in receipts and typed by people.

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp};

/// Which end of a period a moment is. A bare date stands for its whole day.
#[derive(Clone, Copy)]
pub enum Edge {
    Start,
    End,
}

/// With a fixed width, so that the texts sort as the times do.
pub fn rfc3339(time: Timestamp) -> String {
    format!("{:.6}", time.display_with_offset(jiff::tz::Offset::UTC))
}

/// Whether a grant holds. One from the future was made by a wrong clock, and could last for years.
pub fn is_in_force(granted: Timestamp, until: Timestamp, now: Timestamp) -> bool {
    const CLOCKS_DIFFER_BY: SignedDuration = SignedDuration::from_mins(5);
    granted.duration_since(now) <= CLOCKS_DIFFER_BY && now < until
}

/// `90s`, `15m`, `2h`, `7d` or `1w`.
pub fn parse_duration(text: &str) -> Result<SignedDuration, String> {
    let span = text.trim().to_lowercase().parse::<Span>();
    span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()))
        .ok()
        .filter(SignedDuration::is_positive)
        .ok_or_else(|| format!("{text:?} is not a duration such as 15m, 2h or 7d"))
}

/// An RFC 3339 time, or a date or time in UTC.
pub fn parse_moment(text: &str, edge: Edge) -> Result<Timestamp, String> {
    let text = text.trim();
    // An unescaped `+` reaches a server as a space.
    let with_plus = text.rsplit_once(' ').map(|(time, offset)| format!("{time}+{offset}"));
    if let Some(time) = [Some(text), with_plus.as_deref()].into_iter().flatten().find_map(|t| t.parse().ok())
    {
        return Ok(time);
    }
    let civil = match edge {
        Edge::End if !text.contains(':') => text.parse().map(|date: Date| date.at(23, 59, 59, 999_999_999)),
        _ => text.parse::<DateTime>(),
    };
    civil
        .and_then(|civil| TimeZone::UTC.to_timestamp(civil))
        .map_err(|_| format!("{text:?} is not a time such as 2026-01-31 or 2026-01-31T09:30:00Z"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_moment_agree() {
        for text in [
            "2026-01-31",
            "2026-01-31 00:00",
            "2026-01-31t00:00:00z",
            "2026-01-31T01:00:00+01:00",
            "2026-01-31T01:00:00 01:00",
        ] {
            assert_eq!(rfc3339(parse_moment(text, Edge::Start).unwrap()), "2026-01-31T00:00:00.000000+00:00");
        }
        assert_eq!(
            rfc3339(parse_moment("2026-01-31", Edge::End).unwrap()),
            "2026-01-31T23:59:59.999999+00:00"
        );
        assert!(parse_moment("01/02/2026", Edge::Start).is_err());
    }

    #[test]
    fn a_duration_is_positive_and_has_a_unit() {
        assert_eq!(parse_duration("7D").unwrap().as_hours(), 168);
        assert_eq!(parse_duration("1h 30m").unwrap().as_mins(), 90);
        assert!(["7", "-1h", "0s"].iter().all(|text| parse_duration(text).is_err()));
    }
}
