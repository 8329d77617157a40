use iaga_access::Access;
use iaga_plugin_sdk::{ActionKind, Inspector};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::{action, call, scored};

fn verify(mut workspace: Value, profiles: Value) -> Value {
    workspace["workspaceId"] = json!("ws");
    call("verify", &json!({"workspace": workspace, "profiles": profiles}))
}

fn categories(found: &Value) -> String {
    let issues = found["issues"].as_array().unwrap().iter();
    issues.map(|issue| issue["category"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn rule(id: &str, decision: &str, priority: u8, tool: &str, conditions: Value) -> Value {
    json!({"id": id, "decision": decision, "priority": priority, "matchCriteria": {"toolName": [tool]}, "conditions": conditions})
}

#[test]
fn a_workspace_that_restricts_nothing_has_no_issue() {
    let coverage = json!({"totalActionTypes": 7, "coveredActionTypes": 7, "coveragePct": 100, "uncovered": [], "toolsWithNoActions": []});
    let expected = json!({"workspaceId": "ws", "consistent": true, "complete": true, "satisfiable": true, "issues": [], "coverage": coverage});
    assert_eq!(verify(json!({}), json!([{"agentId": "a", "approvedTools": ["x"]}])), expected);
}

#[test]
fn tools_are_held_against_each_other() {
    let any = json!({"toolName": "*"});
    for (workspace, expected) in [
        (json!({"tools": []}), "unsatisfiable gap"),
        (json!({"allowedProtocols": []}), "unsatisfiable"),
        (json!({"allowedDomains": ["https://a.test/", "*.B.test", "c?.test"]}), "unsatisfiable"),
        (json!({"thresholdReview": 50, "thresholdBlock": 50}), "contradiction"),
        (json!({"tools": [any, any]}), "redundant"),
        (json!({"tools": [any, {"toolName": "*", "maxDecision": "block"}]}), "contradiction"),
        (
            json!({"tools": [any, {"toolName": "a", "maxDecision": "block", "requiresHumanReview": true}]}),
            "contradiction",
        ),
        (
            json!({"allowedDomains": [], "tools": [any, {"toolName": "a", "allowedActionTypes": ["http"]}]}),
            "contradiction",
        ),
    ] {
        assert_eq!(categories(&verify(workspace.clone(), json!([]))), expected, "{workspace}");
    }
    let tools = json!([{"toolName": "a", "allowedActionTypes": []}, {"toolName": "b", "allowedActionTypes": ["shell", "http"]}]);
    let found = verify(json!({"tools": tools}), json!([]));
    assert_eq!([&found["consistent"], &found["complete"], &found["satisfiable"]], [true, false, false]);
    assert_eq!(
        (&found["coverage"]["coveragePct"], &found["coverage"]["toolsWithNoActions"]),
        (&json!(29), &json!(["a"]))
    );
}

#[test]
fn profiles_and_rules_are_held_against_the_tools() {
    let tools = json!([{"toolName": "fs.*"}, {"toolName": "fs.wipe", "maxDecision": "block"}]);
    for (profile, rules, expected) in [
        (json!({"approvedTools": ["fs.read", "*.read"]}), json!([]), ""),
        (json!({"approvedTools": ["fs.read", "db.*", "fs.wipe"]}), json!([]), "contradiction contradiction"),
        (json!({"approvedTools": []}), json!([]), "unsatisfiable redundant"),
        (json!({"approvedTools": ["fs.read"], "baselineActionTypes": []}), json!([]), "gap"),
        (json!({}), json!([rule("a", "allow", 0, "fs.wipe", json!({}))]), "contradiction"),
        (
            json!({}),
            json!([{"id": "a", "decision": "block", "matchCriteria": {"agentRole": ["operator"]}}]),
            "gap",
        ),
    ] {
        assert_eq!(
            categories(&verify(json!({"tools": tools, "rules": rules}), json!([profile]))),
            expected,
            "{profile} {rules}"
        );
    }
}

#[test]
fn rules_are_held_against_each_other() {
    let hours = |start, end| json!({"timeWindow": {"start": start, "end": end}});
    let none = || json!({});
    for (rules, expected) in [
        (
            json!([rule("a", "allow", 1, "fs.*", none()), rule("b", "block", 2, "fs.write", none())]),
            "shadowed",
        ),
        (json!([rule("a", "allow", 2, "fs.*", none()), rule("b", "block", 1, "fs.write", none())]), ""),
        (json!([rule("a", "block", 1, "fs.*", none()), rule("b", "block", 2, "fs.w*", none())]), "redundant"),
        (
            json!([rule("a", "allow", 1, "fs.*", none()), rule("b", "block", 1, "*.write", none())]),
            "contradiction",
        ),
        (
            json!([
                rule("a", "allow", 1, "x", hours("20:00", "08:00")),
                rule("b", "block", 2, "x", hours("01:00", "02:00"))
            ]),
            "shadowed",
        ),
        (
            json!([
                rule("a", "allow", 1, "x", hours("20:00", "08:00")),
                rule("b", "block", 1, "x", hours("08:00", "20:00"))
            ]),
            "",
        ),
        (json!([rule("a", "block", 1, "x", json!({"minRiskScore": 9, "maxRiskScore": 8}))]), "unsatisfiable"),
        (
            json!([rule(
                "a",
                "block",
                1,
                "x",
                json!({"payloadContains": ["Prod-db"], "payloadExcludes": ["prod"]})
            )]),
            "unsatisfiable",
        ),
        (json!([rule("a", "block", 1, "*", none())]), "unsatisfiable"),
        (json!([rule("a", "deny", 1, "x", none())]), "invalid"),
    ] {
        assert_eq!(categories(&verify(json!({"rules": rules}), json!([]))), expected, "{rules}");
    }
}

#[test]
fn a_rule_that_is_said_never_to_decide_never_does() {
    let mut random = StdRng::seed_from_u64(8);
    let mut dead_rules = 0;
    for _ in 0..150 {
        let mut draw = |id: u8| {
            let mut pick = |options: Value| options.as_array().unwrap().choose(&mut random).unwrap().clone();
            let conditions = json!({
                "minRiskScore": pick(json!([null, null, 30, 60])),
                "maxRiskScore": pick(json!([null, null, 50])),
                "payloadContains": pick(json!([null, null, ["x"], ["xy"]])),
                "payloadExcludes": pick(json!([null, null, ["y"], ["xy"]])),
                "timeWindow": pick(json!([null, null, {"start": "18:00", "end": "09:00"}, {"start": "00:00", "end": "06:00", "days": ["mon"]}])),
            });
            rule(
                &id.to_string(),
                "review",
                id,
                pick(json!(["*", "a*", "a?", "ab", "*b"])).as_str().unwrap(),
                conditions,
            )
        };
        let workspace = json!({"rules": (0..5).map(&mut draw).collect::<Vec<_>>()});
        let found = verify(workspace.clone(), json!([]));
        let descriptions =
            found["issues"].as_array().unwrap().iter().map(|issue| issue["description"].as_str().unwrap());
        let dead: Vec<_> =
            descriptions.map(|text| format!("workspace-rule:{}", text.split(' ').nth(1).unwrap())).collect();
        dead_rules += dead.len();
        for _ in 0..30 {
            let (tool, text) = (
                ["a", "ab", "abb", "b"].choose(&mut random).unwrap(),
                ["", "x", "y", "xy"].choose(&mut random),
            );
            let mut input = scored(
                action(&workspace, ActionKind::Shell, tool, &json!({"a": text})),
                random.random_range(0..=100),
            );
            input.time_ms = random.random_range(0..7 * 86_400_000);
            assert!(
                Access::default()
                    .inspect(&input)
                    .unwrap()
                    .findings
                    .iter()
                    .all(|finding| !dead.contains(&finding.rule)),
                "{workspace}"
            );
        }
    }
    assert!(dead_rules > 100, "{dead_rules}");
}
