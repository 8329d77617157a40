//! The threat feed: indicators from a file and from the ledger, handed to one plugin.

mod sifted;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use iaga_config::{parse_toml, read_text};
use iaga_ledger::{Change, Document, FeedVersion, Ledger, LedgerError};
use iaga_types::{Indicator, LoadError, Problem, Step, check_identifier, rfc3339};
use serde::Deserialize;
use serde_json::Value;

use crate::{Door, Gate, GateError, Judge, PluginSet, Setup, names};
use sifted::{Shelf, Sifted};

pub enum Feed {
    /// By id. A stored indicator wins over the file's.
    Whole { indicators: Vec<Indicator>, document: Arc<Document> },
    /// For a hook, which has no time to load it all.
    Sifted(Sifted),
}

/// The one that `IAGA_SENTINEL_THREAT_FEED` names.
pub(crate) struct FeedFile {
    path: PathBuf,
    text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tables {
    #[serde(default)]
    indicator: Vec<Indicator>,
}

impl Feed {
    /// The `threat_feed_hash` of receipts.
    pub fn digest(&self) -> &str {
        match self {
            Self::Whole { document, .. } => document.digest(),
            Self::Sifted(sifted) => &sifted.digest,
        }
    }

    /// `None` when the ledger is known to have it.
    pub(crate) fn document(&self) -> Option<&Arc<Document>> {
        match self {
            Self::Whole { document, .. } => Some(document),
            Self::Sifted(_) => None,
        }
    }
}

impl FeedFile {
    pub fn read(setup: &Setup, plugins: &PluginSet) -> Result<Option<Self>, GateError> {
        let Some(path) = &setup.environment.threat_feed else { return Ok(None) };
        let file = Self { path: path.clone(), text: read_text(path)? };
        // A hook would pay twice, and a plugin that refuses its settings blocks anyway.
        if setup.door != Door::Hook {
            check(plugins, &file.indicators()?.iter().collect::<Vec<_>>())
                .map_err(|error| file.refuse(error))?;
        }
        Ok(Some(file))
    }

    fn indicators(&self) -> Result<Vec<Indicator>, GateError> {
        let Tables { indicator: indicators } = parse_toml(&self.path, &self.text)?;
        let mut ids = HashSet::new();
        if let Some(twin) = indicators.iter().find(|one| !ids.insert(&one.id)) {
            return Err(self.refuse(format!("the id {:?} is used twice", twin.id)));
        }
        Ok(indicators)
    }

    fn refuse(&self, cause: impl ToString) -> GateError {
        LoadError::new(self.path.display(), cause.to_string()).into()
    }
}

impl Judge {
    /// A hook's judge may know none.
    pub fn indicators(&self) -> &[Indicator] {
        match self.plugins.feed.as_deref() {
            Some(Feed::Whole { indicators, .. }) => indicators,
            _ => &[],
        }
    }
}

/// Stores all of them or none. They are live from the next verdict on.
pub fn store(gate: &Gate, mut new: Vec<Indicator>) -> Result<Vec<Indicator>, GateError> {
    for indicator in &mut new {
        check_identifier("id", &indicator.id)?;
        if indicator.created_at.is_empty() {
            indicator.created_at = rfc3339(jiff::Timestamp::now());
        }
    }
    let (judge, ids) = (gate.catch_up()?, new.iter().map(|one| &one.id).collect::<HashSet<_>>());
    // The plugin limits the whole feed, so it sees the whole feed.
    let kept = judge.indicators().iter().filter(|old| !ids.contains(&old.id));
    check(&judge.without_feed, &kept.chain(&new).collect::<Vec<_>>())?;
    change(gate, |change| new.iter().try_for_each(|indicator| change.put(indicator)))?;
    Ok(new)
}

/// Whether it was stored.
pub fn remove(gate: &Gate, id: &str) -> Result<bool, LedgerError> {
    Ok(gate.ledger.get::<Indicator>(id)?.is_some()
        && change(gate, |change| change.remove::<Indicator>(id))?.is_some())
}

fn change<T>(
    gate: &Gate,
    work: impl FnOnce(&Change<'_>) -> Result<T, LedgerError>,
) -> Result<T, LedgerError> {
    let version = FeedVersion(uuid::Uuid::new_v4().to_string());
    gate.ledger.change(|change| change.put(&version).and_then(|()| work(change)))
}

/// The plugins with the feed. `version` was read before this, so a commit notices a change in between.
pub(crate) fn load(
    setup: &Setup,
    ledger: Option<&Ledger>,
    plugins: &Arc<PluginSet>,
    version: Option<&FeedVersion>,
) -> Result<Arc<PluginSet>, GateError> {
    let shelf = Shelf::of(setup, plugins, version).zip(ledger);
    if let Some((shelf, ledger)) = &shelf
        && let Some((sieve, sifted)) = shelf.take()
        && ledger.has_document(&sifted.digest)?
    {
        return Ok(with(plugins, "sieve", sieve, Feed::Sifted(sifted)));
    }
    let from_file = plugins.feed_file.as_deref().map(FeedFile::indicators).transpose()?;
    let stored = ledger.map(Ledger::all).transpose()?;
    let by_id: BTreeMap<_, _> =
        from_file.into_iter().chain(stored).flatten().map(|one| (one.id.clone(), one)).collect();
    let whole = add(plugins, by_id.into_values().collect());
    if let Some(((shelf, _), document)) = shelf.zip(whole.feed.as_deref().and_then(Feed::document))
        && let Err(error) = shelf.put(plugins, document)
    {
        tracing::debug!("the threat feed is loaded whole at each call: {error}");
    }
    Ok(whole)
}

pub(crate) fn add(plugins: &Arc<PluginSet>, indicators: Vec<Indicator>) -> Arc<PluginSet> {
    if indicators.is_empty() {
        return Arc::clone(plugins);
    }
    let setting = serde_json::json!(indicators);
    let document = Arc::new(Document::new(setting.to_string()));
    with(plugins, "indicators", setting, Feed::Whole { indicators, document })
}

fn with(plugins: &PluginSet, key: &str, setting: Value, feed: Feed) -> Arc<PluginSet> {
    let snapshot = plugins.snapshot.with_setting(names::FEED, key, Some(setting));
    Arc::new(PluginSet { snapshot, feed: Some(Arc::new(feed)), ..plugins.clone() })
}

fn check(plugins: &PluginSet, indicators: &[&Indicator]) -> Result<(), GateError> {
    let problems: Vec<Problem> =
        plugins.call(names::FEED, "validate", &BTreeMap::from([("indicators", indicators)]))?;
    let Some(Problem { key, message }) = problems.into_iter().next() else { return Ok(()) };
    let id = match key.0.first() {
        Some(Step::Index(index)) => indicators.get(*index).map(|one| one.id.as_str()),
        _ => None,
    };
    Err(Problem::new("pattern", format!("{message}, in the indicator {:?}", id.unwrap_or_default())).into())
}
