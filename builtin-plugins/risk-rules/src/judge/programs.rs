//! Code that runs, hosts that are reached, and statements sent to a database.

use iaga_plugin_sdk::hosts::is_loopback;
use iaga_plugin_sdk::{Details, Effect, traits};

use super::Judge;
use crate::rules::{self, Rule};

/// The gravest first.
static BY_TRAIT: [(&str, &Rule); 9] = [
    (traits::LOOSENS, &rules::GUARD_LOOSEN),
    (traits::DOWNLOADED, &rules::DOWNLOAD_EXECUTE),
    (traits::DECODED, &rules::DECODED_CODE),
    (traits::CLOUD, &rules::CLOUD_DESTROY),
    (traits::SYSTEM, &rules::SYSTEM_CHANGE),
    (traits::CONTAINER, &rules::CONTAINER_DESTROY),
    (traits::PUBLISHES, &rules::PUBLISH),
    (traits::GENERATED, &rules::GENERATED_CODE),
    (traits::UNREADABLE, &rules::UNREADABLE_COMMAND),
];
const METADATA_HOSTS: [&str; 5] =
    ["169.254.169.254", "169.254.170.2", "100.100.100.200", "[fd00:ec2::254]", "metadata.google.internal"];

pub fn execution(effect: &Effect) -> Option<&'static Rule> {
    BY_TRAIT.iter().find(|(word, _)| effect.is(word)).map(|&(_, rule)| rule)
}

pub fn connection(effect: &Effect) -> Option<&'static Rule> {
    match effect.target.name() {
        Some(host) if METADATA_HOSTS.contains(&host.trim_end_matches('.')) => Some(&rules::METADATA_SERVICE),
        Some(host) if is_loopback(host) => None,
        _ => effect.is(traits::UPLOAD).then_some(&rules::FILE_UPLOAD),
    }
}

impl Judge<'_> {
    pub(super) fn statement(&self, effect: &Effect, details: &Details) -> Option<&'static Rule> {
        let destroys = effect.is(traits::DESTROYS) && !self.is_scratch(effect, details.within.as_deref());
        destroys.then_some(&rules::DATABASE_DESTROY)
    }
}
