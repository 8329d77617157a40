//! The config file and the environment, parsed once. `docs/configuration.md` describes both.

mod environment;
mod file;
mod syntax;
mod text;

pub use environment::{Environment, EnvironmentError, LogSettings, ServerSettings, is_on, number, variable};
pub use file::{Config, ConfigFile, resolve};
pub use text::{ConfigError, parse_toml, read_as, read_as_json, read_text, read_toml};
