//! One writing connection, and a small pool of readers.

use std::fs::File;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use iaga_types::Location;
use parking_lot::Mutex;

use crate::Result;
use crate::postgres::Postgres;
use crate::sql::{Connection, Mode, Sql};
use crate::sqlite::{self, Sqlite};

/// For a lock or a connection. It is below a hook's deadline, so that a refusal can name the cause.
pub const PATIENCE: Duration = Duration::from_secs(5);
const READERS: usize = 8;

type Slot = Mutex<Option<Box<dyn Connection>>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tuning {
    /// One connection, and no checkpoint on closing, which would cost a hook two more syncs.
    Short,
    Server,
}

pub struct Database {
    location: Location,
    tuning: Tuning,
    // Readers are dropped first, so that the writer is the last to close and checkpoints.
    readers: [Slot; READERS],
    writer: Slot,
    turn: AtomicUsize,
}

/// The right to run the outbox. It ends when it is dropped, or its process or connection dies.
pub struct Lead {
    _file: Option<File>,
    connection: Option<Box<dyn Connection>>,
}

impl Lead {
    pub fn is_held(&self) -> bool {
        self.connection.as_ref().is_none_or(|connection| connection.script("SELECT 1").is_ok())
    }
}

impl Database {
    pub fn open(location: &Location, tuning: Tuning) -> Result<Self> {
        let writer: Box<dyn Connection> = match location {
            Location::Sqlite(path) => Box::new(Sqlite::writer(path, tuning)?),
            Location::Postgres(url) => {
                let writer = Postgres::connect(url)?;
                crate::migrations::apply(&writer)?;
                Box::new(writer)
            }
        };
        let (readers, turn) = Default::default();
        Ok(Self { location: location.clone(), tuning, readers, writer: Mutex::new(Some(writer)), turn })
    }

    pub fn read<T>(&self, query: impl FnOnce(Sql<'_>) -> Result<T>) -> Result<T> {
        if self.tuning == Tuning::Short {
            return query(self.live(&mut self.writer.lock())?);
        }
        let next_in_turn = || self.readers[self.turn.fetch_add(1, Relaxed) % READERS].lock();
        query(self.live(&mut self.readers.iter().find_map(Mutex::try_lock).unwrap_or_else(next_in_turn))?)
    }

    /// For several queries that must see the same moment.
    pub fn read_together<T>(&self, queries: impl FnOnce(Sql<'_>) -> Result<T>) -> Result<T> {
        self.read(|sql| sql.transaction(Mode::Read, queries))
    }

    /// All of it is on disk when this returns, or none of it.
    pub fn write<T>(&self, change: impl FnOnce(Sql<'_>) -> Result<T>) -> Result<T> {
        self.live(&mut self.writer.lock())?.transaction(Mode::Write, change)
    }

    /// Moves what SQLite's log still holds into the file, and empties the log.
    pub fn empty_log(&self) -> Result<()> {
        match self.location {
            Location::Sqlite(_) => {
                self.live(&mut self.writer.lock())?.script("PRAGMA wal_checkpoint(TRUNCATE)")
            }
            Location::Postgres(_) => Ok(()),
        }
    }

    /// Lets SQLite's log start over. A commit that did it all would stall the others for many milliseconds.
    pub fn shorten_log(&self) -> Result<()> {
        if self.location.file().is_some() && self.read(sqlite::move_most_of_log)? {
            self.live(&mut self.writer.lock())?.script("PRAGMA wal_checkpoint(PASSIVE)")?;
        }
        Ok(())
    }

    pub fn try_lead(&self) -> Result<Option<Lead>> {
        Ok(match &self.location {
            Location::Sqlite(path) => {
                sqlite::try_lock(path)?.map(|file| Lead { _file: Some(file), connection: None })
            }
            Location::Postgres(url) => {
                let connection = Postgres::connect(url)?;
                connection.try_lead()?.then(|| Lead { _file: None, connection: Some(Box::new(connection)) })
            }
        })
    }

    /// Connects, at first and after the server has been away.
    fn live<'a>(&self, slot: &'a mut Option<Box<dyn Connection>>) -> Result<Sql<'a>> {
        let connection = match (slot.take().filter(|connection| !connection.is_lost()), &self.location) {
            (Some(connection), _) => connection,
            (None, Location::Sqlite(path)) => Box::new(Sqlite::reader(path)?),
            (None, Location::Postgres(url)) => Box::new(Postgres::connect(url)?),
        };
        Ok(&**slot.insert(connection))
    }
}
