//! Environment variables, and the places in the data folder.

use std::collections::BTreeMap;
use std::env;
use std::fs::DirBuilder;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use iaga_types::{Location, ModelOptions, parse_duration};

#[derive(Debug, thiserror::Error)]
pub enum EnvironmentError {
    #[error("there is no home folder: set HOME or IAGA_SENTINEL_HOME")]
    NoHome,
    #[error("{name}: {problem}")]
    Invalid { name: &'static str, problem: &'static str },
    #[error("cannot create the data folder {}: {cause}", path.display())]
    DataFolder { path: PathBuf, cause: io::Error },
}

/// Where the guard keeps its files.
#[derive(Clone, Debug)]
pub struct Environment {
    pub data_folder: PathBuf,
    pub cache_folder: PathBuf,
    pub signer_key: PathBuf,
    /// Where `serve` and `inspect` look for plugins, besides the data folder.
    pub plugin_folder: PathBuf,
    pub pricing_file: Option<PathBuf>,
    pub session_budget_usd: Option<f64>,
    pub models: BTreeMap<String, ModelOptions>,
    pub threat_feed: Option<PathBuf>,
    /// Keep each verdict's raw inputs, so that it can be derived again.
    pub capture: bool,
    /// How long an approval can be used.
    pub approval_ttl: Duration,
    database_url: Option<String>,
}

impl Environment {
    /// With no variable set.
    pub fn in_folder(data_folder: PathBuf) -> Self {
        Self {
            cache_folder: data_folder.join("cache"),
            signer_key: data_folder.join("keys/receipt_signer.ed25519"),
            plugin_folder: "plugins".into(),
            pricing_file: None,
            session_budget_usd: None,
            models: BTreeMap::new(),
            threat_feed: None,
            capture: false,
            approval_ttl: Duration::from_mins(15),
            database_url: None,
            data_folder,
        }
    }

    /// `database_url` wins over `DATABASE_URL`.
    pub fn read(database_url: Option<String>) -> Result<Self, EnvironmentError> {
        let data_folder = path("IAGA_SENTINEL_HOME")
            .or_else(|| Some(env::home_dir()?.join(".iaga-sentinel")))
            .ok_or(EnvironmentError::NoHome)?;
        let default = Self::in_folder(data_folder);
        Ok(Self {
            data_folder: default.data_folder,
            cache_folder: path("IAGA_SENTINEL_CACHE_DIR").unwrap_or(default.cache_folder),
            signer_key: path("IAGA_SENTINEL_SIGNER_KEY_PATH").unwrap_or(default.signer_key),
            plugin_folder: path("IAGA_SENTINEL_PLUGIN_DIR").unwrap_or(default.plugin_folder),
            pricing_file: path("IAGA_SENTINEL_PRICING_FILE"),
            session_budget_usd: session_budget()?,
            models: models()?,
            threat_feed: path("IAGA_SENTINEL_THREAT_FEED"),
            capture: is_on("IAGA_SENTINEL_RECEIPT_CAPTURE"),
            approval_ttl: duration("IAGA_SENTINEL_APPROVAL_TTL", default.approval_ttl)?,
            database_url: database_url.or_else(|| variable("DATABASE_URL")),
        })
    }

    pub fn ledger(&self) -> Result<Location, EnvironmentError> {
        let Some(url) = &self.database_url else {
            return Ok(Location::Sqlite(self.data_folder.join("ledger.db")));
        };
        // The URL is not quoted, since it may hold a password.
        url.parse().map_err(|problem| EnvironmentError::Invalid { name: "DATABASE_URL or --db", problem })
    }

    pub fn config_file(&self) -> PathBuf {
        self.data_folder.join("config.yaml")
    }

    pub fn installed_plugins(&self) -> PathBuf {
        self.data_folder.join("plugins")
    }

    pub fn trusted_keys(&self) -> PathBuf {
        self.data_folder.join("trusted-keys")
    }

    /// Only its owner may enter it.
    pub fn create_data_folder(&self) -> Result<(), EnvironmentError> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let failed = |cause| EnvironmentError::DataFolder { path: self.data_folder.clone(), cause };
        builder.recursive(true).create(&self.data_folder).map_err(failed)
    }

    /// Makes the data folder if `file` belongs in it, so that a set-up that keeps everything
    /// elsewhere needs no writable home.
    pub fn prepare_for(&self, file: &Path) -> Result<(), EnvironmentError> {
        if file.starts_with(&self.data_folder) { self.create_data_folder() } else { Ok(()) }
    }
}

#[derive(Clone, Debug)]
pub struct ServerSettings {
    pub host: String,
    pub port: u16,
    pub open_mode: bool,
    pub bootstrap_key: Option<String>,
    pub cors_origins: Vec<String>,
    /// A label in `/health`.
    pub mode: String,
    pub allow_private_webhooks: bool,
    pub checkpoint_interval: Duration,
}

