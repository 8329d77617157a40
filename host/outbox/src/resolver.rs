//! Checks the very addresses that are dialled, so that a name cannot change in between.

use std::collections::HashMap;
use std::io;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;

use crate::address;

pub const INTERNAL: &str =
    "it is an internal address: set IAGA_SENTINEL_WEBHOOK_ALLOW_PRIVATE=1 to allow those";
/// ureq resolves for each request, on a new thread, even when it has a connection.
const KEPT_FOR: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub struct Guarded {
    allows_private: bool,
    checked: Mutex<HashMap<Uri, (Instant, ResolvedSocketAddrs)>>,
}

impl Guarded {
    pub fn new(allows_private: bool) -> Self {
        Self { allows_private, checked: Mutex::default() }
    }
}

impl Resolver for Guarded {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        if let Some((_, found)) = self.checked.lock().get(uri).filter(|(since, _)| since.elapsed() < KEPT_FOR)
        {
            return Ok(found.clone());
        }
        let found = DefaultResolver::default().resolve(uri, config, timeout)?;
        if !self.allows_private && !found.iter().all(|one| address::is_public(one.ip())) {
            return Err(io::Error::other(INTERNAL).into());
        }
        let mut checked = self.checked.lock();
        checked.retain(|_, (since, _)| since.elapsed() < KEPT_FOR);
        checked.insert(uri.clone(), (Instant::now(), found.clone()));
        Ok(found)
    }
}
