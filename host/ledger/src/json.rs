//! Writes rows as they are read, so that a long list takes no memory.

use std::io::{self, Write};

use serde::Serialize;

use crate::Result;

/// A JSON array, one item a line.
pub fn write_json<T: Serialize>(
    items: impl Iterator<Item = Result<T>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, item) in items.enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut *out, &item.map_err(io::Error::other)?)?;
    }
    out.write_all(b"\n]\n")
}
