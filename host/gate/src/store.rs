//! Moves profiles, workspaces and overrides into the ledger and out of it.

use iaga_config::{Config, ConfigFile};
use iaga_ledger::{Change, Ledger, Result, StoredProfile};
use iaga_types::{Override, Rule, Workspace};
use jiff::{SignedDuration, Timestamp};

const DEMO: &str = include_str!("demo.yaml");

/// Replaces the stored profiles and workspaces that have the same ids.
pub fn import(ledger: &Ledger, config: &Config) -> Result<()> {
    ledger.change(|change| {
        for profile in &config.profiles {
            change.put(&StoredProfile { profile: profile.clone(), demo: false })?;
        }
        config.workspaces.iter().try_for_each(|workspace| put_workspace(change, workspace.clone()).map(drop))
    })
}

/// Rules that were added one by one stay, unless the workspace brings its own.
pub fn put_workspace(change: &Change<'_>, mut workspace: Workspace) -> Result<Workspace> {
    if workspace.rules.is_empty() {
        workspace.rules =
            change.get::<Workspace>(&workspace.workspace_id)?.map(|old| old.rules).unwrap_or_default();
    }
    change.put(&workspace).map(|()| workspace)
}

pub fn export(ledger: &Ledger) -> Result<Config> {
    let rules = ledger.rules()?;
    Ok(Config::new(rules.profiles.into_iter().map(|stored| stored.profile).collect(), rules.workspaces))
}

/// Keeps whatever the operator has stored under the same ids.
pub fn seed_demo(ledger: &Ledger) -> Result<()> {
    let demo = ConfigFile::parse("demo.yaml".as_ref(), DEMO.to_owned()).expect("the demo config is valid");
    let Config { profiles, workspaces, .. } = demo.config;
    ledger.change(|change| {
        for profile in profiles {
            change.put_if_absent(StoredProfile { profile, demo: true })?;
        }
        workspaces.into_iter().try_for_each(|workspace| change.put_if_absent(workspace).map(drop))
    })
}

/// What a person says when they lift a rule.
pub struct OverrideRequest {
    pub agent_id: Option<String>,
    pub reason: String,
    pub person: String,
    pub duration: SignedDuration,
}

pub fn add_override(ledger: &Ledger, rule: &Rule, request: OverrideRequest) -> Result<Override> {
    let OverrideRequest { agent_id, reason, person, duration } = request;
    let created_at = Timestamp::now();
    let lift = Override {
        id: uuid::Uuid::new_v4().simple().to_string()[..12].to_owned(),
        plugin: rule.plugin.clone(),
        rule: rule.rule.clone(),
        agent_id,
        reason,
        person,
        created_at,
        expires_at: created_at + duration,
        ended: false,
    };
    ledger.change(|change| change.put(&lift))?;
    Ok(lift)
}

/// Ends an active override now, and returns whether there was one. Its record stays.
pub fn end_override(ledger: &Ledger, id: &str) -> Result<bool> {
    let now = Timestamp::now();
    ledger.change(|change| {
        let found = change.all::<Override>()?.into_iter().find(|lift| lift.id == id && !lift.is_over(now));
        found.map_or(Ok(false), |lift| {
            change.put(&Override { expires_at: now, ended: true, ..lift }).map(|()| true)
        })
    })
}
