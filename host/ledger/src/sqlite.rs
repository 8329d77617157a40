//! A ledger in one file.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Instant;

use rusqlite::config::DbConfig;
use rusqlite::types::{Assign, ValueRef};
use rusqlite::{ErrorCode, OpenFlags, ToSql, params_from_iter};

use crate::database::PATIENCE;
use crate::sql::{Connection, Mode, Row, Sql, Value};
use crate::{LedgerError, Result, Tuning, migrations};

const APPLICATION_ID: u32 = u32::from_be_bytes(*b"iaga");
/// A new process reads the whole log, so short-lived ones keep it short.
const SHORT_LOG_FRAMES: i64 = 100;
/// A server moves its log into the file long before this, while commits go on.
const SERVER_LOG_FRAMES: i64 = 16_000;
const FRAMES_WORTH_MOVING: u64 = 3000;
/// So few that commits can wait for them.
const FEW_FRAMES: u64 = 200;

pub struct Sqlite {
    connection: rusqlite::Connection,
    tuning: Tuning,
}

impl Sqlite {
    /// Creates the file or migrates it.
    pub fn writer(path: &Path, tuning: Tuning) -> Result<Self> {
        let writer = Self::connect(path, OpenFlags::SQLITE_OPEN_CREATE, tuning)?;
        // What is pruned must not linger in free pages.
        writer.script("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")?;
        let is_current = migrations::is_current(&writer)?;
        writer.use_write_ahead_log()?;
        if !is_current {
            migrations::apply(&writer)?;
        }
        let is_server = tuning == Tuning::Server;
        writer.connection.pragma_update(
            None,
            "wal_autocheckpoint",
            if is_server { SERVER_LOG_FRAMES } else { 0 },
        )?;
        writer.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !is_server)?;
        Ok(writer)
    }

    pub fn reader(path: &Path) -> Result<Self> {
        Self::connect(path, OpenFlags::empty(), Tuning::Server)
    }

    fn connect(path: &Path, more: OpenFlags, tuning: Tuning) -> Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX | more;
        let connection = rusqlite::Connection::open_with_flags(path, flags)?;
        // Also keeps a file that turns out not to be ours as it was.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        connection.busy_timeout(PATIENCE)?;
        connection.set_prepared_statement_cache_capacity(64);
        Ok(Self { connection, tuning })
    }

    /// SQLite does not wait by itself when several processes switch a new file at once.
    fn use_write_ahead_log(&self) -> Result<()> {
        let began = Instant::now();
        loop {
            match self.connection.pragma_update(None, "journal_mode", "WAL") {
                Err(error)
                    if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                        && began.elapsed() < PATIENCE =>
                {
                    std::thread::sleep(std::time::Duration::from_millis(2));
                }
                other => return Ok(other?),
            }
        }
    }

    /// Done before a write, because only the write that follows a checkpoint starts the log over.
    fn shorten_log(&self) -> Result<()> {
        let frames = |sql| self.connection.query_row(sql, [], |row| row.get::<_, i64>(1));
        if frames("PRAGMA wal_checkpoint(NOOP)")? >= SHORT_LOG_FRAMES {
            frames("PRAGMA wal_checkpoint(PASSIVE)")?;
        }
        Ok(())
    }
}

impl Connection for Sqlite {
    fn each(&self, sql: &str, values: Vec<Vec<Value>>) -> Result<Vec<Vec<Row>>> {
        if values.is_empty() {
            return Ok(Vec::new());
        }
        let mut statement = self.connection.prepare_cached(sql)?;
        let columns = statement.column_count();
        let read = |row: &rusqlite::Row<'_>| {
            let values = (0..columns).map(|column| row.get_ref(column).map(owned));
            Ok(Row(values.collect::<rusqlite::Result<Vec<_>>>()?.into_iter()))
        };
        values
            .into_iter()
            .map(|values| statement.query_and_then(params_from_iter(values), read)?.collect())
            .collect()
    }

    fn script(&self, sql: &str) -> Result<()> {
        Ok(self.connection.execute_batch(sql)?)
    }

    fn begin(&self, mode: Mode) -> Result<()> {
        if mode == Mode::Write && self.tuning == Tuning::Short {
            self.shorten_log()?;
        }
        (self as Sql<'_>).run(if mode == Mode::Write { "BEGIN IMMEDIATE" } else { "BEGIN" }, values![])
    }

    fn is_lost(&self) -> bool {
        false
    }

    fn format_version(&self) -> Result<Option<usize>> {
        let number = |query| (self as Sql<'_>).number(query, values![]);
        if number("PRAGMA application_id")? == u64::from(APPLICATION_ID) {
            return Ok(Some(number("PRAGMA user_version")? as usize));
        }
        Ok((number("SELECT count(*) FROM sqlite_schema")? == 0).then_some(0))
    }

    fn migrate(&self, script: &str, version: usize) -> Result<()> {
        self.script(&format!(
            "{script}\nPRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {version}"
        ))
    }
}

/// Copies most of a long log into the file, while commits go on. Returns whether it was long.
pub fn move_most_of_log(reader: Sql<'_>) -> Result<bool> {
    let unmoved = || {
        let count = |row: &mut Row| {
            let (_, all, moved) = (row.number()?, row.number()?, row.number()?);
            Ok(all.saturating_sub(moved))
        };
        reader.first("PRAGMA wal_checkpoint(NOOP)", values![], count).map(Option::unwrap_or_default)
    };
    if unmoved()? < FRAMES_WORTH_MOVING {
        return Ok(false);
    }
    // Only a pass that catches up syncs the file, which is the slow part.
    for pass in 0..4 {
        if pass < 2 || unmoved()? > FEW_FRAMES {
            reader.script("PRAGMA wal_checkpoint(PASSIVE)")?;
        }
    }
    Ok(true)
}

/// The operating system frees it when its holder dies.
pub fn try_lock(ledger: &Path) -> Result<Option<File>> {
    let failed = |error| LedgerError::Unavailable(format!("cannot lock the ledger's outbox: {error}"));
    let file = File::create(ledger.with_added_extension("lock")).map_err(failed)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(failed(error)),
    }
}

fn owned(value: ValueRef<'_>) -> Value {
    match value {
        ValueRef::Null | ValueRef::Real(_) => Value::Null,
        ValueRef::Integer(number) => Value::Integer(number),
        ValueRef::Text(bytes) => {
            str::from_utf8(bytes).map_or(Value::Null, |text| Value::Text(text.to_owned()))
        }
        ValueRef::Blob(bytes) => bytes.into(),
    }
}

impl ToSql for Value {
    fn to_sql(&self, parameter: Assign) -> rusqlite::Result<()> {
        let value = match self {
            Self::Null => ValueRef::Null,
            Self::Integer(number) => ValueRef::Integer(*number),
            Self::Text(text) => ValueRef::Text(text.as_bytes()),
            Self::Blob(bytes) => ValueRef::Blob(bytes),
        };
        value.to_sql(parameter)
    }
}
