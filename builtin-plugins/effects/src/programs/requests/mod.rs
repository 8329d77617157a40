//! HTTP requests, whose method and headers matter beside their address and body.

mod guard_api;
mod logins;

use iaga_plugin_sdk::hosts::is_loopback;
use iaga_plugin_sdk::{EffectKind, traits};

use crate::analysis::Analysis;
use crate::flow::host_of;
use crate::found::Draft;
use crate::unknown::is_known;

#[derive(Default)]
pub struct Request {
    /// Its method is one that changes something, such as `POST`.
    pub changes: bool,
    /// Cookies and logins too.
    pub headers: String,
    pub body: String,
}

impl Analysis<'_> {
    /// Returns the answer.
    pub fn request(&mut self, address: &str, request: &Request) -> String {
        if !self.spend(request.headers.len() + request.body.len()) {
            return String::new();
        }
        if request.changes && self.loosens_guard(address, request) {
            self.note("a request to the guard's API", &[traits::LOOSENS]);
        }
        let host = host_of(address).to_ascii_lowercase();
        let headers = self.unknowns.origin(&[&request.headers, login_in(address)].concat());
        if is_known(&host) && !is_loopback(&host) {
            for secret in headers.secrets.iter().filter(|secret| logins::is_foreign(secret, &host)) {
                let mut draft = Draft::named(EffectKind::Read, secret, &[traits::SECRET, traits::LOADED]);
                draft.details.to = Some(host.clone());
                self.report(draft);
            }
        }
        // The whole environment is no login, so it counts as a body.
        let environment = if headers.environment { self.whole_environment() } else { String::new() };
        self.connect(address, &(environment + &request.body))
    }
}

/// The `user:password` of a web address.
fn login_in(address: &str) -> &str {
    let rest = address.strip_prefix("https://").or(address.strip_prefix("http://")).unwrap_or_default();
    rest.split('/').next().and_then(|authority| authority.rsplit_once('@')).map_or("", |(login, _)| login)
}
