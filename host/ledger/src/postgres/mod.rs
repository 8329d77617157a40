//! A ledger that several servers share.

mod tls;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::error::Error;
use std::time::Duration;

use bytes::BytesMut;
use futures_util::future::try_join_all;
use tokio::runtime::Runtime;
use tokio_postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};
use tokio_postgres::{Client, Statement};

use crate::database::PATIENCE;
use crate::sql::{Connection, Mode, Row, Sql, Value};
use crate::{LedgerError, Result};

/// A server that has not answered by then is taken for gone.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(30);
/// Advisory locks, which PostgreSQL frees when their holder's connection ends.
const WRITE_LOCK: i64 = i64::from_be_bytes(*b"iaga:put");
const LEAD_LOCK: i64 = i64::from_be_bytes(*b"iaga:out");

type Failure = Box<dyn Error + Send + Sync>;

pub struct Postgres {
    client: Client,
    /// Runs on the caller's thread, which saves a hand-over for every query.
    runtime: Option<Runtime>,
    statements: RefCell<HashMap<String, Statement>>,
    timed_out: Cell<bool>,
}

impl Postgres {
    pub fn connect(url: &str) -> Result<Self> {
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(unavailable)?;
        let client = runtime.block_on(async {
            let (config, tls) = tls::configure(url)?;
            let (client, connection) = tokio::time::timeout(PATIENCE, config.connect(tls)).await??;
            tokio::spawn(connection);
            Ok::<_, Failure>(client)
        });
        let (client, runtime) = (client.map_err(unavailable)?, Some(runtime));
        let connected = Self { client, runtime, statements: RefCell::default(), timed_out: Cell::new(false) };
        // A frozen replica must not keep the others out, and a commit must be durable whatever the default.
        connected.script(&format!(
            "SET lock_timeout = {}; SET idle_in_transaction_session_timeout = '30s'; SET tcp_keepalives_idle = 15; SET jit = off;
             SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'",
            PATIENCE.as_millis()
        ))?;
        Ok(connected)
    }

