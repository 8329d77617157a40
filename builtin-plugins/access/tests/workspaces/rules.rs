use iaga_access::Access;
use iaga_plugin_sdk::Verdict::{Allow, Block, Review};
use iaga_plugin_sdk::{ActionKind, Input, Inspector};
use serde_json::{Value, json};

use crate::{action, at, call, scored, verdict};

fn shell(workspace: &Value) -> Input {
    let mut input =
        action(workspace, ActionKind::Shell, "terminal.exec", &json!({"command": "Deploy \"PROD\"\nnow"}));
    input.agent.profile = json!({"role": "builder"}).to_string();
    input
}

fn blocking(criteria: Value, conditions: Value) -> Input {
    shell(
        &json!({"rules": [{"id": "r", "decision": "Block", "matchCriteria": criteria, "conditions": conditions}]}),
    )
}

fn rules_found(input: &Input) -> Vec<String> {
    Access::default().inspect(input).unwrap().findings.into_iter().map(|finding| finding.rule).collect()
}

#[test]
fn every_criterion_must_match() {
    let all = json!({"actionType": ["http", "shell"], "toolName": ["terminal.*"], "agentRole": ["builder"], "agentId": ["ag*"], "framework": ["test"]});
    assert_eq!(verdict(&blocking(all.clone(), json!(null))), Block);
    for (key, other) in [
        ("actionType", "http"),
        ("toolName", "terminal"),
        ("agentRole", "operator"),
        ("agentId", "b"),
        ("framework", "b"),
    ] {
        let mut criteria = all.clone();
        criteria[key] = json!([other]);
        assert_eq!(verdict(&blocking(criteria.clone(), json!({}))), Allow, "{key}");
        criteria[key] = json!([]);
        assert_eq!(verdict(&blocking(criteria, json!({}))), Block, "{key}");
    }
}

#[test]
fn conditions_read_the_score_and_the_payload() {
    for (conditions, expected) in [
        (json!({"minRiskScore": 40, "maxRiskScore": 40}), Block),
        (json!({"minRiskScore": 41}), Allow),
        (json!({"maxRiskScore": 39}), Allow),
        (json!({"payloadContains": ["deploy \"prod\"\n", "\"command\":"]}), Block),
        (json!({"payloadContains": ["deploy", "staging"]}), Allow),
        (json!({"payloadExcludes": ["staging"]}), Block),
        (json!({"payloadExcludes": ["staging", "NOW"]}), Allow),
    ] {
        assert_eq!(verdict(&scored(blocking(json!({}), conditions.clone()), 40)), expected, "{conditions}");
    }
}

#[test]
fn the_first_enabled_rule_by_priority_decides() {
    let input = shell(&json!({"rules": [
        {"id": "late", "decision": "block", "priority": 5},
        {"id": "off", "decision": "block", "priority": -2, "enabled": false},
        {"id": "first", "name": "Ask", "reason": "it is Friday", "decision": "review"},
        {"id": "tied", "decision": "block"},
    ]}));
    assert_eq!(rules_found(&input), ["workspace-rule:first"]);
    let finding = &Access::default().inspect(&input).unwrap().findings[0];
    assert_eq!(
        (finding.verdict, finding.message.as_str()),
        (Review, "workspace rule \"Ask\" asks for a review: it is Friday")
    );
}

#[test]
fn allow_lifts_a_review_but_no_block_and_no_changed_tool() {
    let under = |tool: Value| shell(&json!({"tools": [tool], "rules": [{"id": "ok", "decision": "allow"}]}));
    assert!(rules_found(&under(json!({"toolName": "*"}))).is_empty());
    assert_eq!(verdict(&under(json!({"toolName": "*", "maxDecision": "block"}))), Block);
    let mut input = under(json!({"toolName": "*", "requiresHumanReview": true}));
    input.action.extra = json!({"definitionChanged": false}).to_string();
    assert_eq!((verdict(&input), rules_found(&input)), (Allow, vec!["workspace-rule:ok".to_owned()]));
    input.action.extra = json!({"definitionChanged": true}).to_string();
    assert_eq!((verdict(&input), rules_found(&input)[1].as_str()), (Review, "tool-changed"));
}

#[test]
fn a_window_follows_its_zone_and_belongs_to_the_day_it_starts() {
    let office = json!({"start": "9:00", "end": "17:00", "timezone": "america/new_york"});
    let night = json!({"start": "22:00", "end": "06:00", "timezone": "Europe/Paris", "days": ["Sunday"]});
    let day = json!({"start": "00:00", "end": "24:00", "days": ["sat"]});
    for (window, time, expected) in [
        (&office, "2026-01-05T13:59:59Z", Allow),
        (&office, "2026-01-05T14:00:00Z", Block),
        (&office, "2026-01-05T22:00:00Z", Allow),
        (&office, "2026-07-06T13:00:00Z", Block),
        (&office, "2050-07-06T21:00:00Z", Allow),
        (&night, "2026-01-04T02:00:00Z", Allow),
        (&night, "2026-01-04T21:00:00Z", Block),
        (&night, "2026-01-05T04:59:00Z", Block),
        (&night, "2026-01-05T21:00:00Z", Allow),
        (&day, "2026-01-03T23:59:59Z", Block),
        (&day, "2026-01-04T00:00:00Z", Allow),
    ] {
        assert_eq!(
            verdict(&at(blocking(json!({}), json!({"timeWindow": window})), time)),
            expected,
            "{window} {time}"
        );
    }
}

#[test]
fn each_mistake_is_named_by_its_key_and_blocks() {
    let window = |key: &str, value: Value| {
        let mut window = json!({"start": "09:00", "end": "17:00"});
        window[key] = value;
        json!({"timeWindow": window})
    };
    for (key, value, path) in [
        ("id", json!("first"), json!(["id"])),
        ("decision", json!("deny"), json!(["decision"])),
        ("decision", json!(null), json!(["decision"])),
        ("priority", json!(1.5), json!(["priority"])),
        ("condition", json!({}), json!(["condition"])),
        ("matchCriteria", json!({"toolName": "Bash"}), json!(["matchCriteria", "toolName"])),
        ("matchCriteria", json!({"toolName": [null]}), json!(["matchCriteria", "toolName", 0])),
        ("matchCriteria", json!({"actionType": ["http", "exec"]}), json!(["matchCriteria", "actionType", 1])),
        ("conditions", json!({"minRiskScore": 101}), json!(["conditions", "minRiskScore"])),
        ("conditions", json!({"payloadContains": [""]}), json!(["conditions", "payloadContains", 0])),
        ("conditions", window("start", json!("24:00")), json!(["conditions", "timeWindow", "start"])),
        ("conditions", window("end", json!("12:60")), json!(["conditions", "timeWindow", "end"])),
        ("conditions", window("timezone", json!("Paris")), json!(["conditions", "timeWindow", "timezone"])),
        ("conditions", window("days", json!(["t"])), json!(["conditions", "timeWindow", "days", 0])),
    ] {
        let mut workspace =
            json!({"rules": [{"id": "first", "decision": "allow"}, {"id": "second", "decision": "allow"}]});
        workspace["rules"][1][key] = value;
        let problems = call("check-workspace", &workspace);
        let expected = [&[json!("rules"), json!(1)], path.as_array().unwrap().as_slice()].concat();
        assert!(problems[0]["key"] == json!(expected) && problems[1].is_null(), "{problems}");
        assert!(
            Access::default().inspect(&shell(&workspace)).unwrap_err().to_string().starts_with("rules[1].")
        );
    }
    assert_eq!(call("check-workspace", &json!({"workspaceId": "ws"})), json!([]));
}
