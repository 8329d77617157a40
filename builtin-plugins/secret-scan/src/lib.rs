//! Finds credentials and personal data in text.
//!
//! One pass over the words of a text hands the promising ones to a detector. Stretches that are
//! escaped or encoded are then decoded and passed over in the same way. Time is linear in the
//! input, and every table is built at compile time.

mod assignments;
mod bytes;
mod calls;
mod commands;
mod encoded;
mod escapes;
mod formats;
mod glue;
mod json;
mod kind;
mod literals;
mod looks;
mod markup;
mod matches;
mod names;
mod pass;
mod personal;
mod private_keys;
mod samples;
mod shape;
mod tables;
mod urls;
mod values;
mod vendors;

pub use kind::{Category, Kind};
pub use matches::Match;

/// The secrets in plain text, in order and without overlap.
pub fn scan(text: &str) -> Vec<Match> {
    finish(text, pass::find(text.as_bytes(), pass::MAX_LAYERS))
}

/// The secrets in JSON text, where a key names its value.
///
/// A match lies inside the content of one string and splits no escape, or covers a whole number.
pub fn scan_json(json: &str) -> Vec<Match> {
    finish(json, json::find(json.as_bytes()))
}

/// Every kind that a match can have.
pub fn kinds() -> impl Iterator<Item = &'static Kind> {
    kind::GENERAL.into_iter().chain(vendors::BY_SHAPE).chain(vendors::BY_NAME)
}

fn finish(text: &str, mut found: Vec<Match>) -> Vec<Match> {
    personal::drop_unannounced_ssns(text.as_bytes(), &mut found);
    for secret in &mut found {
        secret.start = text.floor_char_boundary(secret.start);
        secret.end = text.ceil_char_boundary(secret.end);
    }
    let mut found = matches::unite(found);
    samples::drop_declared(text.as_bytes(), &mut found);
    found
}
