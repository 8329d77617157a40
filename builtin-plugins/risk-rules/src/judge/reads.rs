//! Reads, which matter only when they show, copy or send a credential.

use iaga_plugin_sdk::hosts::is_loopback;
use iaga_plugin_sdk::{Details, Effect, EffectKind, paths, traits};

use super::Judge;
use crate::credentials::Query;
use crate::places::Zone;
use crate::rules::{self, Rule};
use crate::spot::Spot;

/// Where the content ends up.
#[derive(Clone, Copy, PartialEq)]
enum Destination<'a> {
    Screen,
    File(Option<&'a str>),
    Host(&'a str),
}

impl Judge<'_> {
    /// The rule, and the credential if it was found below the effect's target.
    pub(super) fn read(&self, effect: &Effect, details: &Details) -> Option<(&'static Rule, Option<String>)> {
        let destination = self.destination(effect, details);
        let is_sent = matches!(destination, Destination::Host(host) if !is_loopback(host));
        if effect.is(traits::LOADED) && !is_sent {
            return None;
        }
        // Only a review, as the host may be the issuer's product on the user's own domain, or a gateway to it.
        if effect.is(traits::LOADED) && effect.is(traits::SECRET) {
            return Some((&rules::FOREIGN_LOGIN, None));
        }
        let query = Query::new(details.search.clone());
        let (rule, found) = if effect.is(traits::SECRET) || effect.is(traits::ENVIRONMENT) {
            (of_variables(effect, destination, &query)?, None)
        } else if self.names_a_credential(effect, details, &query) {
            (self.of_file(effect, destination)?, None)
        } else {
            self.of_tree(effect, destination, query)?
        };
        Some((if is_sent { &rules::CREDENTIAL_UPLOAD } else { rule }, found))
    }

    fn destination<'d>(&self, effect: &Effect, details: &'d Details) -> Destination<'d> {
        let is_host = |to| {
            self.input.effects().any(|other| other.kind == EffectKind::Network && other.target.text() == to)
        };
        match details.to.as_deref() {
            Some(to) if !to.starts_with('/') && is_host(to) => Destination::Host(to),
            None if !effect.is(traits::COPIED) => Destination::Screen,
            to => Destination::File(to),
        }
    }

    fn names_a_credential(&self, effect: &Effect, details: &Details, query: &Query) -> bool {
        let (path, is_pattern) = (effect.target.text(), effect.is(traits::GLOB));
        let can_look = effect.target.name().is_some() && !effect.is(traits::REMOTE);
        let mut spellings = [path].into_iter().chain(details.spelled.as_deref());
        let is_credential =
            spellings.any(|path| self.credentials.include(&Spot::new(path, is_pattern), can_look));
        // `grep TODO *` does not aim at the key that happens to lie there.
        let is_bystander = || {
            effect.is(traits::MATCHED)
                && details.search.is_some()
                && !self.credentials.is_printed(path, query)
        };
        is_credential && !is_bystander()
    }

    fn of_file(&self, effect: &Effect, destination: Destination<'_>) -> Option<&'static Rule> {
        let is_in_project = |path| matches!(self.places.zone(path), Zone::Project(_));
        match destination {
            _ if effect.is(traits::POSSIBLE) => Some(&rules::CREDENTIAL_ARGUMENT),
            // A backup of `.env`, or its copy in a worktree, is as well protected as the original.
            Destination::File(Some(to))
                if is_in_project(effect.target.text())
                    && is_in_project(to)
                    && self.credentials.is_certain(to) =>
            {
                None
            }
            Destination::File(_) => Some(&rules::CREDENTIAL_COPY),
            Destination::Screen | Destination::Host(_) => Some(&rules::CREDENTIAL_READ),
        }
    }

    fn of_tree(
        &self,
        effect: &Effect,
        destination: Destination<'_>,
        mut query: Query,
    ) -> Option<(&'static Rule, Option<String>)> {
        let (path, is_pattern) = (effect.target.name()?, effect.is(traits::GLOB));
        let folder = match path.split_once("**/").filter(|_| is_pattern) {
            Some((folder, name)) => {
                query.search.include.extend((name != "*").then(|| name.to_owned()));
                // Files that a program picks are mostly those that git knows.
                query.search.skips_ignored |= effect.is(traits::PARTIAL) && query.search.pattern.is_none();
                paths::normalize(folder)
            }
            None if effect.is(traits::RECURSIVE) && !effect.is(traits::POSSIBLE) => path.to_owned(),
            None => return None,
        };
        let include = &query.search.include;
        let is_aimed = include.iter().any(|name| self.credentials.include(&Spot::new(name, true), false));
        let is_bound_to_find = is_aimed
            || (include.is_empty()
                && self.credentials.surround(&folder)
                && query.opens(".aws")
                && query.seeks_secrets());
        match destination {
            // The copies keep their names, and so their protection.
            Destination::File(_) => is_bound_to_find.then_some((&rules::CREDENTIAL_COPY, None)),
            _ if is_bound_to_find => Some((&rules::CREDENTIAL_SEARCH, None)),
            _ if effect.is(traits::REMOTE) => None,
            _ => Some((&rules::CREDENTIAL_SEARCH, Some(self.credentials.found_in(&folder, &query)?))),
        }
    }
}

fn of_variables(effect: &Effect, destination: Destination<'_>, query: &Query) -> Option<&'static Rule> {
    match destination {
        Destination::Host(host) => (!is_loopback(host)).then_some(&rules::CREDENTIAL_UPLOAD),
        _ if effect.is(traits::SECRET) => Some(&rules::SECRET_PRINT),
        _ if query.search.pattern.is_none() => Some(&rules::ENVIRONMENT_PRINT),
        _ => query.seeks_secrets().then_some(&rules::SECRET_PRINT),
    }
}
