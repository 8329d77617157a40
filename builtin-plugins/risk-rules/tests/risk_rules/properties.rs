use iaga_plugin_sdk::testing::with_disk;
use iaga_plugin_sdk::{Effect, Finding, Inspector, Target, Tool, Verdict};
use iaga_risk_rules::RiskRules;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::Setting;

const KINDS: &str = "read read write write delete delete execute network git sql future";
const STARTS: &str = "/ /home/dev/ /home/dev/app/ /home/dev/app/ /tmp/ /etc/ ~/ ./ $X/ ";
const SEGMENTS: &str =
    "* ** .* .. . [ [!a] é .git .claude .github hooks settings.json .env .ssh docs src main a.pem ";
const TRAITS: &str = "script remote recursive recursive glob glob partial matched loaded copied possible secret \
    environment folder metadata moved upload downloaded opaque builds discards forces deletes pushed advances destroys";

fn word(words: &'static str) -> impl Strategy<Value = String> {
    select(words.split(' ').map(str::to_owned).collect::<Vec<_>>())
}

fn path() -> impl Strategy<Value = String> {
    let likely = (word(STARTS), vec(word(SEGMENTS), 0..5)).prop_map(|(start, rest)| start + &rest.join("/"));
    prop_oneof![9 => likely, 1 => any::<String>()]
}

fn effect() -> impl Strategy<Value = Effect> {
    let search =
        |text: String| json!({ "search": { "pattern": text, "exclude": [text], "skipsIgnored": true } });
    let details = prop_oneof![
        Just(json!({})),
        (word("spelled within to"), path()).prop_map(|(key, path)| json!({ key: path })),
        path().prop_map(search),
    ];
    (word(KINDS), path(), vec(word(TRAITS), 0..4), details).prop_map(|(kind, path, traits, details)| {
        let target = if path.contains('$') { Target::Unnamed(path) } else { Target::Named(path) };
        Effect { kind, target, traits, origin: "test".to_owned(), extra: details.to_string() }
    })
}

fn value() -> impl Strategy<Value = Value> {
    let words = "mode closed writable rules wipe allow repositories subagents credentials /a ~/";
    let leaf =
        prop_oneof![Just(Value::Null), any::<i8>().prop_map(Value::from), word(words).prop_map(Value::from)];
    leaf.prop_recursive(4, 24, 3, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Value::from),
            vec((word(words), inner), 0..3).prop_map(Value::from_iter)
        ]
    })
}

fn strictness(findings: &[Finding]) -> u8 {
    findings.iter().map(|finding| finding.score).max().unwrap_or(0)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn closed_is_never_looser_than_default(effects in vec(effect(), 1..4), globs in vec(path(), 0..4), has_scene: bool) {
        let globs: Vec<_> = globs.iter().map(|glob| glob.replace(['$', '!', '{'], "") + "*").collect();
        let judge = |mode| {
            let mut setting = Setting::with(json!({ "mode": mode, "writable": globs, "credentials": globs.get(2..).unwrap_or_default() }));
            setting.scene.take_if(|_| !has_scene);
            with_disk(&[("/home/dev/app/.env", "PASSWORD=é")], || setting.judge(effects.clone()))
        };
        let (default, closed) = (judge("default"), judge("closed"));
        for finding in default {
            prop_assert!(closed.iter().any(|other| (&other.rule, other.verdict) == (&finding.rule, finding.verdict)));
        }
    }

    #[test]
    fn the_strictest_effect_decides_whatever_stands_beside_it(effects in vec(effect(), 1..6)) {
        let setting = Setting::closed();
        let together = setting.judge(effects.clone());
        for effect in effects {
            prop_assert!(strictness(&setting.judge(vec![effect])) <= strictness(&together));
        }
        for finding in together {
            prop_assert_eq!(finding.verdict == Verdict::Block, finding.score >= 70);
            prop_assert!(finding.score >= 35 && finding.target.is_some() && finding.advice.is_some());
        }
    }

    #[test]
    fn a_block_is_used_exactly_when_it_has_no_problem(guard in value(), effect in effect()) {
        let input = Setting::with(guard).input(vec![effect]);
        let problems = RiskRules::default().call("check-profile", &input.agent.profile).unwrap().unwrap();
        prop_assert_eq!(RiskRules::default().inspect(&input).is_ok(), problems == "[]");
    }
}
