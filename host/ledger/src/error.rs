//! Why the ledger could not be used.

use std::sync::Arc;

pub type Result<T, E = LedgerError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum LedgerError {
    #[error("cannot use the database {location}: {cause}")]
    Open { location: iaga_types::Location, cause: Box<LedgerError> },
    #[error(
        "it belongs to another program and was left as it is. To move from IAGA Sentinel, run its `iaga export`, \
         then `iaga import` here with another DATABASE_URL or none"
    )]
    Foreign,
    #[error("its format is {found}, and this version reads up to {known}: upgrade iaga")]
    Newer { found: usize, known: usize },
    #[error("{0}")]
    Sqlite(rusqlite::Error),
    /// From PostgreSQL or the operating system.
    #[error("{0}")]
    Unavailable(String),
    #[error("the database to copy to is not empty")]
    NotEmpty,
    #[error("a stored record is damaged: {0}")]
    Damaged(String),
    /// The cause that a whole batch shares.
    #[error("{0}")]
    Batch(Arc<LedgerError>),
    #[error("it changed while it was locked")]
    Conflict,
    #[error("the guard failed while it wrote")]
    WriterFailed,
}

impl From<rusqlite::Error> for LedgerError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

impl From<serde_json::Error> for LedgerError {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}
