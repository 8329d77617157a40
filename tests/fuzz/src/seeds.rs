//! What each target starts from: the repository's own cases and policies, and what its code writes.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::message;
use crate::signed::{LOG, PACKAGE};

pub fn dictum() -> Vec<String> {
    let manuals = files("docs", ".md").concat();
    let examples = manuals.split("```dictum\n").skip(1).filter_map(|rest| rest.split("```").next());
    let mut policies = files("policies", ".dictum");
    policies.extend(examples.map(str::to_owned));
    // The conditions in these tests are string literals, in which `$` stands for the payload.
    let tests = files("builtin-plugins/dictum/tests/dictum", "language.rs").concat();
    let literals = tests.match_indices('"').filter_map(|(start, _)| {
        serde_json::Deserializer::from_str(&tests[start..]).into_iter::<String>().next()?.ok()
    });
    policies.extend(literals.map(|condition| {
        let condition = condition.replace('$', "action.payload.");
        format!("policy \"p\" {{ when {condition} then block, evidence={condition} }}")
    }));
    policies
}

pub fn effects() -> Vec<String> {
    let tables = ["programs", "tests/cases"].map(|name| format!("builtin-plugins/effects/{name}"));
    let tables = tables.map(|folder| files(&folder, ".txt").concat()).concat();
    let examples = tables.lines().filter_map(|line| {
        Some(line.trim().trim_start_matches("$ ").rsplit_once(" => ")?.0.replace('⏎', "\n"))
    });
    let cases = files("builtin-plugins/risk-rules/cases", ".jsonl").concat();
    let commands = cases.lines().filter_map(|line| {
        Some(serde_json::from_str::<Value>(line).ok()?["input"]["command"].as_str()?.to_owned())
    });
    examples.chain(commands).collect()
}

pub fn evidence() -> Vec<String> {
    [0..3, 1..2, 0..0].map(|period| LOG.evidence(period)).into()
}

pub fn export() -> Vec<String> {
    vec![LOG.export(false), LOG.export(true)]
}

pub fn manifest() -> Vec<String> {
    let mut seeds = files("builtin-plugins/dist", ".json");
    seeds.extend(PACKAGE.manifest.iter().map(|signed| String::from_utf8_lossy(signed).into_owned()));
    seeds.push(json!({ "spdxVersion": "SPDX-2.3", "packages": [{}], "relationships": [] }).to_string());
    let component = r#"<component type="library"><name>a</name><version>1</version></component>"#;
    seeds.push(format!(
        r#"<bom xmlns="http://cyclonedx.org/schema/bom/1.5"><components>{component}</components></bom>"#
    ));
    seeds
}

/// Each message alone, all as a batch and all as a stream, and these again as Windows writes them.
pub fn mcp() -> Vec<String> {
    let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": "é" } });
    let messages = [
        call.to_string(),
        message::error(&json!("a"), message::INVALID_PARAMS, "why"),
        message::refusal(&json!(1.5), "why", json!({})),
    ];
    let together = [format!("[{}]", messages.join(",")), messages.join("\n")];
    let forms = |text: String| [format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")), text];
    messages.into_iter().chain(together).flat_map(forms).collect()
}

fn files(folder: &str, ending: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
    let entries = fs::read_dir(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let paths = entries.flatten().map(|entry| entry.path());
    paths.filter(|path| path.to_string_lossy().ends_with(ending)).flat_map(fs::read_to_string).collect()
}
