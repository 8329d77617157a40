//! A whole log as JSON Lines: a header, then every leaf, as its receipt or as its hash.

use std::borrow::Cow;
use std::num::NonZero;
use std::thread;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use crate::links::{Link, Links};
use crate::merkle::{self, Frontier, Hash};
use crate::{Checkpoint, Handover, PublicKey, Signers};

pub const FORMAT: &str = "iaga-evidence-1";

/// Lines are checked this many at a time, on all cores.
const BATCH_LINES: usize = 2048;
/// Lines of hashes are long. A check of only the newest receipts reads them for the whole log.
const BATCH_BYTES: usize = 4 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub struct Header {
    pub format: String,
    pub checkpoint: String,
    /// Self-asserted.
    pub key: String,
    pub handovers: Vec<Handover>,
}

/// `body` is the signed text as it is.
pub fn receipt_line(index: u64, body: &str, signature: &str) -> String {
    format!(r#"{{"index":{index},"body":{body},"signature":"{signature}"}}"#).replace('\n', " ")
}

/// For receipts outside the period, which stay private.
pub fn hashes_line(index: u64, leaves: &[Hash]) -> String {
    format!(r#"{{"index":{index},"hashes":"{}"}}"#, merkle::encode(leaves))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line<'a> {
    index: u64,
    #[serde(borrow)]
    body: Option<&'a RawValue>,
    signature: Option<&'a str>,
    hashes: Option<Cow<'a, str>>,
}

#[derive(Deserialize)]
struct Signed<'a> {
    #[serde(borrow)]
    run_id: Cow<'a, str>,
    seq: u64,
    parent_hash: Option<&'a str>,
    signer_key_id: &'a str,
    timestamp: &'a str,
}

struct Read<'a> {
    index: u64,
    leaves: Vec<Hash>,
    receipt: Option<ReadReceipt<'a>>,
}

struct ReadReceipt<'a> {
    signed: Signed<'a>,
    link: Link,
    text: &'a [u8],
    signature: &'a str,
}

/// What was wrong, and the likely cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Failure(String);

#[derive(Debug, Default)]
pub struct Proved {
    pub size: u64,
    pub receipts: u64,
    /// The earliest and the latest, which after a jump of the clock need not be the first and the last.
    pub times: Option<(String, String)>,
    /// Receipts whose predecessor in their run lies too far back, or outside the period.
    pub unchecked_links: u64,
    pub earlier_size: Option<u64>,
}

pub struct Verifier {
    signers: Signers,
    checkpoint: Checkpoint,
    earlier: Option<Checkpoint>,
    tree: Frontier,
    links: Links,
    proved: Proved,
    /// The hashes after the period have begun.
    is_past_period: bool,
    batch: Vec<String>,
    batch_bytes: usize,
}

impl Verifier {
    pub fn new(header: &Header, pinned: &[PublicKey], earlier: Option<&str>) -> Result<Self, Failure> {
        let signers = Signers::new(pinned, &header.handovers);
        let checkpoint = Checkpoint::open(&header.checkpoint, &signers.current)
            .map_err(|why| Failure(format!("its checkpoint {why}")))?;
        let earlier = earlier.map(|note| Checkpoint::open(note, signers.all())).transpose();
        let earlier = earlier.map_err(|why| Failure(format!("the earlier checkpoint {why}. If the key has been rotated since this log was copied, use the retired one")))?;
        match &earlier {
            Some(Checkpoint { origin, .. }) if *origin != checkpoint.origin => Err(Failure(format!(
                "the earlier checkpoint is of the log {origin:?}: the database was replaced or rolled back to empty"
            ))),
            Some(Checkpoint { size, .. }) if *size > checkpoint.size => Err(Failure(format!(
                "the log has {} receipts, and the earlier checkpoint {size}: the database was rolled back, or receipts were deleted or cut from its tail",
                checkpoint.size
            ))),
            _ => Ok(Self {
                proved: Proved {
                    size: checkpoint.size,
                    earlier_size: earlier.as_ref().map(|one| one.size),
                    ..Proved::default()
                },
                signers,
                checkpoint,
                earlier,
                tree: Frontier::default(),
                links: Links::default(),
                is_past_period: false,
                batch: Vec::new(),
                batch_bytes: 0,
            }),
        }
    }

    pub fn push(&mut self, line: String) -> Result<(), Failure> {
        self.batch_bytes += line.len();
        self.batch.extend(Some(line).filter(|line| !line.trim().is_empty()));
        if self.batch.len() >= BATCH_LINES || self.batch_bytes >= BATCH_BYTES {
            self.check_batch()
        } else {
            Ok(())
        }
    }

    pub fn finish(mut self) -> Result<Proved, Failure> {
        self.check_batch()?;
        let (found, size) = (self.tree.size(), self.checkpoint.size);
        if found < size {
            return Err(Failure(format!(
                "it ends after {found} of the {size} receipts that its checkpoint covers: its tail was cut"
            )));
        }
        if self.tree.root() != self.checkpoint.root {
            return Err(Failure(
                "its receipts do not give its checkpoint's root: some were reordered, added or rewritten"
                    .to_owned(),
            ));
        }
        Ok(Proved { unchecked_links: self.links.unchecked, ..self.proved })
    }

