//! Effects built by hand, from lines such as `delete /etc recursive`.

use iaga_plugin_sdk::{
    ActionKind, Effect, EffectKind, Finding, Input, Inspector, Place, PlaceRole, Report, Scene, Target,
    testing,
};
use iaga_risk_rules::RiskRules;
use serde_json::{Value, json};

pub struct Setting {
    pub scene: Option<Scene>,
    pub guard: Value,
    pub subagent: Option<&'static str>,
}

impl Setting {
    pub fn usual() -> Self {
        Self::with(Value::Null)
    }

    pub fn with(guard: Value) -> Self {
        Self { scene: Some(testing::scene()), guard, subagent: None }
    }

    pub fn closed() -> Self {
        Self::with(json!({ "mode": "closed", "writable": ["docs/**", "README.md", "CHANGELOG.md"] }))
    }

    pub fn scene(mut self, change: impl FnOnce(&mut Scene)) -> Self {
        change(self.scene.as_mut().expect("a scene"));
        self
    }

    pub fn place(self, role: PlaceRole, path: &str) -> Self {
        self.scene(|scene| scene.places.push(Place { role: role.into(), path: path.to_owned() }))
    }

    pub fn input(&self, effects: Vec<Effect>) -> Input {
        let mut input = testing::input(ActionKind::Shell, "Bash", &json!({}));
        input.scene.clone_from(&self.scene);
        input.agent.profile = json!({ "agentId": "agent", "guard": self.guard }).to_string();
        input.agent.subagent = self.subagent.map(str::to_owned);
        input.with_report("effects", Report { effects, ..Report::default() })
    }

    pub fn judge(&self, effects: Vec<Effect>) -> Vec<Finding> {
        RiskRules::default().inspect(&self.input(effects)).expect("a report").findings
    }

    /// `effects` are separated by `; `.
    pub fn findings(&self, effects: &str) -> Vec<Finding> {
        self.judge(effects.split("; ").map(effect).collect())
    }

    /// Each line is effects, ` => `, and the rules that they break or `pass`.
    #[track_caller]
    pub fn check(&self, table: &str) {
        for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let (effects, expected) = line.split_once(" => ").expect("an arrow");
            let rules: Vec<_> = self.findings(effects).into_iter().map(|finding| finding.rule).collect();
            assert_eq!(
                if rules.is_empty() { "pass".to_owned() } else { rules.join(" ") },
                expected,
                "{effects}"
            );
        }
    }
}

/// A kind, a target, traits, and details as JSON. A target with a `$` is unnamed, and `@` is the project.
fn effect(line: &str) -> Effect {
    let line = line.replace('@', "/home/dev/app");
    let (words, details) = line.split_at(line.find('{').unwrap_or(line.len()));
    let mut words = words.split_whitespace().map(str::to_owned);
    let kind = words.next().and_then(|kind| EffectKind::parse(&kind)).expect("a kind");
    let target = words.next().expect("a target");
    let target = if target.contains('$') { Target::Unnamed(target) } else { Target::Named(target) };
    Effect { traits: words.collect(), extra: details.to_owned(), ..Effect::new(kind, target, "test") }
}