    pub fn try_lead(&self) -> Result<bool> {
        let sql = format!("SELECT count(*) WHERE pg_try_advisory_lock({LEAD_LOCK})");
        Ok((self as Sql<'_>).number(&sql, values![])? > 0)
    }

    fn wait<T>(&self, query: impl Future<Output = Result<T, tokio_postgres::Error>>) -> Result<T> {
        let runtime = self.runtime.as_ref().filter(|_| !self.timed_out.get());
        let answer = runtime
            .map(|runtime| runtime.block_on(async { tokio::time::timeout(ANSWER_TIMEOUT, query).await }));
        let Some(Ok(answer)) = answer else {
            self.timed_out.set(true);
            return Err(unavailable("no answer came in time"));
        };
        answer.map_err(unavailable)
    }

    fn prepared(&self, sql: &str) -> Result<Statement> {
        if let Some(statement) = self.statements.borrow().get(sql) {
            return Ok(statement.clone());
        }
        let statement = self.wait(self.client.prepare(&sql.replace('?', "$")))?;
        self.statements.borrow_mut().insert(sql.to_owned(), statement.clone());
        Ok(statement)
    }
}

impl Connection for Postgres {
    fn each(&self, sql: &str, values: Vec<Vec<Value>>) -> Result<Vec<Vec<Row>>> {
        if values.is_empty() {
            return Ok(Vec::new());
        }
        let statement = self.prepared(sql)?;
        let answers = self.wait(try_join_all(values.iter().map(|values| async {
            self.client.query(&statement, &values.iter().map(|value| value as _).collect::<Vec<_>>()).await
        })))?;
        let read = |row: tokio_postgres::Row| {
            let values = (0..row.len()).map(|column| row.try_get(column).map_err(unavailable));
            Ok(Row(values.collect::<Result<Vec<_>>>()?.into_iter()))
        };
        answers.into_iter().map(|rows| rows.into_iter().map(read).collect()).collect()
    }

    /// A statement costs several times what a row does, and each count of rows is prepared apart.
    fn with_rows(&self, sql: &str, rows: Vec<Vec<Value>>) -> Result<Vec<Row>> {
        const AT_ONCE: usize = 32;
        let Some(width) = rows.first().map(Vec::len) else { return Ok(Vec::new()) };
        let one_row = format!("({})", vec!["?"; width].join(", "));
        debug_assert!(sql.contains(&one_row), "{one_row} is not in {sql}");
        let row = |nth: usize| {
            let marks: Vec<_> = (1..=width).map(|column| format!("?{}", nth * width + column)).collect();
            format!("({})", marks.join(", "))
        };
        let (mut rows, mut found) = (rows.into_iter(), Vec::new());
        // As many full statements as there are, and then one for the rest.
        for (times, count) in [(rows.len() / AT_ONCE, AT_ONCE), (1, rows.len() % AT_ONCE)] {
            if times * count > 0 {
                let sql = sql.replace(&one_row, &(0..count).map(row).collect::<Vec<_>>().join(", "));
                let values = (0..times).map(|_| rows.by_ref().take(count).flatten().collect()).collect();
                found.extend(self.each(&sql, values)?.into_iter().flatten());
            }
        }
        Ok(found)
    }

    fn script(&self, sql: &str) -> Result<()> {
        self.wait(self.client.batch_execute(sql))
    }

    /// One writer at a time gives receipts their ids in the order of commits, with no gaps.
    fn begin(&self, mode: Mode) -> Result<()> {
        match mode {
            Mode::Read => self.script("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"),
            // A writer looks rows up by key, so one plan serves for all values and sizes of table.
            Mode::Write => self.script(&format!(
                "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL plan_cache_mode = force_generic_plan;
                 SET LOCAL enable_seqscan = off; SELECT pg_advisory_xact_lock({WRITE_LOCK})"
            )),
        }
    }

    fn is_lost(&self) -> bool {
        // Lets the connection notice that the server closed it while it was idle.
        let noticed = self.wait(async {
            tokio::task::yield_now().await;
            tokio::task::yield_now().await;
            Ok(())
        });
        noticed.is_err() || self.client.is_closed()
    }

    fn format_version(&self) -> Result<Option<usize>> {
        let sql = "SELECT CAST(tablename AS TEXT) FROM pg_tables WHERE schemaname = current_schema()";
        let tables = (self as Sql<'_>).all(sql, values![], Row::text)?;
        if tables.iter().any(|name| name == "ledger_format") {
            return Ok(Some(
                (self as Sql<'_>).number("SELECT max(version) FROM ledger_format", values![])? as usize
            ));
        }
        Ok(tables.is_empty().then_some(0))
    }

    fn migrate(&self, script: &str, version: usize) -> Result<()> {
        let types = [
            ("INTEGER", "BIGINT"),
            ("BLOB", "BYTEA"),
            ("TEXT", "TEXT COLLATE \"C\""),
            (" WITHOUT ROWID", ""),
        ];
        let script =
            types.iter().fold(script.to_owned(), |script, (theirs, ours)| script.replace(theirs, ours));
        // Compressing a receipt of just over 2 kB would take longer than storing it.
        self.script(&format!(
            "{script}
             ALTER TABLE receipts SET (toast_tuple_target = 8160);
             CREATE TABLE IF NOT EXISTS ledger_format (version BIGINT NOT NULL);
             INSERT INTO ledger_format VALUES ({version})"
        ))
    }
}

/// The last owner may be an async task, which must not wait.
impl Drop for Postgres {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

fn unavailable(error: impl Into<Failure>) -> LedgerError {
    let error = error.into();
    let cause = error.source().map(|cause| format!(": {cause}")).unwrap_or_default();
    LedgerError::Unavailable(format!("PostgreSQL: {error}{cause}"))
}

impl ToSql for Value {
    fn to_sql(&self, kind: &Type, out: &mut BytesMut) -> Result<IsNull, Failure> {
        match self {
            Self::Null => Ok(IsNull::Yes),
            Self::Integer(number) => number.to_sql_checked(kind, out),
            Self::Text(text) => text.to_sql_checked(kind, out),
            Self::Blob(bytes) => bytes.to_sql_checked(kind, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl FromSql<'_> for Value {
    fn from_sql(kind: &Type, raw: &[u8]) -> Result<Self, Failure> {
        match *kind {
            Type::INT8 => i64::from_sql(kind, raw).map(Self::Integer),
            Type::TEXT => String::from_sql(kind, raw).map(Self::Text),
            _ => Ok(raw.into()),
        }
    }

    fn from_sql_null(_: &Type) -> Result<Self, Failure> {
        Ok(Self::Null)
    }

    fn accepts(kind: &Type) -> bool {
        matches!(*kind, Type::INT8 | Type::TEXT | Type::BYTEA)
    }
}
