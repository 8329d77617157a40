//! The active indicators, ready to be matched.

use std::collections::{BTreeMap, BTreeSet};

use iaga_plugin_sdk::Result;

use crate::anchors::{self, Anchors};
use crate::indicator::Indicator;
use crate::pattern::{self, Pattern};

const MAX_INDICATORS: usize = 50_000;
/// Each of these runs on every text.
const MAX_WITHOUT_LITERAL: usize = 32;
/// A regular expression is sure to be tried this far on both sides of its literal.
const REACH_BYTES: usize = 8 << 10;

pub struct Feed {
    entries: Vec<(Indicator, Pattern)>,
    anchors: Anchors,
    literals: Vec<Literal>,
    without_literal: Vec<usize>,
}

struct Literal {
    entry: usize,
    /// Its place among that entry's literals.
    nth: usize,
    anchor_end: usize,
}

/// The limits that hold for a feed as a whole.
#[derive(Default)]
pub struct Budget {
    indicators: usize,
    without_literal: usize,
}

impl Budget {
    pub fn admit(&mut self, pattern: &Pattern) -> std::result::Result<(), String> {
        self.indicators += 1;
        self.without_literal += usize::from(pattern.literals().is_empty());
        if self.indicators > MAX_INDICATORS {
            Err(format!("a feed holds at most {MAX_INDICATORS} active indicators"))
        } else if pattern.literals().is_empty() && self.without_literal > MAX_WITHOUT_LITERAL {
            Err(format!(
                "at most {MAX_WITHOUT_LITERAL} regular expressions may lack three fixed characters in a row"
            ))
        } else {
            Ok(())
        }
    }
}

/// Each with its position among all indicators.
pub fn active_patterns(indicators: &[Indicator]) -> Result<Vec<(usize, Pattern)>> {
    let mut budget = Budget::default();
    let admitted = |(position, indicator)| {
        let pattern = Pattern::of(indicator).and_then(|pattern| budget.admit(&pattern).map(|()| pattern));
        Ok((position, pattern.map_err(|problem| located(indicator, &problem))?))
    };
    indicators.iter().enumerate().filter(|(_, indicator)| indicator.active).map(admitted).collect()
}

impl Feed {
    pub fn new(indicators: Vec<Indicator>) -> Result<Self> {
        let patterns = active_patterns(&indicators)?.into_iter().map(|(_, pattern)| pattern);
        let entries: Vec<_> = indicators.into_iter().filter(|one| one.active).zip(patterns).collect();
        let (mut texts, mut owners, mut without_literal) = (Vec::new(), Vec::new(), Vec::new());
        for (entry, (_, pattern)) in entries.iter().enumerate() {
            without_literal.extend(pattern.literals().is_empty().then_some(entry));
            texts.extend(pattern.literals().iter().map(String::as_bytes));
            owners.extend((0..pattern.literals().len()).map(|nth| (entry, nth)));
        }
        let chosen = anchors::choose(&texts);
        let literal = |((entry, nth), &(_, anchor_end))| Literal { entry, nth, anchor_end };
        Ok(Self {
            anchors: Anchors::new(chosen.iter().map(|(anchor, _)| *anchor).zip(0..)),
            literals: owners.into_iter().zip(&chosen).map(literal).collect(),
            entries,
            without_literal,
        })
    }

    /// The indicators that match any of `texts`, in the feed's order.
    pub fn matches(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<&Indicator>> {
        let mut found = BTreeSet::new();
        for text in texts {
            self.search(&pattern::lower_case(text.as_ref()), &mut found)?;
        }
        Ok(found.into_iter().map(|entry| &self.entries[entry].0).collect())
    }

    fn search(&self, text: &str, found: &mut BTreeSet<usize>) -> Result<()> {
        let mut searched_to = BTreeMap::new();
        self.anchors.find(text, |literal, at| -> Result<()> {
            let Literal { entry, nth, anchor_end } = self.literals[literal];
            let pattern = &self.entries[entry].1;
            let literal = pattern.literals()[nth].as_bytes();
            let start =
                at.checked_sub(anchor_end).filter(|start| text.as_bytes()[*start..].starts_with(literal));
            let Some(start) = start.filter(|_| !found.contains(&entry)) else { return Ok(()) };
            let end = start + literal.len();
            let is_match = match pattern {
                Pattern::Substring(_) => true,
                Pattern::Host(_) => pattern::is_host(text.as_bytes(), start..end),
                Pattern::Regex(_) if searched_to.get(&entry) >= Some(&text.len().min(end + REACH_BYTES)) => {
                    false
                }
                Pattern::Regex(_) => {
                    let to = text.ceil_char_boundary(end + 8 * REACH_BYTES);
                    searched_to.insert(entry, to);
                    self.regex_matches(
                        entry,
                        &text[..to],
                        text.floor_char_boundary(start.saturating_sub(REACH_BYTES)),
                    )?
                }
            };
            found.extend(is_match.then_some(entry));
            Ok(())
        })?;
        for &entry in &self.without_literal {
            if !found.contains(&entry) && self.regex_matches(entry, text, 0)? {
                found.insert(entry);
            }
        }
        Ok(())
    }

    fn regex_matches(&self, entry: usize, text: &str, from: usize) -> Result<bool> {
        let (indicator, Pattern::Regex(expression)) = &self.entries[entry] else { return Ok(false) };
        Ok(expression.regex().map_err(|problem| located(indicator, &problem))?.is_match_at(text, from))
    }
}

fn located(indicator: &Indicator, problem: &str) -> String {
    format!("indicator {:?}: {problem}", indicator.id)
}
