//! A price table, in the form of a pricing file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_with::{As, DefaultOnNull, MapPreventDuplicates, Same};

use crate::money::Micros;
use crate::tariff::{Tariff, Tokens};
use crate::{litellm, names};

/// The day on which `prices.json` held the vendors' list prices.
pub const BUILT_IN_DATE: &str = "2026-12-19";

/// It may be blank. Of a key that came twice, one price would be lost.
type Section<V> = DefaultOnNull<MapPreventDuplicates<Same, V>>;

/// Every name in it is in lower case.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[serde(expecting = "an object with `providers` or `defaultRate`")]
pub struct Table {
    #[serde(deserialize_with = "As::<Section<Section<Same>>>::deserialize")]
    pub providers: BTreeMap<String, BTreeMap<String, Tariff>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default_rate: Option<Tariff>,
    /// A model has its price whichever provider the caller names.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub match_any_provider: bool,
    #[serde(
        deserialize_with = "As::<Section<Same>>::deserialize",
        skip_serializing_if = "BTreeMap::is_empty"
    )]
    pub aliases: BTreeMap<String, String>,
    /// By the start of a name, such as that of a region.
    #[serde(
        deserialize_with = "As::<Section<Same>>::deserialize",
        skip_serializing_if = "BTreeMap::is_empty"
    )]
    pub surcharge_percent: BTreeMap<String, u16>,
}

impl Table {
    pub fn built_in() -> Self {
        from_json(include_str!("prices.json")).expect("the tests read this table")
    }

    /// Reads a file in this form or in LiteLLM's.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}');
        if litellm::wrote(text) { litellm::parse(text) } else { from_json(text).and_then(Self::checked) }
    }

    /// `None` for a model that has no price.
    pub fn cost(&self, provider: &str, model: &str, tokens: Tokens, time_ms: u64) -> Option<Micros> {
        let (provider, model) = (normal(provider), normal(model));
        let listed = names::spellings(&model).into_iter().find_map(|name| {
            self.tariff(&provider, &name).or_else(|| self.tariff(&provider, &format!("{provider}/{name}")))
        });
        let tariff = listed.or(self.default_rate.as_ref())?;
        Some(tariff.cost(tokens, time_ms, 100 + self.surcharge(&format!("{provider}/{model}"))))
    }

    fn tariff(&self, provider: &str, name: &str) -> Option<&Tariff> {
        let named = |name: &str| {
            let own = self.providers.get(provider).and_then(|models| models.get(name));
            own.or_else(|| self.match_any_provider.then(|| self.of_any_provider(name)).flatten())
        };
        named(name).or_else(|| named(self.aliases.get(name)?))
    }

    fn of_any_provider(&self, name: &str) -> Option<&Tariff> {
        self.providers.values().find_map(|models| models.get(name))
    }

    fn surcharge(&self, path: &str) -> u32 {
        let applies = |start: &str| names::path_tails(path).any(|tail| tail.starts_with(start));
        let percents = self.surcharge_percent.iter().filter(|(start, _)| applies(start));
        percents.map(|(_, &percent)| percent.into()).max().unwrap_or(0)
    }

    /// Puts the names in lower case, and refuses an alias of nothing.
    fn checked(self) -> Result<Self, String> {
        let mut table = Self {
            default_rate: self.default_rate,
            match_any_provider: self.match_any_provider,
            ..Self::default()
        };
        for (provider, models) in self.providers {
            let listed = table.providers.entry(normal(&provider)).or_default();
            for (model, tariff) in models {
                if listed.insert(normal(&model), tariff).is_some() {
                    return Err(format!("providers.{provider}.{model}: listed twice, as case is ignored"));
                }
            }
        }
        for (alias, model) in self.aliases {
            if table.of_any_provider(&normal(&model)).is_none() {
                return Err(format!("aliases.{alias}: no provider lists the model {model:?}"));
            }
            table.aliases.insert(normal(&alias), normal(&model));
        }
        for (start, percent) in self.surcharge_percent {
            table.surcharge_percent.insert(normal(&start), percent);
        }
        Ok(table)
    }
}

pub fn normal(name: &str) -> String {
    name.trim().to_lowercase()
}

/// An error starts with the path of keys to the wrong value.
pub fn from_json<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    let mut json = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut json).map_err(|error| {
        // One line is what YAML has been turned into, so a place in it would mislead.
        let place = format!(" at line 1 column {}", error.inner().column());
        let is_converted = error.inner().is_data() && !text.contains('\n');
        error.to_string().trim_end_matches(if is_converted { &place } else { "" }).to_owned()
    })?;
    json.end().map_err(|error| error.to_string())?;
    Ok(value)
}
