//! Plain data that the host's crates share. No I/O.

mod audit;
mod finding;
mod indicator;
mod json;
mod key;
mod location;
mod model;
mod number;
mod payload;
mod plugin;
mod profile;
mod rate_limit;
mod request;
mod review;
mod scan;
mod scene;
mod session;
mod text;
mod time;
mod webhook;
mod word;

pub use audit::{Advisory, AuditFilter, AuditRow, AuditStats, ReceiptId, ReviewStatus};
pub use finding::{Effect, Finding, Lift, Override, Rule};
pub use iaga_receipts::Verdict;
pub use indicator::{Indicator, IndicatorType, Severity};
pub use json::{JsonError, KeyPath, Problem, Step, parse_json};
pub use key::{ApiKey, Scope};
pub use location::Location;
pub use model::ModelOptions;
pub use payload::{Content, Payload};
pub use plugin::{Grant, Limits, LoadError, OnFailure, PluginOptions};
pub use profile::{Profile, Role, Thresholds, ToolPolicy, Workspace};
pub use rate_limit::RateLimit;
pub use request::{
    Action, ActionType, MAX_REQUEST_BYTES, Metadata, Notes, Phase, Protocol, ReportedUsage, Request,
};
pub use review::Review;
pub use scan::ScanRequest;
pub use scene::{Place, PlaceRole, Scene};
pub use session::{Session, SessionState};
pub use text::{check_identifier, printable, shortened};
pub use time::{Edge, is_in_force, parse_duration, parse_moment, rfc3339};
pub use webhook::{Delivery, EventKind, Webhook};
pub use word::{UnknownWord, case_blind_verdict, parse_verdict};
