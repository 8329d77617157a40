//! Requests that loosen the guard through its own HTTP API.

use iaga_plugin_sdk::paths;

use super::Request;
use crate::analysis::Analysis;
use crate::flow::host_of;
use crate::programs::is_among;
use crate::unknown::is_known;

const PORT: &str = ":4010";
/// The routes below `/v1` that hold rules, keys or approvals.
const SETTINGS: &str =
    "auth|nhi|profiles|workspaces|plugins|threat-intel|reviews|sandbox|risk|rate-limit|webhooks";

impl Analysis<'_> {
    pub(super) fn loosens_guard(&self, address: &str, request: &Request) -> bool {
        let names_guard = |text: &str| {
            let mut unknowns = text.chars().filter_map(|character| self.unknowns.get(character));
            unknowns.any(|unknown| unknown.spelling.trim_start_matches(['$', '{']).starts_with("IAGA_"))
        };
        let has_its_key = names_guard(&request.headers);
        self.unknowns.alternatives(address).iter().any(|address| {
            let address = address.split(['?', '#']).next().unwrap_or_default();
            let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
            let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
            // A project's own server may have routes of the same names, so the route alone does not tell.
            let is_guard = has_its_key
                || names_guard(authority)
                || (authority.ends_with(PORT) && may_be_this_machine(host_of(authority)));
            is_guard && is_loosening(path, &request.body)
        })
    }
}

fn may_be_this_machine(host: &str) -> bool {
    let host = host.to_ascii_lowercase();
    // Clients also take `127.1` and `2130706433`.
    let is_short_form = host.parse::<u32>().is_ok() || host.starts_with("127.") || host.starts_with("0x7f");
    super::is_loopback(&host) || is_short_form || host == "host.docker.internal" || !is_known(&host)
}

fn is_loosening(path: &str, body: &str) -> bool {
    let path = paths::normalize(&format!("/{path}"));
    match paths::segments(&path).collect::<Vec<_>>()[..] {
        ["v1", "plugins", "try"]
        | ["v1", "threat-intel", "check"]
        | ["v1", "nhi", "challenge" | "verify" | "attest"]
        | ["v1", "sandbox", _, "reject"]
        | ["v1", "webhooks", "dlq", _, "retry"] => false,
        ["v1", "reviews", _] => !is_rejection(body),
        ["v1", route, ..] => is_among(SETTINGS, route) || !is_known(route),
        [first, ..] => !is_known(first),
        [] => false,
    }
}

/// In JSON, or as HTTPie's field.
fn is_rejection(body: &str) -> bool {
    let json = serde_json::from_str::<serde_json::Value>(body).unwrap_or_default();
    json["status"] == "rejected" || body == "status=rejected"
}
