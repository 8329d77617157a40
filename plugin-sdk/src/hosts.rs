//! Finding the host that an action names, and comparing it.

use std::net::IpAddr;

/// The arguments in which tools take an address.
pub const ADDRESS_KEYS: &[&str] = &["url", "urls", "uri", "endpoint", "destination", "href"];

/// Whether a connection to it stays on this machine, as one to `0.0.0.0` does too.
pub fn is_loopback(host: &str) -> bool {
    let host = host.trim_matches(['[', ']']).trim_end_matches('.');
    match host.parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback() || address.is_unspecified(),
        Err(_) => host == "localhost" || host.ends_with(".localhost"),
    }
}

/// As hosts are compared: in lower case, and without the root's dot.
pub fn normal(host: &str) -> String {
    host.trim().trim_end_matches('.').to_lowercase()
}

/// The host in a URL, or in `user@host:path`.
pub fn host_of(address: &str) -> String {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#', '\\']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    normal(host.find(']').map_or_else(|| host.split(':').next().unwrap_or_default(), |end| &host[..=end]))
}
