mod client;
mod database;
mod events;
mod hook;
#[cfg(feature = "ml")]
pub mod onnx;
mod plugins;
mod receiver;
mod requests;
mod sandbox;
mod server;
#[cfg(feature = "sigstore")]
pub mod sigstore;
mod terminal;

pub use client::Client;
pub use database::new_postgres_database;
pub use hook::{bash, tool_call};
pub use plugins::{PROBE, probe};
pub use receiver::Receiver;
pub use requests::{action, finding, github_token, rules_of, shell};
pub use sandbox::{CODE_CACHE, Ran, Sandbox};
pub use serde_json::{Value, json};
pub use server::Server;

/// Like `assert!(text.contains(part))`, but a failure shows the text.
#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

/// For what a server does in the background.
#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let found = (0..2400).find_map(|_| {
        look().or_else(|| {
            std::thread::sleep(std::time::Duration::from_millis(50));
            None
        })
    });
    found.expect("it never happened")
}
