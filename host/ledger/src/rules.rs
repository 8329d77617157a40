//! What the operator has stored. Every change to what decides a verdict raises the generation.

use std::collections::BTreeMap;

use iaga_receipts::Handover;
use iaga_types::{ApiKey, Indicator, Override, Profile, RateLimit, Webhook, Workspace};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::sql::{Row, Sql};
use crate::{Ledger, Result};

/// All that decides a verdict, as of one generation.
#[derive(Clone, Debug, Default)]
pub struct StoredRules {
    pub generation: u64,
    pub profiles: Vec<StoredProfile>,
    pub workspaces: Vec<Workspace>,
    pub keys: Vec<StoredKey>,
    pub overrides: Vec<Override>,
    pub rate_limit: Option<RateLimit>,
    pub feed: Option<FeedVersion>,
    pub risk_weights: Option<RiskWeights>,
    pub reload: Option<Reload>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredProfile {
    pub profile: Profile,
    /// It came with `--seed-demo`, and so locks no other agent out.
    pub demo: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredKey {
    pub key: ApiKey,
    pub sha256: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RiskWeights(pub BTreeMap<String, f64>);

/// Names the last reload. A process that finds another one here reads its files again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reload(pub String);

/// Names the last change to the indicators, which are too many to be read with the other rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeedVersion(pub String);

/// A kind of row in the `rules` table.
pub trait Stored: Serialize + DeserializeOwned {
    const KIND: &str;

    fn id(&self) -> &str;
}

/// `stored! { Type = "kind", |item| &item.id; }`
#[macro_export]
macro_rules! stored {
    ($($type:ty = $kind:literal, |$item:pat_param| $id:expr;)+) => {$(
        impl $crate::Stored for $type {
            const KIND: &str = $kind;

            fn id(&self) -> &str {
                let $item = self;
                $id
            }
        }
    )+};
}

stored! {
    StoredProfile = "profile", |stored| &stored.profile.agent_id;
    Workspace = "workspace", |workspace| &workspace.workspace_id;
    StoredKey = "api-key", |stored| &stored.key.id;
    Override = "override", |lift| &lift.id;
    RateLimit = "rate-limit", |_| "";
    Indicator = "indicator", |indicator| &indicator.id;
    FeedVersion = "feed-version", |_| "";
    RiskWeights = "risk-weights", |_| "";
    Reload = "reload", |_| "";
    Webhook = "webhook", |webhook| &webhook.id;
    Handover = "handover", |handover| &handover.to;
}

/// Changes that are stored together or not at all.
pub struct Change<'a>(pub(crate) Sql<'a>);

impl Ledger {
    pub fn generation(&self) -> Result<u64> {
        self.database.read(generation)
    }

    pub fn rules(&self) -> Result<StoredRules> {
        self.database.read_together(StoredRules::read)
    }

    /// For what [`StoredRules`] holds.
    pub fn change<T>(&self, change: impl FnOnce(&Change<'_>) -> Result<T>) -> Result<T> {
        self.note(|within| {
            within.0.run("UPDATE generation SET value = value + 1", values![])?;
            change(within)
        })
    }

    /// For what decides no verdict.
    pub fn note<T>(&self, change: impl FnOnce(&Change<'_>) -> Result<T>) -> Result<T> {
        self.database.write(|sql| change(&Change(sql)))
    }

    pub fn all<T: Stored>(&self) -> Result<Vec<T>> {
        self.database.read(|sql| Change(sql).all())
    }

    pub fn get<T: Stored>(&self, id: &str) -> Result<Option<T>> {
        self.database.read(|sql| Change(sql).get(id))
    }
}

impl Change<'_> {
    pub fn all<T: Stored>(&self) -> Result<Vec<T>> {
        self.0.all("SELECT document FROM rules WHERE kind = ?1 ORDER BY id", values![T::KIND], Row::json)
    }

    pub fn get<T: Stored>(&self, id: &str) -> Result<Option<T>> {
        self.0.first(
            "SELECT document FROM rules WHERE kind = ?1 AND id = ?2",
            values![T::KIND, id],
            Row::json,
        )
    }

    pub fn put<T: Stored>(&self, item: &T) -> Result<()> {
        let upsert =
            "INSERT INTO rules VALUES (?1, ?2, ?3) ON CONFLICT (kind, id) DO UPDATE SET document = ?3";
        self.0.run(upsert, values![T::KIND, item.id(), serde_json::to_string(item)?])
    }

    /// Keeps what is there under that id, and returns it.
    pub fn put_if_absent<T: Stored>(&self, item: T) -> Result<T> {
        self.get(item.id())?.map_or_else(|| self.put(&item).map(|()| item), Ok)
    }

    /// Returns what was there.
    pub fn remove<T: Stored>(&self, id: &str) -> Result<Option<T>> {
        self.0.first(
            "DELETE FROM rules WHERE kind = ?1 AND id = ?2 RETURNING document",
            values![T::KIND, id],
            Row::json,
        )
    }
}

impl StoredRules {
    pub(crate) fn read(sql: Sql<'_>) -> Result<Self> {
        let stored = Change(sql);
        Ok(Self {
            generation: generation(sql)?,
            profiles: stored.all()?,
            workspaces: stored.all()?,
            keys: stored.all()?,
            overrides: stored.all()?,
            rate_limit: stored.all()?.pop(),
            feed: stored.all()?.pop(),
            risk_weights: stored.all()?.pop(),
            reload: stored.all()?.pop(),
        })
    }
}

pub fn generation(sql: Sql<'_>) -> Result<u64> {
    sql.number("SELECT value FROM generation", values![])
}
