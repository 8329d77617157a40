//! Holds an action against its agent's profile and workspace.

mod checks;
mod host;
mod protocol;
mod rules;
mod terms;
mod verify;

use iaga_plugin_sdk::{Input, Inspector, Memo, NoSettings, Plugin, Report, Result, Tool};
use serde::Serialize;

use checks::Checks;
use terms::{Profile, Workspace, allows};

const TEMPLATES: &str = include_str!("../templates.json");

#[derive(Default)]
pub struct Access {
    profile: Memo<Profile>,
    workspace: Memo<Workspace>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Facts<'a> {
    protocol: &'a str,
    schema_validation: SchemaValidation<'a>,
    secret_plan: SecretPlan<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SchemaValidation<'a> {
    tool_name: &'a str,
    valid: bool,
    findings: Vec<String>,
}

#[derive(Serialize)]
struct SecretPlan<'a> {
    approved: Vec<&'a str>,
    denied: Vec<&'a str>,
}

impl Plugin for Access {
    type Settings = NoSettings;

    fn new(_: NoSettings) -> Result<Self> {
        Ok(Self::default())
    }
}

impl Inspector for Access {
    fn inspect(&self, input: &Input) -> Result<Report> {
        let profile = self.profile.of(&input.agent.profile, |text| Ok(serde_json::from_str(text)?))?;
        let workspace = self.workspace.of(&input.agent.workspace, |text| Ok(serde_json::from_str(text)?))?;
        let (action, payload) = (&input.action, input.payload()?);
        let protocol = protocol::of(input);
        let schema_problems = protocol::schema_problems(protocol, &action.tool, &payload);
        let (approved, denied): (Vec<_>, Vec<_>) = (action.requested_secrets.iter().map(String::as_str))
            .partition(|secret| allows(&profile.approved_secrets, secret));

        let mut checks = Checks::new(action, &profile, &workspace);
        checks.protocol(protocol, &schema_problems);
        checks.tool();
        checks.destination(&payload);
        checks.secrets(&denied);
        rules::apply(input, &profile, &workspace, &mut checks.findings)?;
        // After the rules, so that none lifts it.
        checks.definition();

        let schema_validation = SchemaValidation {
            tool_name: &action.tool,
            valid: schema_problems.is_empty(),
            findings: schema_problems,
        };
        let facts = Facts { protocol, schema_validation, secret_plan: SecretPlan { approved, denied } };
        Ok(Report { findings: checks.findings, facts: serde_json::to_string(&facts)?, ..Report::default() })
    }
}

impl Tool for Access {
    fn call(&self, name: &str, arguments: &str) -> Result<Option<String>> {
        Ok(Some(match name {
            "check-workspace" => {
                let workspace: serde_json::Value = serde_json::from_str(arguments)?;
                let rules = workspace.as_object().ok_or("a workspace must be an object")?.get("rules");
                serde_json::to_string(&rules::read(rules.unwrap_or_default()).1)?
            }
            "templates" => TEMPLATES.to_owned(),
            "verify" => serde_json::to_string(&verify::verify(&serde_json::from_str(arguments)?))?,
            _ => return Ok(None),
        }))
    }
}

iaga_plugin_sdk::export!(Access: Inspector, Tool);
