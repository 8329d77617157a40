//! Portable SQL, with `?1` for parameters, over either database.

use serde::de::DeserializeOwned;

use crate::{LedgerError, Result};

macro_rules! values {
    ($($value:expr),* $(,)?) => { vec![$($crate::sql::Value::from($value)),*] };
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Null,
    Integer(i64),
    Text(String),
    Blob(Vec<u8>),
}

/// Its columns are taken in order.
pub struct Row(pub std::vec::IntoIter<Value>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// All queries see the same moment.
    Read,
    /// Nobody else writes until it ends.
    Write,
}

/// What differs between SQLite and PostgreSQL.
pub trait Connection: Send {
    /// Runs one statement once for each list of values, in one round trip.
    fn each(&self, sql: &str, values: Vec<Vec<Value>>) -> Result<Vec<Vec<Row>>>;
    /// For a statement whose only parameters are one row, as in `VALUES (?, ?)` or `IN ((?))`, and which
    /// may as well be given a list of rows there.
    fn with_rows(&self, sql: &str, rows: Vec<Vec<Value>>) -> Result<Vec<Row>> {
        Ok(self.each(sql, rows)?.into_iter().flatten().collect())
    }
    /// Statements with no values.
    fn script(&self, sql: &str) -> Result<()>;
    fn begin(&self, mode: Mode) -> Result<()>;
    fn is_lost(&self) -> bool;
    /// `None` when the database holds another program's data.
    fn format_version(&self) -> Result<Option<usize>>;
    fn migrate(&self, script: &str, version: usize) -> Result<()>;
}

pub type Sql<'a> = &'a (dyn Connection + 'static);

impl dyn Connection {
    pub fn run(&self, sql: &str, values: Vec<Value>) -> Result<()> {
        self.each(sql, vec![values]).map(drop)
    }

    pub fn all<T>(
        &self,
        sql: &str,
        values: Vec<Value>,
        mut read: impl FnMut(&mut Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.each(sql, vec![values])?.into_iter().flatten().map(|mut row| read(&mut row)).collect()
    }

    pub fn first<T>(
        &self,
        sql: &str,
        values: Vec<Value>,
        read: impl FnMut(&mut Row) -> Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.all(sql, values, read)?.into_iter().next())
    }

    /// Zero when there is no row, or a null.
    pub fn number(&self, sql: &str, values: Vec<Value>) -> Result<u64> {
        Ok(self.first(sql, values, Row::maybe_number)?.flatten().unwrap_or(0))
    }

    pub fn transaction<T>(&self, mode: Mode, work: impl FnOnce(Sql<'_>) -> Result<T>) -> Result<T> {
        /// Also ends it when `work` panics.
        struct Open<'a>(Option<Sql<'a>>);

        impl Drop for Open<'_> {
            fn drop(&mut self) {
                self.0.map(|connection| connection.script("ROLLBACK"));
            }
        }

        let mut open = Open(Some(self));
        self.begin(mode)?;
        let value = work(self)?;
        self.script("COMMIT")?;
        open.0 = None;
        Ok(value)
    }
}

impl Row {
    pub fn maybe_number(&mut self) -> Result<Option<u64>> {
        match self.0.next() {
            Some(Value::Null) => Ok(None),
            Some(Value::Integer(number @ 0..)) => Ok(Some(number.unsigned_abs())),
            _ => Err(expected("a number")),
        }
    }

    pub fn maybe_text(&mut self) -> Result<Option<String>> {
        match self.0.next() {
            Some(Value::Null) => Ok(None),
            Some(Value::Text(text)) => Ok(Some(text)),
            _ => Err(expected("text")),
        }
    }

    pub fn number(&mut self) -> Result<u64> {
        self.maybe_number()?.ok_or_else(|| expected("a number"))
    }

    pub fn text(&mut self) -> Result<String> {
        self.maybe_text()?.ok_or_else(|| expected("text"))
    }

    pub fn bytes(&mut self) -> Result<Vec<u8>> {
        match self.0.next() {
            Some(Value::Blob(bytes)) => Ok(bytes),
            _ => Err(expected("bytes")),
        }
    }

    pub fn json<T: DeserializeOwned>(&mut self) -> Result<T> {
        Ok(serde_json::from_str(&self.text()?)?)
    }
}

fn expected(what: &str) -> LedgerError {
    LedgerError::Damaged(format!("a column does not hold {what}"))
}

impl From<u64> for Value {
    fn from(number: u64) -> Self {
        Self::Integer(number.try_into().unwrap_or(i64::MAX))
    }
}

impl From<String> for Value {
    /// PostgreSQL cannot store a NUL.
    fn from(text: String) -> Self {
        Self::Text(if text.contains('\0') { text.replace('\0', "\u{fffd}") } else { text })
    }
}

impl From<&String> for Value {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&[u8]> for Value {
    fn from(bytes: &[u8]) -> Self {
        Self::Blob(bytes.to_owned())
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

/// A `WHERE` clause of the conditions that are given.
#[derive(Default)]
pub struct Conditions {
    clauses: String,
    pub values: Vec<Value>,
}

impl Conditions {
    /// `condition` has one `?`.
    #[must_use]
    pub fn and(mut self, condition: &str, value: Option<impl Into<Value>>) -> Self {
        if let Some(value) = value {
            self.values.push(value.into());
            self.clauses.extend([" AND ", &condition.replace('?', &format!("?{}", self.values.len()))]);
        }
        self
    }
}

impl std::fmt::Display for Conditions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "WHERE 1 = 1{}", self.clauses)
    }
}

/// Joins the pages that `next` gives, until one is empty, so that no slow reader holds a transaction open.
pub fn paged<T>(mut next: impl FnMut() -> Result<Vec<T>>) -> impl Iterator<Item = Result<T>> {
    let (mut page, mut ended) = (Vec::new().into_iter(), false);
    std::iter::from_fn(move || {
        if page.len() == 0 && !ended {
            ended = true;
            match next() {
                Ok(items) => (ended, page) = (items.is_empty(), items.into_iter()),
                Err(error) => return Some(Err(error)),
            }
        }
        page.next().map(Ok)
    })
}
