//! Finds thousands of literals in one pass, by a few bytes of each: the rarest in the feed.
//!
//! Unlike an automaton, the table is small and can be stored.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

const MAX_WIDTH: usize = size_of::<u64>();
const COUNTER_BITS: u32 = 16;
const FILTER_BITS: u32 = 19;

#[derive(Deserialize)]
#[serde(try_from = "Stored")]
pub struct Anchors {
    widths: Vec<usize>,
    /// Each anchor's hash and its owner, in order.
    table: Vec<[u32; 2]>,
    /// A bit for each hash, which spares most places the search of the table.
    filter: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub struct Stored {
    widths: Vec<usize>,
    table: String,
}

/// The anchor of each literal, and where in the literal it ends.
pub fn choose<'a>(literals: &[&'a [u8]]) -> Vec<(&'a [u8], usize)> {
    let counter = |window| (hash(packed(window)) >> (32 - COUNTER_BITS)) as usize;
    let mut counts = vec![0u16; 1 << COUNTER_BITS];
    for window in literals.iter().flat_map(|literal| literal.windows(MAX_WIDTH)) {
        let count = &mut counts[counter(window)];
        *count = count.saturating_add(1);
    }
    let rarest = |literal: &&'a [u8]| {
        let windows = literal.windows(MAX_WIDTH).zip(MAX_WIDTH..);
        windows.min_by_key(|(window, _)| counts[counter(window)]).unwrap_or((literal, literal.len()))
    };
    literals.iter().map(rarest).collect()
}

impl Anchors {
    /// Takes each anchor with a number that stands for its owner.
    pub fn new<'a>(anchors: impl Iterator<Item = (&'a [u8], usize)>) -> Self {
        let (mut widths, mut table) = (BTreeSet::new(), Vec::new());
        for (anchor, owner) in anchors {
            widths.insert(anchor.len());
            table.push([hash(packed(anchor)), owner as u32]);
        }
        table.sort_unstable();
        Self::of_table(widths.into_iter().collect(), table)
    }

    fn of_table(widths: Vec<usize>, table: Vec<[u32; 2]>) -> Self {
        let mut filter = vec![0; 1 << (FILTER_BITS - 3)];
        for (byte, bit) in table.iter().map(|[hash, _]| place_in_filter(*hash)) {
            filter[byte] |= bit;
        }
        Self { widths, table, filter }
    }

    pub fn stored(&self) -> Stored {
        let bytes: Vec<u8> = self.table.as_flattened().iter().flat_map(|half| half.to_le_bytes()).collect();
        Stored { widths: self.widths.clone(), table: BASE64_STANDARD.encode(bytes) }
    }

    /// Tells `visit` the owner of each anchor that may be in `text`, and where it would end.
    pub fn find<E>(&self, text: &str, mut visit: impl FnMut(usize, usize) -> Result<(), E>) -> Result<(), E> {
        let mut recent = 0u64;
        for (byte, end) in text.bytes().zip(1..) {
            recent = recent << 8 | u64::from(byte);
            for width in &self.widths {
                let wanted = hash(recent & (u64::MAX >> (64 - 8 * width)));
                let (byte, bit) = place_in_filter(wanted);
                if self.filter[byte] & bit != 0 {
                    let from = &self.table[self.table.partition_point(|[hash, _]| *hash < wanted)..];
                    let mut same = from.iter().take_while(|[hash, _]| *hash == wanted);
                    same.try_for_each(|[_, owner]| visit(*owner as usize, end))?;
                }
            }
        }
        Ok(())
    }
}

impl TryFrom<Stored> for Anchors {
    type Error = base64::DecodeError;

    fn try_from(Stored { widths, table }: Stored) -> Result<Self, Self::Error> {
        let bytes = BASE64_STANDARD.decode(table)?;
        let pairs = bytes.as_chunks::<4>().0.as_chunks::<2>().0;
        Ok(Self::of_table(widths, pairs.iter().map(|pair| pair.map(u32::from_le_bytes)).collect()))
    }
}

fn packed(anchor: &[u8]) -> u64 {
    anchor.iter().fold(0, |packed, &byte| packed << 8 | u64::from(byte))
}

fn hash(packed: u64) -> u32 {
    (packed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

fn place_in_filter(hash: u32) -> (usize, u8) {
    let bit = hash >> (32 - FILTER_BITS);
    (bit as usize / 8, 1 << (bit % 8))
}
