//! Where a ledger is kept.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

#[derive(Clone, PartialEq, Eq)]
pub enum Location {
    Sqlite(PathBuf),
    /// A URL, which may hold a password.
    Postgres(String),
}

impl Location {
    pub fn file(&self) -> Option<&PathBuf> {
        match self {
            Self::Sqlite(path) => Some(path),
            Self::Postgres(_) => None,
        }
    }

    pub fn holds_password(&self) -> bool {
        let Self::Postgres(url) = self else { return false };
        // The first colon is the scheme's.
        url.contains("password=")
            || url.rsplit_once('@').is_some_and(|(user, _)| user.matches(':').count() > 1)
    }
}

impl FromStr for Location {
    type Err = &'static str;

    fn from_str(url: &str) -> Result<Self, Self::Err> {
        let rest = match url.split_once(':') {
            Some(("postgres" | "postgresql", _)) => return Ok(Self::Postgres(url.to_owned())),
            Some(("sqlite", rest)) => rest.strip_prefix("//").unwrap_or(rest),
            Some(_) => return Err("write sqlite:PATH or postgres://USER@HOST/DATABASE"),
            None => url,
        };
        let (path, options) = rest.split_once('?').unwrap_or((rest, ""));
        if path.is_empty() || path == ":memory:" || options.contains("mode=memory") {
            return Err("receipts must be durable, so the database needs a file: write sqlite:PATH");
        }
        Ok(Self::Sqlite(path.into()))
    }
}

/// Without credentials or options.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => write!(f, "{}", path.display()),
            Self::Postgres(url) => {
                let place = url.rsplit('@').next().and_then(|rest| rest.split(['?', '&']).next());
                write!(f, "{} on PostgreSQL", place.unwrap_or_default())
            }
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_names_a_file_or_a_server_and_shows_no_password() {
        for (url, shown) in [
            ("sqlite:a.db?mode=rwc", "a.db"),
            ("sqlite:///x/a.db", "/x/a.db"),
            ("x/a.db", "x/a.db"),
            ("postgres://user:word@db/iaga?password=word", "db/iaga on PostgreSQL"),
        ] {
            assert_eq!(url.parse::<Location>().unwrap().to_string(), shown);
        }
        let urls = ["postgres://u:w@db/a", "postgres://db/a?password=w", "postgres://u@db:5432/a", "a.db"];
        assert_eq!(
            urls.map(|url| url.parse::<Location>().unwrap().holds_password()),
            [true, true, false, false]
        );
        for url in ["sqlite::memory:", "sqlite:", "sqlite:a?mode=memory", "mysql://host/db"] {
            assert!(url.parse::<Location>().is_err(), "{url}");
        }
    }
}
