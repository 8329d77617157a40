//! Looks through backslash escapes and percent-encoding.
//!
//! Decoding is done here because each match has to be traced back to the bytes that it came from.

use crate::bytes::Bytes;
use crate::{Match, matches};

#[derive(Clone, Copy)]
pub enum Escaping {
    Backslash,
    Percent,
}

/// Stands for any character beyond ASCII, of which no format has one.
const BEYOND_ASCII: u8 = 0xFF;

impl Escaping {
    /// What `find` finds in the decoded `source`, as ranges of `source` that split no escape.
    pub fn look_through(self, source: &[u8], find: impl FnOnce(&[u8]) -> Vec<Match>) -> Vec<Match> {
        let mut found = matches::unite(find(&self.decode(source)));
        let (mut decoded, mut at) = (0, 0);
        for offset in found.iter_mut().flat_map(|found| [&mut found.start, &mut found.end]) {
            while decoded < *offset {
                at += self.escape_at(source, at).map_or(1, |(len, _)| len);
                decoded += 1;
            }
            *offset = at;
        }
        found
    }

    /// The length of the escape at `at`, and the byte that it stands for.
    #[inline]
    pub fn escape_at(self, source: &[u8], at: usize) -> Option<(usize, u8)> {
        if source.at(at) != self.lead() {
            return None;
        }
        match (self, source.at(at + 1)) {
            (Self::Percent, _) => Some((3, hex(source, at + 1, 2)? as u8)),
            (_, b'n') => Some((2, b'\n')),
            (_, b'r') => Some((2, b'\r')),
            (_, b't') => Some((2, b'\t')),
            (_, b'b' | b'f') => Some((2, b' ')),
            (_, byte @ (b'"' | b'\'' | b'\\' | b'/')) => Some((2, byte)),
            (_, b'x') => Some((4, hex(source, at + 2, 2)? as u8)),
            (_, b'u') => Some(match hex(source, at + 2, 4)? {
                unit @ 0..0x80 => (6, unit as u8),
                0xD800..0xDC00
                    if source[at + 6..].starts_with(b"\\u") && hex(source, at + 8, 4).is_some() =>
                {
                    (12, BEYOND_ASCII)
                }
                _ => (6, BEYOND_ASCII),
            }),
            _ => None,
        }
    }

    fn lead(self) -> u8 {
        match self {
            Self::Backslash => b'\\',
            Self::Percent => b'%',
        }
    }

    pub fn decode(self, source: &[u8]) -> Vec<u8> {
        let mut decoded = Vec::with_capacity(source.len());
        let (lead, mut at) = (self.lead(), 0);
        loop {
            let escape = source.skip(at, |byte| byte != lead);
            decoded.extend_from_slice(&source[at..escape]);
            if escape == source.len() {
                return decoded;
            }
            let (len, byte) = self.escape_at(source, escape).unwrap_or((1, lead));
            decoded.push(byte);
            at = escape + len;
        }
    }
}

fn hex(source: &[u8], start: usize, len: usize) -> Option<u32> {
    source
        .get(start..start + len)?
        .iter()
        .try_fold(0, |value, &digit| Some(value * 16 + char::from(digit).to_digit(16)?))
}
