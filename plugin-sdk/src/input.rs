//! Reading an [`Input`].

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::{Action, Effect, Input, PlaceRole, Report, Result, Scene};

impl Input {
    /// The action's arguments.
    pub fn payload(&self) -> Result<Payload<'_>> {
        Ok(Payload(serde_json::from_str(&self.action.payload)?))
    }

    /// The report of a plugin named in `needs`.
    pub fn report(&self, plugin: &str) -> Option<&Report> {
        self.reports.iter().find(|needed| needed.plugin == plugin).map(|needed| &needed.report)
    }

    /// The effects that the plugins named in `needs` found.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.reports.iter().flat_map(|needed| &needed.report.effects)
    }
}

impl Action {
    /// Whether `extra` sets this flag, such as `typeIsGuessed`.
    pub fn has_note(&self, name: &str) -> bool {
        !self.extra.is_empty()
            && serde_json::from_str(&self.extra).is_ok_and(|notes| Payload(notes).get(name) == Some(true))
    }
}

/// An action's arguments. A value is parsed only when asked for, so a large one costs no memory.
#[derive(Debug)]
pub struct Payload<'a>(BTreeMap<String, &'a RawValue>);

impl Payload<'_> {
    /// The value under `key`, if there is one of that type.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.0.get(key)?.get()).ok()
    }

    /// The first string found under one of `keys`.
    pub fn text(&self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| self.get(key))
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

impl Scene {
    /// The paths that have this role.
    pub fn paths(&self, role: PlaceRole) -> impl Iterator<Item = &str> {
        self.places.iter().filter(move |place| place.role == role).map(|place| place.path.as_str())
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}
