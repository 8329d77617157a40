//! Tells which indicators could match a text, at a fraction of the cost of loading them.

use std::collections::BTreeSet;
use std::convert::Infallible;

use iaga_plugin_sdk::Result;
use serde::{Deserialize, Serialize};

use crate::anchors::{self, Anchors, Stored};
use crate::feed;
use crate::indicator::Indicator;
use crate::pattern;

/// It knows an indicator by its position in the feed.
#[derive(Serialize, Deserialize)]
pub struct Sieve<A = Anchors> {
    anchors: A,
    without_literal: Vec<usize>,
}

pub fn of(indicators: &[Indicator]) -> Result<Sieve<Stored>> {
    let patterns = feed::active_patterns(indicators)?;
    let (mut literals, mut owners, mut without_literal) = (Vec::new(), Vec::new(), Vec::new());
    for (position, pattern) in &patterns {
        without_literal.extend(pattern.literals().is_empty().then_some(position));
        literals.extend(pattern.literals().iter().map(String::as_bytes));
        owners.resize(literals.len(), *position);
    }
    let anchors = anchors::choose(&literals).into_iter().map(|(anchor, _)| anchor).zip(owners);
    Ok(Sieve { anchors: Anchors::new(anchors).stored(), without_literal })
}

impl Sieve {
    /// No other indicator matches any of `texts`.
    pub fn suspects(&self, texts: impl Iterator<Item = String>) -> BTreeSet<usize> {
        let mut suspects = BTreeSet::new();
        suspects.extend(&self.without_literal);
        for text in texts {
            let Ok(()) = self.anchors.find::<Infallible>(&pattern::lower_case(&text), |position, _| {
                suspects.insert(position);
                Ok(())
            });
        }
        suspects
    }
}
