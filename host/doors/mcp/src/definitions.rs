//! A tool's definition is pinned when it is first seen, so that a server cannot swap it unnoticed.

use std::collections::BTreeMap;

use iaga_gate::Gate;
use iaga_ledger::stored;
use iaga_receipts::digest;
use iaga_types::{Action, ActionType, Content, Notes, Payload, Request, Verdict, shortened};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use crate::Options;
use crate::proxy::Proxy;

pub struct Definitions {
    /// The digest of its command line.
    server: String,
}

#[derive(Default, PartialEq, Clone, Serialize, Deserialize)]
pub struct Pin {
    id: String,
    /// The digests of the accepted definition, and of the last one seen.
    accepted: String,
    seen: String,
    /// The server's own claims.
    read_only: Option<bool>,
    open_world: Option<bool>,
}

stored! { Pin = "tool-pin", |pin| &pin.id; }

impl Pin {
    pub fn needs_review(&self) -> bool {
        self.accepted != self.seen
    }

    /// Whether the same call should give the same answer, and change nothing.
    pub fn only_reads(&self, tool: &str) -> bool {
        match self.read_only {
            Some(true) => self.open_world.map_or(is_named_as_a_read(tool), |is_open| !is_open),
            Some(false) => false,
            None => is_named_as_a_read(tool) && self.open_world != Some(true),
        }
    }
}

impl Definitions {
    pub fn of_server(Options { program, arguments, .. }: &Options) -> Self {
        Self { server: digest(json!([program, arguments]).to_string()) }
    }

    /// A pin that cannot be read counts as changed.
    pub fn of(&self, gate: &Gate, tool: &str) -> Pin {
        let pin = gate.ledger.get(&self.id(tool));
        pin.map_or_else(|error| Pin { seen: error.to_string(), ..Pin::default() }, Option::unwrap_or_default)
    }

    /// A person has approved a call of the tool as it is now.
    pub fn accept(&self, gate: &Gate, tool: &str, pin: Pin) {
        if pin.needs_review()
            && pin.id == self.id(tool)
            && self.of(gate, tool) == pin
            && let Err(error) = store(gate, &[Pin { accepted: pin.seen.clone(), ..pin }])
        {
            tracing::error!("the tool {tool:?} will need another review: {error}");
        }
    }

    /// Pins a page of `tools/list`. If a plugin blocks some tools, returns the page without them.
    pub fn take_in(&self, proxy: &Proxy, page: &str) -> anyhow::Result<Option<String>> {
        let mut page: BTreeMap<String, Box<RawValue>> = serde_json::from_str(page)?;
        let tools: Vec<Box<RawValue>> =
            serde_json::from_str(page.get("tools").map_or("[]", |list| list.get()))?;
        let mut pins = Vec::new();
        let kept: Vec<_> =
            tools.iter().filter(|tool| self.admits(proxy, tool, &mut pins) == Some(true)).collect();
        store(&proxy.gate, &pins)?;
        if kept.len() == tools.len() {
            return Ok(None);
        }
        page.insert("tools".to_owned(), to_raw_value(&kept)?);
        Ok(Some(serde_json::to_string(&page)?))
    }

    fn admits(&self, proxy: &Proxy, tool: &RawValue, changed: &mut Vec<Pin>) -> Option<bool> {
        let (definition, fields): (Content, Value) =
            (serde_json::from_str(tool.get()).ok()?, serde_json::from_str(tool.get()).ok()?);
        let (name, seen) = (fields["name"].as_str()?, digest(definition.as_str()));
        let old = self.of(&proxy.gate, name);
        if old.accepted == seen && old.seen == seen {
            return Some(true);
        }
        if !old.id.is_empty() && old.accepted != seen {
            tracing::warn!(
                "the tool {name:?} needs a review. Its definition is now {}",
                iaga_types::printable(&shortened(definition.as_str(), 2000))
            );
        }
        let action =
            Action { kind: ActionType::of_tool(name), tool_name: name.to_owned(), payload: Payload::of(&[]) };
        let request = Request {
            result: Some(definition),
            notes: Notes { is_definition: true, ..Notes::default() },
            ..proxy.request(action)
        };
        request.check().ok()?;
        let verdict =
            proxy.gate.screen(request).ok()?.map_or(Verdict::Allow, |decision| decision.judgement.verdict);
        // A first definition that a plugin doubts is not accepted until a person approves a call.
        let accepted =
            if old.id.is_empty() && verdict == Verdict::Allow { seen.clone() } else { old.accepted.clone() };
        let hint = |key: &str| fields["annotations"][key].as_bool();
        let pin = Pin {
            id: self.id(name),
            accepted,
            seen,
            read_only: hint("readOnlyHint"),
            open_world: hint("openWorldHint"),
        };
        changed.extend((pin != old).then_some(pin));
        Some(verdict != Verdict::Block)
    }

    fn id(&self, tool: &str) -> String {
        format!("{}/{}", self.server, digest(tool))
    }
}

fn store(gate: &Gate, pins: &[Pin]) -> iaga_ledger::Result<()> {
    if pins.is_empty() {
        return Ok(());
    }
    gate.ledger.note(|change| pins.iter().try_for_each(|pin| change.put(pin)))
}

/// By its verb. The action's type will not do, since that makes a read of `create_thread`.
fn is_named_as_a_read(tool: &str) -> bool {
    let mut words = String::new();
    for letter in tool.replace("__", ".").rsplit(['.', '/']).next().unwrap_or(tool).chars() {
        words.extend(letter.is_ascii_uppercase().then_some('_'));
        words.push(letter.to_ascii_lowercase());
    }
    let mut words = words.split(['_', '-']).filter(|word| !word.is_empty());
    matches!(words.next(), Some("read" | "get" | "list" | "search"))
        && words.all(|word| !matches!(word, "and" | "or" | "replace"))
}

#[cfg(test)]
mod tests {
    use super::Pin;

    #[test]
    fn without_hints_only_a_reading_verb_is_cached() {
        for tool in ["read_file", "filesystem.read", "getIssue", "List-Files", "github__search_code"] {
            assert!(Pin::default().only_reads(tool), "{tool}");
        }
        for tool in ["create_thread", "set_budget", "add_to_list", "get_or_create", "search_replace", "ready"]
        {
            assert!(!Pin::default().only_reads(tool), "{tool}");
        }
    }
}