    fn check_batch(&mut self) -> Result<(), Failure> {
        let lines = std::mem::take(&mut self.batch);
        self.batch_bytes = 0;
        let share = lines.len().div_ceil(thread::available_parallelism().map_or(1, NonZero::get)).max(1);
        let signers = &self.signers;
        let read: Vec<_> = thread::scope(|scope| {
            let workers: Vec<_> =
                lines.chunks(share).map(|lines| scope.spawn(move || read_all(lines, signers))).collect();
            workers.into_iter().flat_map(|worker| worker.join().expect("reading does not panic")).collect()
        });
        let indexes: Vec<_> = read.iter().flatten().map(|line| line.index).collect();
        for line in read {
            let at = self.tree.size();
            line.and_then(|line| self.add(line, &indexes))
                .map_err(|why| Failure(format!("at index {at}, {why}")))?;
        }
        Ok(())
    }

    fn add(&mut self, Read { index, leaves, receipt }: Read<'_>, nearby: &[u64]) -> Result<(), String> {
        let expected = self.tree.size();
        if index < expected || (index > expected && nearby.contains(&expected)) {
            return Err(format!("receipt {index} is out of order: receipts were reordered"));
        }
        if index > expected {
            return Err(format!("receipts are missing up to index {}: they were deleted", index - 1));
        }
        match receipt {
            Some(_) if self.is_past_period => {
                return Err("receipts within the period are hidden behind their hashes".to_owned());
            }
            Some(ReadReceipt { signed, link, .. }) => {
                self.links.push(link).map_err(|why| format!("{}: {why}", signed.name()))?;
                self.proved.receipts += 1;
                let time = signed.timestamp;
                let (earliest, latest) = self.proved.times.get_or_insert_with(|| (time.into(), time.into()));
                if time < earliest.as_str() {
                    time.clone_into(earliest);
                } else if time > latest.as_str() {
                    time.clone_into(latest);
                }
            }
            None => (self.links.is_partial, self.is_past_period) = (true, self.proved.receipts > 0),
        }
        for leaf in leaves {
            self.tree.push(leaf);
            if self
                .earlier
                .as_ref()
                .is_some_and(|earlier| earlier.size == self.tree.size() && earlier.root != self.tree.root())
            {
                return Err("the log so far does not give the earlier checkpoint's root: its history was rewritten, or rolled back and continued".to_owned());
            }
        }
        Ok(())
    }
}

impl Signed<'_> {
    fn name(&self) -> String {
        format!("receipt {} of the run {:?}", self.seq, self.run_id)
    }
}

/// Parses the lines, and checks their signatures.
fn read_all<'a>(lines: &'a [String], signers: &Signers) -> Vec<Result<Read<'a>, String>> {
    let read: Vec<_> = lines.iter().map(|line| read(line)).collect();
    let receipts: Vec<_> = read.iter().flatten().filter_map(|line| line.receipt.as_ref()).collect();
    let all_hold = receipts.chunk_by(|a, b| a.signed.signer_key_id == b.signed.signer_key_id).all(|same| {
        let signed: Vec<_> = same.iter().map(|one| (one.text, one.signature)).collect();
        signers.find(same[0].signed.signer_key_id).is_some_and(|key| key.verifies_all(&signed))
    });
    let check_alone = |line: Read<'a>| {
        let Some(ReadReceipt { signed, text, signature, .. }) = line.receipt.as_ref().filter(|_| !all_hold)
        else {
            return Ok(line);
        };
        match signers.find(signed.signer_key_id) {
            Some(key) if key.verifies(text, signature) => Ok(line),
            Some(_) => Err(format!("{} has an invalid signature: it was edited", signed.name())),
            None => Err(format!(
                "{} names the key {:?}, which is not pinned",
                signed.name(),
                signed.signer_key_id
            )),
        }
    };
    read.into_iter().map(|line| line.and_then(check_alone)).collect()
}

fn read(line: &str) -> Result<Read<'_>, String> {
    let malformed = |error| format!("the line was edited or cut: {error}");
    match serde_json::from_str(line).map_err(malformed)? {
        Line { index, body: None, signature: None, hashes: Some(hashes) } => Ok(Read {
            index,
            leaves: merkle::decode(&hashes).ok_or("the hashes are malformed")?,
            receipt: None,
        }),
        Line { index, body: Some(body), signature: Some(signature), hashes: None } => {
            let (signed, text): (Signed<'_>, _) =
                (serde_json::from_str(body.get()).map_err(malformed)?, body.get().as_bytes());
            let parent = signed.parent_hash.map(|digits| hex::FromHex::from_hex(digits).unwrap_or_default());
            let link = Link {
                run: Sha256::digest(&*signed.run_id).into(),
                seq: signed.seq,
                parent,
                own: Sha256::digest(text).into(),
            };
            Ok(Read {
                index,
                leaves: vec![merkle::leaf_hash(text)],
                receipt: Some(ReadReceipt { signed, link, text, signature }),
            })
        }
        _ => Err("the line holds neither a receipt nor hashes".to_owned()),
    }
}
