//! Spares a hook the loading of a large feed. The plugin gets a sieve that it made earlier, names the
//! indicators that could match, and is asked again with those.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use iaga_kernel::{Inspection, Outcome, Snapshot};
use iaga_ledger::{Document, FeedVersion};
use iaga_receipts::digest;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::judge::failure;
use crate::{Door, PluginSet, Setup, names};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A file in the cache folder. Its lines are a [`Label`], the sieve, and the feed's document.
pub struct Shelf {
    path: PathBuf,
    sources: String,
}

#[derive(Serialize, Deserialize)]
struct Label {
    /// Changes with the plugin, the feed's file and the stored indicators.
    sources: String,
    feed_digest: String,
    sieve_digest: String,
}

pub struct Sifted {
    pub digest: String,
    /// Held open, since another process may put a newer one in its place.
    file: File,
    document_start: u64,
}

#[derive(Deserialize)]
struct Facts {
    suspects: Vec<usize>,
}

impl Shelf {
    /// `None` unless this is a hook that may have a feed.
    pub fn of(setup: &Setup, plugins: &PluginSet, version: Option<&FeedVersion>) -> Option<Self> {
        let (environment, file) = (&setup.environment, plugins.feed_file.as_deref());
        if setup.door != Door::Hook || (file.is_none() && version.is_none()) {
            return None;
        }
        let plugin = &plugins.snapshot.plugin(names::FEED)?.manifest().plugin_sha256;
        let name = digest(format!("{:?}", (&environment.data_folder, &environment.threat_feed)));
        Some(Self {
            path: environment.cache_folder.join(format!("{name}.feed")),
            sources: format!("{:?}", (plugin, file.map(|file| digest(&file.text)), version)),
        })
    }

    /// The sieve, and the rest, unless they are absent, outdated or damaged.
    pub fn take(&self) -> Option<(Value, Sifted)> {
        let file = File::open(&self.path).ok()?;
        let mut lines = BufReader::new(&file).lines();
        let (first, sieve) = (lines.next()?.ok()?, lines.next()?.ok()?);
        let label: Label = serde_json::from_str(&first).ok()?;
        let document_start = (first.len() + sieve.len() + 2) as u64;
        (label.sources == self.sources && label.sieve_digest == digest(&sieve)).then_some(())?;
        Some((serde_json::from_str(&sieve).ok()?, Sifted { digest: label.feed_digest, file, document_start }))
    }

    pub fn put(self, plugins: &PluginSet, feed: &Document) -> Result<()> {
        let indicators: &RawValue = serde_json::from_str(feed.text())?;
        let sieve: Box<RawValue> =
            plugins.call(names::FEED, "sieve", &BTreeMap::from([("indicators", indicators)]))?;
        let (feed_digest, sieve_digest) = (feed.digest().to_owned(), digest(sieve.get()));
        let label = serde_json::to_string(&Label { sources: self.sources, feed_digest, sieve_digest })?;
        let mut file = tempfile::NamedTempFile::new_in(self.path.with_file_name(""))?;
        write!(file, "{label}\n{sieve}\n{indicators}")?;
        file.as_file().sync_all()?;
        Ok(file.persist(self.path).map(drop)?)
    }
}

impl Sifted {
    /// Gives what the whole feed would give.
    pub fn inspect(&self, snapshot: &Snapshot, inspection: &Inspection<'_>) -> Outcome {
        let mut outcome = snapshot.inspect(inspection);
        let sieving = outcome.calls.iter().find(|call| snapshot.plugins()[call.plugin].name() == names::FEED);
        let Some(sieving) = sieving.filter(|call| !call.facts.is_empty()) else { return outcome };
        match self.suspects(&sieving.facts) {
            Ok(suspects) => {
                let without_sieve = snapshot.with_setting(names::FEED, "sieve", None);
                without_sieve.with_setting(names::FEED, "indicators", Some(suspects)).inspect(inspection)
            }
            Err(error) => {
                let message = format!("the cached threat feed cannot be read: {error}");
                outcome.findings.push(failure("fault", message));
                outcome
            }
        }
    }

    fn suspects(&self, facts: &str) -> Result<Value> {
        let Facts { suspects } = serde_json::from_str(facts)?;
        let mut text = vec![0; self.file.metadata()?.len().saturating_sub(self.document_start).try_into()?];
        self.file.read_exact_at(&mut text, self.document_start)?;
        if digest(&text) != self.digest {
            return Err("it is damaged: remove the `.feed` files in the cache folder".into());
        }
        let all: Vec<&RawValue> = serde_json::from_slice(&text)?;
        let picked: Option<Vec<_>> = suspects.into_iter().map(|position| all.get(position)).collect();
        Ok(serde_json::to_value(picked.ok_or("its sieve is of another feed")?)?)
    }
}
