//! Judges the effects of an action. It parses no command: that is the job of `effects`.
//!
//! `docs/guard.md` is the manual.

mod agents;
mod confinement;
mod credentials;
mod findings;
mod guard;
mod judge;
mod places;
mod rules;
mod spot;

use iaga_plugin_sdk::{Input, Inspector, Memo, NoSettings, Plugin, Report, Result, Tool};

use guard::Guard;
use judge::Judge;
use places::Places;

#[derive(Default)]
pub struct RiskRules {
    guard: Memo<Guard>,
}

impl Plugin for RiskRules {
    type Settings = NoSettings;

    fn new(_: NoSettings) -> Result<Self> {
        Ok(Self::default())
    }
}

impl Inspector for RiskRules {
    fn inspect(&self, input: &Input) -> Result<Report> {
        let guard = self.guard.of(&input.agent.profile, |profile| {
            let (guard, problems) = Guard::of_profile(profile)?;
            problems.first().map_or(Ok(guard), |problem| Err(problem.to_string().into()))
        })?;
        let places = Places::of(input.scene.as_ref());
        let terms = guard.terms(&places, input.agent.subagent.as_deref());
        let is_moot = |rule: &str| {
            rule == rules::ENVIRONMENT_PRINT.name && input.action.has_note("environmentIsScrubbed")
        };
        Ok(Judge::new(input, &places, &terms)
            .findings()
            .into_iter()
            .filter(|finding| !is_moot(&finding.rule))
            .collect())
    }
}

impl Tool for RiskRules {
    fn call(&self, name: &str, arguments: &str) -> Result<Option<String>> {
        Ok(Some(match name {
            "check-profile" => serde_json::to_string(&Guard::of_profile(arguments)?.1)?,
            "confinement" => serde_json::to_string(&confinement::of(serde_json::from_str(arguments)?)?)?,
            "rules" => serde_json::to_string(rules::ALL)?,
            _ => return Ok(None),
        }))
    }
}

iaga_plugin_sdk::export!(RiskRules: Inspector, Tool);
