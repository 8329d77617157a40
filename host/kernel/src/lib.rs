//! Loads, limits, orders and merges plugins. It knows no rule, no HTTP and no SQL.

mod bindings;
mod cache;
mod component;
mod disk;
mod engine;
mod failure;
mod host;
mod input;
mod instance;
mod merge;
mod module;
mod order;
mod pass;
mod plugin;
mod report;
mod snapshot;
mod tape;
mod wasi;

pub use bindings::sink::{Endpoint, Event, HttpRequest};
pub use engine::{Kernel, KernelError, Lifetime, Progress};
pub use host::Inference;
pub use input::Inspection;
pub use instance::Spent;
pub use merge::{Call, Outcome, Price, Span, strictest};
pub use plugin::{Candidate, Plugin, Totals};
pub use snapshot::{Described, Snapshot};
pub use tape::{Answers, Imports};
