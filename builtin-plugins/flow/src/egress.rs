//! Where a call would send data.

use std::collections::BTreeMap;

use iaga_plugin_sdk::hosts::{host_of, normal};
use iaga_plugin_sdk::{ActionKind, Effect, EffectKind, paths, traits};

use crate::call::{Call, is_among};
use crate::hosts::Allowed;
use crate::{requests, urls};

const BODY_KEYS: &str =
    "body data json form formData params query payload content text message files cookies auth";
const ADDRESS_KEYS: [&str; 7] = ["url", "urls", "uri", "endpoint", "destination", "href", "prompt"];
const RECIPIENT_KEYS: [&str; 5] = ["to", "cc", "bcc", "recipient", "recipients"];
const SENDING_WORDS: &str = "send post put publish tweet forward share upload submit webhook";
const READING_WORDS: &str = "get list read search fetch view";
/// All that these send is in the address.
const ADDRESS_ONLY: &str = "git aria2c axel yt-dlp fetch lynx w3m links elinks dig nslookup host ping* whois";
const INTERPRETERS: &str = "python* pypy* node nodejs deno bun tsx ruby perl php";
/// Past this, a call is taken to send, which keeps the time linear.
const MAX_EXAMINED: usize = 32;

pub enum Destination {
    Host(String),
    Unnamed,
}

/// The first place that is not allowed and would get data.
pub fn destination(call: &Call<'_>, allowed: &Allowed) -> Option<Destination> {
    let command = call.command();
    let is_foreign = |effect: &&Effect| !effect.target.name().is_some_and(|host| allowed.has(host));
    for (nth, effect) in call.effects(EffectKind::Network).filter(is_foreign).enumerate() {
        match effect.target.name() {
            None => return Some(Destination::Unnamed),
            Some(host) if nth == MAX_EXAMINED || sends(call, effect, &normal(host), &command) => {
                return Some(Destination::Host(normal(host)));
            }
            Some(_) => {}
        }
    }
    new_remotes(call, &command)
        .find(|host| !allowed.has(host))
        .map(Destination::Host)
        .or_else(|| message(call, allowed))
}

fn sends(call: &Call<'_>, effect: &Effect, host: &str, command: &str) -> bool {
    if effect.is(traits::UPLOAD) || call.is(ActionKind::Email) {
        return true;
    }
    if command.is_empty() && !call.is(ActionKind::Shell) {
        // In a lone URL a space is data, and in a prompt it ends the URL.
        let addresses = match call.payload.text(&["url"]) {
            Some(url) if call.texts(&["urls"]).is_empty() => {
                url.trim().replace([' ', '"', '\'', '|', ';', '<', '>', ')'], "%")
            }
            _ => call.texts(&ADDRESS_KEYS).join(" "),
        };
        return tool_sends(call) || address_carries_data(host, &addresses);
    }
    // An origin may name a subcommand too.
    let program = effect.origin.split(' ').next().unwrap_or_default();
    let has_body = requests::command_sends(program, command).unwrap_or_else(|| match program {
        "gh" => call.effects(EffectKind::Execute).any(|effect| effect.is(traits::CHANGES)),
        _ if paths::matches_any(ADDRESS_ONLY, program) => false,
        _ if paths::matches_any(INTERPRETERS, program) || call.is(ActionKind::Custom) => {
            requests::code_sends(command)
        }
        _ => true,
    });
    has_body || (program != "gh" && address_carries_data(host, command))
}

fn tool_sends(call: &Call<'_>) -> bool {
    let has_odd_headers = call.has_value("headers")
        && !call.payload.get::<BTreeMap<String, String>>("headers").is_some_and(|headers| {
            headers.iter().all(|(name, value)| requests::is_plain_header(name, value))
        });
    has_odd_headers
        || call.has_word(SENDING_WORDS)
        || call.payload.text(&["method"]).is_some_and(|method| !is_among("get head", method.trim()))
        || call.payload.keys().any(|key| is_among(BODY_KEYS, key) && call.has_value(key))
}

/// An address that the text does not spell out may hold anything.
fn address_carries_data(host: &str, text: &str) -> bool {
    let lower_case = text.to_ascii_lowercase();
    let carries = |(start, _)| {
        let after: &str = &text[start + host.len()..];
        let end = after.find(|letter: char| letter.is_whitespace() || "\"'|;)<>".contains(letter));
        let (rest, beyond) = after.split_at(end.unwrap_or(after.len()));
        let before =
            text[..start].rsplit(|letter: char| letter.is_whitespace() || "/\"'".contains(letter)).next();
        let has_login = before.is_some_and(|login| login.ends_with('@') && login != "git@");
        let goes_on = beyond.trim_start_matches(['"', '\'']).starts_with(['$', '`']);
        has_login || goes_on || urls::carries_data(host, rest)
    };
    let places: Vec<_> = lower_case.match_indices(host).take(MAX_EXAMINED).collect();
    places.is_empty() || places.len() == MAX_EXAMINED || places.into_iter().any(carries)
}

/// A new remote would count as allowed from then on, and a push to it names no host.
fn new_remotes(call: &Call<'_>, command: &str) -> impl Iterator<Item = String> {
    let is_git = call.runs("git*").is_some();
    let words: Vec<_> =
        command.split_whitespace().filter(|_| is_git).map(|word| word.trim_matches(['"', '\''])).collect();
    let sets_remote = |pair: &[&str]| {
        (pair[0] == "remote" && is_among("add set-url", pair[1]))
            || (pair[1].starts_with("remote.") && pair[1].contains("url"))
    };
    let starts = (1..).zip(words.windows(2)).filter(|(_, pair)| sets_remote(pair)).map(|(at, _)| at);
    let addresses = starts.filter_map(|at| {
        words[at..].iter().take(6).find(|word| word.contains(':') && !word.starts_with("file:"))
    });
    addresses.map(|address| host_of(address)).collect::<Vec<_>>().into_iter()
}

/// A tool that sends a message, of which `effects` knows no host.
fn message(call: &Call<'_>, allowed: &Allowed) -> Option<Destination> {
    let is_internal = call.input.action.protocol.as_deref() != Some("mcp")
        && !call.has_word("mcp *mail* slack discord telegram sms teams twitter tweet http webhook");
    if !call.is_named(SENDING_WORDS)
        || call.has_word(READING_WORDS)
        || is_internal
        || call.effects(EffectKind::Network).next().is_some()
    {
        return None;
    }
    let recipients = call.texts(&RECIPIENT_KEYS);
    let mut addresses = recipients.iter().flat_map(|list| list.split([',', ';'])).peekable();
    if addresses.peek().is_none() {
        let is_forge = ["github", "gitlab"]
            .iter()
            .any(|forge| call.has_word(forge) && allowed.has(&format!("{forge}.com")));
        return (!is_forge).then_some(Destination::Unnamed);
    }
    addresses.find_map(|address| match address.rsplit_once('@') {
        Some((_, domain)) => Some(normal(domain.trim_end_matches(['>', ' '])))
            .filter(|host| !allowed.has(host))
            .map(Destination::Host),
        None => Some(Destination::Unnamed),
    })
}
