//! The requests that an action would make.

use iaga_plugin_sdk::hosts::{ADDRESS_KEYS, host_of};
use iaga_plugin_sdk::traits::UPLOAD;
use iaga_plugin_sdk::{ActionKind, EffectKind};
use serde::Serialize;

use crate::action::{Action, Effect};
use crate::assessment::shown;
use crate::consequence::{Consequence, Severity};

const BODY_KEYS: [&str; 4] = ["body", "data", "json", "form"];
const MAX_ADDRESSES: usize = 100;
const UNKNOWN: &str = "UNKNOWN";
const EMAIL: &str = "EMAIL";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    method: String,
    /// The host alone, where the call gives no more.
    url: String,
    /// In bytes, where the call holds the very text that is sent.
    body_size: Option<usize>,
    /// The verdict stops a request, never this plugin.
    blocked: bool,
    reason: Option<&'static str>,
    #[serde(skip)]
    uploads: bool,
    #[serde(skip)]
    has_body: bool,
}

pub fn requests(action: &Action<'_>) -> Vec<Request> {
    let is_shell = action.action_type == ActionKind::Shell;
    let mut addresses = if is_shell { Vec::new() } else { action.texts(ADDRESS_KEYS) };
    addresses.truncate(MAX_ADDRESSES);
    let addresses: Vec<_> = addresses.iter().map(|address| shown(address)).collect();
    let body = BODY_KEYS.iter().filter_map(|key| action.payload.get(*key)).find(|body| body.get() != "null");
    let body = body.filter(|_| !is_shell);
    let text = body.and_then(|body| serde_json::from_str::<String>(body.get()).ok());
    let size = text.filter(|text| !text.contains("[REDACTED")).map(|text| text.len());

    let method = match (ActionKind::parse(&action.action_type), action.texts(&["method"]).first()) {
        (Some(ActionKind::Email), _) => EMAIL.to_owned(),
        (_, Some(method)) if !is_shell => shown(method.trim()).to_ascii_uppercase(),
        (Some(ActionKind::Http), _) if body.is_none() && !names_a_change(&action.tool_name) => {
            "GET".to_owned()
        }
        _ => UNKNOWN.to_owned(),
    };
    let request = |effect: &Effect| {
        let address = addresses.iter().find(|address| host_of(address) == effect.target);
        Request {
            method: method.clone(),
            url: address.cloned().unwrap_or_else(|| shown(&effect.target)),
            body_size: size.filter(|_| !effect.is(UPLOAD)),
            blocked: false,
            reason: None,
            uploads: effect.is(UPLOAD),
            has_body: body.is_some(),
        }
    };
    action.effects.iter().filter(|effect| effect.kind == EffectKind::Network).map(request).collect()
}

impl Request {
    /// `None` for a plain fetch.
    pub fn consequence(&self) -> Option<Consequence> {
        let Self { method, url, .. } = self;
        let (severity, text) = match method.as_str() {
            _ if self.uploads => (Severity::High, format!("Sends files or secrets to {url}")),
            "GET" | "HEAD" | "OPTIONS" if !self.has_body => return None,
            EMAIL => (Severity::Medium, format!("Sends an email to {url}")),
            UNKNOWN if self.has_body => (Severity::Medium, format!("Sends data to {url}")),
            UNKNOWN => (Severity::Low, format!("Connects to {url}")),
            "DELETE" => (Severity::High, format!("Sends DELETE to {url}")),
            _ => (Severity::Medium, format!("Sends {method} to {url}")),
        };
        Some(Consequence { severity, reversible: false, text })
    }
}

/// As `http.post` does, which needs no `method`.
fn names_a_change(tool: &str) -> bool {
    let tool = tool.to_ascii_lowercase();
    ["post", "put", "patch", "delete", "send", "upload"].iter().any(|verb| tool.contains(verb))
}
