use iaga_plugin_sdk::testing::with_disk;
use iaga_plugin_sdk::{Inspector, Tool, Verdict};
use iaga_risk_rules::RiskRules;
use serde_json::{Value, json};

use crate::support::Setting;

fn call(tool: &str, arguments: &Value) -> Vec<Value> {
    let answer =
        RiskRules::default().call(tool, &arguments.to_string()).expect("an answer").expect("a known tool");
    serde_json::from_str(&answer).expect("a list")
}

#[test]
fn a_problem_names_its_key() {
    let cases = [
        (json!({ "mod": "closed" }), json!(["guard", "mod"]), "unknown key `mod`"),
        (json!({ "mode": "open" }), json!(["guard", "mode"]), "expected one of default, closed"),
        (json!({ "writable": "docs" }), json!(["guard", "writable"]), "expected a list"),
        (json!({ "writable": ["a", 1] }), json!(["guard", "writable", 1]), "expected a text"),
        (json!({ "credentials": ["*.{a,b}"] }), json!(["guard", "credentials", 0]), "no `!`, `{...}`"),
        (json!({ "rules": { "wip": "allow" } }), json!(["guard", "rules", "wip"]), "no rule `wip`"),
        (json!({ "rules": { "wipe": "ask" } }), json!(["guard", "rules", "wipe"]), "unknown verdict \"ask\""),
        (
            json!({ "repositories": { "app": {} } }),
            json!(["guard", "repositories", "app"]),
            "starts with `/`",
        ),
        (
            json!({ "subagents": { "a": { "subagents": {} } } }),
            json!(["guard", "subagents", "a", "subagents"]),
            "unknown key",
        ),
        (json!("closed"), json!(["guard"]), "expected a mapping"),
    ];
    for (guard, key, message) in cases {
        let problems = call("check-profile", &json!({ "agentId": "a", "guard": guard }));
        assert_eq!(problems.len(), 1, "{guard}");
        assert_eq!(problems[0]["key"], key);
        assert!(problems[0]["message"].as_str().unwrap().contains(message), "{}", problems[0]);
    }
}

#[test]
fn a_broken_block_judges_nothing() {
    let error = RiskRules::default()
        .inspect(&Setting::with(json!({ "mode": "open" })).input(Vec::new()))
        .unwrap_err();
    assert!(error.to_string().starts_with("guard.mode: unknown mode"), "{error}");
}

#[test]
fn every_score_lies_in_its_verdicts_band() {
    let cases =
        [("wipe", "delete / recursive"), ("write-unnamed", "write $FILE"), ("write-outside", "write /opt/a")];
    for (rule, effect) in cases {
        let with = |verdict: &str| Setting::with(json!({ "rules": { rule: verdict } })).findings(effect);
        assert!(with("allow").is_empty());
        let (review, block) = (with("Review").remove(0), with("block").remove(0));
        assert!(review.verdict == Verdict::Review && (35..70).contains(&review.score), "{review:?}");
        assert!(block.verdict == Verdict::Block && (70..=100).contains(&block.score), "{block:?}");
    }
}

#[test]
fn writable_opens_other_folders_but_never_the_settings() {
    Setting::with(json!({ "writable": ["~/notes", "../shared/**", "/opt/*/cache", "~/.claude"] })).check(
        "write /home/dev/notes/a/b.md => pass
         delete /home/dev/shared/old recursive => pass
         write /opt/app/cache/a => pass
         write /opt/app/bin => write-outside
         write /home/dev/.claude/settings.json => hook-tamper",
    );
}

#[test]
fn protected_branches_replace_the_usual_ones() {
    Setting::with(json!({ "protectedBranches": ["trunk", "release/*"] })).check(
        "git release/1/2 deletes => protected-branch
         git trunk advances pushed => protected-push
         git main advances pushed => pass",
    );
}

#[test]
fn a_subagent_overrides_a_repository_which_overrides_the_block() {
    let guard = json!({
        "rules": { "git-discard": "allow" },
        "repositories": {
            "~/app": { "writable": ["src"] },
            "~/*": { "mode": "Closed", "writable": ["lib"] },
            "/srv/other": { "mode": "default" },
        },
        "subagents": { "writer": { "mode": "default", "rules": { "write-outside": "allow" } } },
    });
    Setting::with(guard.clone()).check("write @/src/a => pass\nwrite @/lib/a => closed-write");
    Setting { subagent: Some("Writer"), ..Setting::with(guard) }
        .check("write @/lib/a; write /opt/a; git @ discards => pass");
}

#[test]
fn a_repositorys_terms_hold_in_its_worktrees_and_through_links() {
    let disk = [
        ("/home/dev/app/.git", "gitdir: /srv/main/.git/worktrees/app\n"),
        ("/home/dev/link", "-> /srv/main"),
    ];
    for key in ["/srv/main", "~/link"] {
        let setting = Setting::with(json!({ "repositories": { key: { "mode": "closed" } } }));
        with_disk(&disk, || setting.check("write @/a => closed-write"));
    }
}
