#![allow(clippy::unwrap_used, reason = "a failed test should panic")]

mod accuracy;
mod properties;
mod samples;
mod template;
