//! Write an iaga plugin in Rust: implement [`Plugin`] and [`Inspector`], then call [`export!`].
//!
//! ```
//! use iaga_plugin_sdk::{EffectKind, Finding, Input, Inspector, NoSettings, Plugin, Report, Result};
//!
//! struct FrozenMigrations;
//!
//! impl Plugin for FrozenMigrations {
//!     type Settings = NoSettings;
//!
//!     fn new(_: NoSettings) -> Result<Self> {
//!         Ok(Self)
//!     }
//! }
//!
//! impl Inspector for FrozenMigrations {
//!     fn inspect(&self, input: &Input) -> Result<Report> {
//!         let written = input.effects().filter(|effect| effect.kind == EffectKind::Write);
//!         Ok(written
//!             .filter_map(|effect| effect.target.name())
//!             .filter(|path| path.contains("/migrations/"))
//!             .map(|path| Finding::block("frozen-migrations", "migrations are frozen").target(path))
//!             .collect())
//!     }
//! }
//!
//! iaga_plugin_sdk::export!(FrozenMigrations: Inspector);
//! ```
//!
//! Sign it with `--needs effects`, so that `input.effects()` has something to give.

#[doc(hidden)]
pub mod bindings;
mod details;
#[cfg(not(target_family = "wasm"))]
mod fake_disk;
pub mod files;
#[doc(hidden)]
pub mod glue;
pub mod hosts;
mod input;
mod kinds;
mod memo;
pub mod names;
pub mod paths;
mod report;
mod rule;
mod strings;
#[cfg(not(target_family = "wasm"))]
pub mod testing;
pub mod traits;

use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use bindings::base::iaga::plugin::inference;
pub use bindings::base::iaga::plugin::types::{
    Action, Agent, Baseline, Effect, Finding, Input, NeededReport, Place, Price, Report, Scene, Span, Target,
    Verdict,
};
pub use bindings::sink::exports::iaga::plugin::sink::{Endpoint, Event, HttpRequest};
pub use details::{Details, Search};
pub use input::Payload;
pub use kinds::{ActionKind, EffectKind, PlaceRole};
pub use memo::Memo;
pub use rule::Rule;
pub use strings::{JsonString, json_strings};

/// Any error will do: the host shows its text.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// What every plugin implements.
pub trait Plugin: Sized + 'static {
    /// The operator's `settings` for this plugin.
    type Settings: DeserializeOwned;

    /// An error refuses the settings, and the plugin does not load.
    fn new(settings: Self::Settings) -> Result<Self>;
}

/// Describes or judges actions.
pub trait Inspector: Plugin {
    /// An error, like a panic, blocks the action.
    fn inspect(&self, input: &Input) -> Result<Report>;
}

/// Offers functions to the operator.
pub trait Tool: Plugin {
    /// Takes and returns JSON. `None` means that there is no function of that name.
    fn call(&self, name: &str, arguments: &str) -> Result<Option<String>>;
}

/// Turns events into HTTP requests.
pub trait Sink: Plugin {
    /// `None` means that the endpoint does not want this event.
    fn render(&self, event: &Event, endpoint: &Endpoint) -> Result<Option<HttpRequest>>;
}

/// The settings of a plugin that has none.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoSettings {}
