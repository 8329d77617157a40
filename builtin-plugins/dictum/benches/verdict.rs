//! What policies add to a verdict, and what loading them costs. None fires, so all are evaluated.

use std::hint::black_box;
use std::time::{Duration, Instant};

use iaga_dictum::{Dictum, Settings};
use iaga_plugin_sdk::{
    ActionKind, Baseline, Effect, EffectKind, Input, Inspector, Plugin, Report, Result, Target, Verdict,
    testing,
};
use serde_json::json;

/// One on each line. `#` stands for the policy's number, so that no two are the same.
const CONDITIONS: &str = include_str!("conditions.txt");

fn main() -> Result<()> {
    let input = input();
    println!("policies    verdict       load");
    for count in [0, 10, 100, 1_000] {
        let source: String = CONDITIONS.lines().cycle().take(count).enumerate().map(policy).collect();
        let load = || Dictum::new(Settings { source: Some(source.clone()), file: None });
        let dictum = load()?;
        assert!(dictum.inspect(&input)?.findings.is_empty());
        let verdict = fastest(|| drop(black_box(dictum.inspect(black_box(&input)))));
        let loading = fastest(|| drop(black_box(load())));
        println!("{count:>8} {verdict:>10.1?} {loading:>10.1?}");
    }
    Ok(())
}

fn policy((number, condition): (usize, &str)) -> String {
    let when = condition.replace('#', &number.to_string());
    format!("policy \"p{number}\" {{\n  when {when}\n  then block, reason=\"not in this workspace\"\n}}\n")
}

fn input() -> Input {
    let payload = json!({
        "command": "cargo test --workspace 2>&1 | tee target/test.log",
        "description": "Run the tests",
        "timeout": 120_000,
        "url": "https://ci.example.org/runs/42",
    });
    let effects = vec![
        Effect::new(EffectKind::Execute, Target::Named("cargo".into()), "cargo"),
        Effect::new(EffectKind::Write, Target::Named("/home/dev/app/target/test.log".into()), "tee"),
    ];
    let mut input = testing::input(ActionKind::Shell, "Bash", &payload)
        .with_report("effects", Report { effects, ..Report::default() });
    input.agent.workspace = json!({"workspaceId": "ws", "allowedDomains": ["api.example.com"]}).to_string();
    input.scene = Some(testing::scene());
    input.baseline = Some(Baseline { verdict: Verdict::Allow, score: 5, extra: String::new() });
    input
}

/// The mean of the fastest batch, which other work on the machine disturbs least.
fn fastest(work: impl Fn()) -> Duration {
    const BATCH: u32 = 10;
    let batch = |_| {
        let start = Instant::now();
        (0..BATCH).for_each(|_| work());
        start.elapsed() / BATCH
    };
    (0..100).map(batch).min().unwrap_or_default()
}
