//! The dates and hours, all in UTC, on which a price depends.

use jiff::civil;
use serde::{Deserialize, Serialize};

const MINUTE_MS: u64 = 60_000;
const DAY_MINUTES: u64 = 24 * 60;
const DAY_MS: u64 = DAY_MINUTES * MINUTE_MS;

/// `2027-01-01`
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Date {
    text: String,
    unix_day: u64,
}

/// `22:00-06:00`. The end is exclusive, and equal ends mean the whole day.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Hours {
    text: String,
    from_minute: u64,
    to_minute: u64,
}

/// Monday is 1 and Sunday 7.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "u8")]
pub struct Weekday(u8);

impl Date {
    pub fn has_begun(&self, time_ms: u64) -> bool {
        time_ms / DAY_MS >= self.unix_day
    }
}

impl Hours {
    pub fn contain(&self, time_ms: u64) -> bool {
        let minute = time_ms % DAY_MS / MINUTE_MS;
        let (has_begun, has_ended) = (minute >= self.from_minute, minute >= self.to_minute);
        if self.from_minute < self.to_minute { has_begun && !has_ended } else { has_begun || !has_ended }
    }
}

impl Weekday {
    pub fn at(time_ms: u64) -> Self {
        // The first of January 1970 was a Thursday.
        Self(((time_ms / DAY_MS + 3) % 7 + 1) as u8)
    }
}

impl TryFrom<String> for Date {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let unix_day = numbers(&text, '-').and_then(unix_day).ok_or("expected a date such as 2027-01-31")?;
        Ok(Self { text, unix_day })
    }
}

impl TryFrom<String> for Hours {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let minutes = text.split_once('-').and_then(|(from, to)| minute(from).zip(minute(to)));
        let (from_minute, to_minute) = minutes.ok_or("expected hours such as 22:00-06:00")?;
        Ok(Self { text, from_minute, to_minute })
    }
}

impl TryFrom<u8> for Weekday {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        (1..=7).contains(&number).then_some(Self(number)).ok_or("expected 1 (Monday) to 7 (Sunday)")
    }
}

impl From<Date> for String {
    fn from(date: Date) -> Self {
        date.text
    }
}

impl From<Hours> for String {
    fn from(hours: Hours) -> Self {
        hours.text
    }
}

fn numbers<const N: usize>(text: &str, separator: char) -> Option<[u16; N]> {
    let numbers: Option<Vec<u16>> = text.split(separator).map(|part| part.trim().parse().ok()).collect();
    numbers?.try_into().ok()
}

fn minute(time: &str) -> Option<u64> {
    let [hour, minute] = numbers(time, ':')?.map(u64::from);
    (minute < 60 && hour * 60 + minute <= DAY_MINUTES).then_some(hour * 60 + minute)
}

fn unix_day([year, month, day]: [u16; 3]) -> Option<u64> {
    let date = civil::Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()?;
    (date.duration_since(civil::date(1970, 1, 1)).as_hours() / 24).try_into().ok()
}
