//! A session as the host would run it. The calls are data, and nothing executes them.

use iaga_effects::Effects;
use iaga_flow::Flow;
use iaga_injection::Injection;
use iaga_plugin_sdk::{ActionKind, Input, Inspector, Report, Result, testing};
use iaga_risk_rules::RiskRules;
use iaga_secrets::Secrets;
use serde_json::{Value, json};

#[derive(Clone, Default)]
pub struct Session {
    pub state: Vec<u8>,
    pub writes: usize,
}

impl Session {
    /// The report of `flow`.
    pub fn take(&mut self, input: &Input) -> Result<Report> {
        let mut input = Input { state: self.state.clone(), ..input.clone() };
        if input.phase == "result" {
            input = input.clone().with_report("injection", Injection::default().inspect(&input)?);
        } else {
            input = input.clone().with_report("effects", Effects.inspect(&input)?);
            input = input.clone().with_report("risk-rules", RiskRules::default().inspect(&input)?);
        }
        let report = Flow.inspect(&input.clone().with_report("secrets", Secrets.inspect(&input)?))?;
        if let Some(state) = &report.state {
            (self.state, self.writes) = (state.clone(), self.writes + 1);
        }
        Ok(report)
    }
}

pub fn call(kind: ActionKind, tool: &str, payload: Value) -> Input {
    let mut scene = testing::scene();
    scene.extra = json!({ "remotes": ["github.com"] }).to_string();
    Input { scene: Some(scene), ..testing::input(kind, tool, &payload) }
}

pub fn shell(command: &str) -> Input {
    call(ActionKind::Shell, "Bash", json!({ "command": command }))
}

pub fn fetch(url: &str) -> Input {
    call(ActionKind::Http, "WebFetch", json!({ "url": url, "prompt": "What does it say?" }))
}