impl ServerSettings {
    /// `port` wins over `PORT`.
    pub fn read(port: Option<u16>) -> Result<Self, EnvironmentError> {
        let invalid = |name, problem| EnvironmentError::Invalid { name, problem };
        let port = match (port, variable("PORT")) {
            (Some(port), _) => port,
            (None, Some(text)) => {
                text.parse().map_err(|_| invalid("PORT", "must be a number up to 65535"))?
            }
            (None, None) => 4010,
        };
        let bootstrap_key = variable("IAGA_SENTINEL_BOOTSTRAP_API_KEY");
        if bootstrap_key
            .as_ref()
            .is_some_and(|key| key.len() < 16 || !key.bytes().all(|b| b.is_ascii_graphic()))
        {
            return Err(invalid(
                "IAGA_SENTINEL_BOOTSTRAP_API_KEY",
                "needs 16 or more printable ASCII characters",
            ));
        }
        let open_mode = variable("IAGA_SENTINEL_OPEN_MODE").as_deref() == Some("true");
        let default_host = if open_mode { "127.0.0.1" } else { "0.0.0.0" };
        let origins = variable("IAGA_SENTINEL_CORS_ORIGINS").unwrap_or_default();
        let origins = origins.split(',').map(|origin| origin.trim().trim_end_matches('/').to_lowercase());
        Ok(Self {
            host: variable("IAGA_SENTINEL_HOST").unwrap_or_else(|| default_host.to_owned()),
            port,
            open_mode,
            bootstrap_key,
            cors_origins: origins.filter(|origin| !origin.is_empty()).collect(),
            mode: variable("IAGA_SENTINEL_DEFAULT_MODE").unwrap_or_else(|| "sidecar".to_owned()),
            allow_private_webhooks: is_on("IAGA_SENTINEL_WEBHOOK_ALLOW_PRIVATE"),
            checkpoint_interval: duration("IAGA_SENTINEL_CHECKPOINT_INTERVAL", Duration::from_mins(5))?,
        })
    }
}

#[derive(Clone, Debug)]
pub struct LogSettings {
    pub filter: String,
    pub json: bool,
}

impl LogSettings {
    pub fn read() -> Self {
        let filter = variable("RUST_LOG").or_else(|| variable("IAGA_SENTINEL_LOG_LEVEL"));
        let json = match variable("IAGA_SENTINEL_LOG_FORMAT") {
            Some(format) => format.eq_ignore_ascii_case("json"),
            None => variable("NODE_ENV").as_deref() == Some("production"),
        };
        Self { filter: filter.unwrap_or_else(|| "info".to_owned()), json }
    }
}

/// A variable that is set and not blank.
pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn path(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn session_budget() -> Result<Option<f64>, EnvironmentError> {
    const NAME: &str = "IAGA_SENTINEL_SESSION_BUDGET_USD";
    let invalid =
        EnvironmentError::Invalid { name: NAME, problem: "must be a positive number, such as 5.00" };
    let parse =
        |text: String| text.parse().ok().filter(|usd: &f64| usd.is_finite() && *usd > 0.0).ok_or(invalid);
    variable(NAME).map(parse).transpose()
}

fn models() -> Result<BTreeMap<String, ModelOptions>, EnvironmentError> {
    const NAME: &str = "IAGA_SENTINEL_REASONING_MODELS";
    let invalid = |problem| EnvironmentError::Invalid { name: NAME, problem };
    let mut models = BTreeMap::new();
    for entry in variable(NAME).unwrap_or_default().split(',').filter(|entry| !entry.trim().is_empty()) {
        let (name, path) =
            entry.split_once(':').ok_or(invalid("write NAME:PATH, with commas between models"))?;
        let options = ModelOptions { path: path.trim().into(), ..ModelOptions::default() };
        if models.insert(name.trim().to_owned(), options).is_some() {
            return Err(invalid("two models have the same name"));
        }
    }
    Ok(models)
}

/// `1`, `true` or `yes`.
pub fn is_on(name: &str) -> bool {
    variable(name).is_some_and(|value| ["1", "true", "yes"].contains(&value.to_lowercase().as_str()))
}

pub fn number(name: &'static str, default: u64) -> Result<u64, EnvironmentError> {
    let invalid = |_| EnvironmentError::Invalid { name, problem: "must be a whole number, 0 or more" };
    variable(name).map_or(Ok(default), |text| text.parse().map_err(invalid))
}

fn duration(name: &'static str, default: Duration) -> Result<Duration, EnvironmentError> {
    let Some(text) = variable(name) else { return Ok(default) };
    let parsed = parse_duration(&text).ok().filter(|time| time.as_hours() <= 365 * 24);
    parsed.map(|time| time.unsigned_abs()).ok_or(EnvironmentError::Invalid {
        name,
        problem: "must be a time such as 90s, 15m or 2h, up to 365d",
    })
}
