//! `iaga override`.

use std::io;

use anyhow::{Context as _, Result, bail};
use clap::Args;
use iaga_gate::store::{self, OverrideRequest};
use iaga_gate::{Door, PluginSet};
use iaga_ledger::Ledger;
use iaga_types::{Override, Rule, check_identifier, parse_duration};
use jiff::{SignedDuration, Timestamp};

use crate::context::{Context, Rules};
use crate::exit::{DONE, Outcome, fail};
use crate::output::{self, say};

/// For longer, change the rule's verdict in the config.
const LONGEST: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Args)]
pub struct Arguments {
    /// As a refusal names it: RULE or PLUGIN[RULE]. `iaga plugins rules` lists them
    #[arg(required_unless_present_any = ["list", "end"], requires = "reason")]
    rule: Option<String>,
    /// Why. It goes into each receipt that the override changes
    #[arg(long)]
    reason: Option<String>,
    /// How long, up to 7d
    #[arg(long = "for", value_name = "TIME", default_value = "15m", value_parser = parse_duration)]
    duration: SignedDuration,
    /// Only for this agent
    #[arg(long, value_name = "ID")]
    agent_id: Option<String>,
    /// Show the overrides in force
    #[arg(long, conflicts_with_all = ["rule", "end"])]
    list: bool,
    /// End an override now
    #[arg(long, value_name = "ID", conflicts_with = "rule")]
    end: Option<String>,
}

pub fn run(arguments: Arguments, context: &Context) -> Outcome {
    let Arguments { rule, reason, duration, agent_id, end, .. } = arguments;
    let (Some(name), Some(reason)) = (rule, reason) else {
        let ledger = context.ledger()?;
        return end.map_or_else(|| list(&ledger), |id| end_now(&ledger, &id));
    };
    check_identifier("--reason", &reason)?;
    if duration > LONGEST {
        return fail(
            2,
            "--for is limited to 7d. For longer, set the rule's verdict under guard.rules in the config",
        );
    }
    if !output::is_at_terminal() {
        return fail(
            1,
            "an override needs a person at a terminal, so that an agent cannot lift a rule itself",
        );
    }
    let rule = find_rule(&name, context)?;
    say!("This lifts {}[{}] ({}) for {duration:#}. Type yes to go on.", rule.plugin, rule.rule, rule.message);
    let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
    if !["y", "yes"].contains(&answer.trim().to_lowercase().as_str()) {
        return fail(1, "nothing was lifted");
    }
    let person = crate::context::person();
    let lift = store::add_override(
        &context.ledger()?,
        &rule,
        OverrideRequest { agent_id, reason, person, duration },
    )?;
    say!("Lifted until {:.0}. To end it sooner: iaga override --end {}", lift.expires_at, lift.id);
    DONE
}

pub fn table(indent: &str, overrides: &[Override]) {
    let cells = |lift: &Override| {
        let (rule, agent) =
            (format!("{}[{}]", lift.plugin, lift.rule), lift.agent_id.as_deref().unwrap_or("all"));
        [&lift.id, &rule, agent, &format!("{:.0}", lift.expires_at), &lift.person, &lift.reason]
            .map(str::to_owned)
    };
    output::table(indent, ["id", "rule", "agent", "until", "by", "reason"], overrides.iter().map(cells));
}

fn list(ledger: &Ledger) -> Outcome {
    let mut overrides = ledger.rules()?.overrides;
    overrides.retain(|lift| !lift.is_over(Timestamp::now()));
    if overrides.is_empty() {
        say!("No override is in force.");
    } else {
        table("", &overrides);
    }
    DONE
}

fn end_now(ledger: &Ledger, id: &str) -> Outcome {
    if !store::end_override(ledger, id)? {
        return fail(1, format!("no override in force has the id {id}"));
    }
    say!("Ended.");
    DONE
}

/// A plugin that lists no rules, such as a policy, may have any.
fn find_rule(name: &str, context: &Context) -> Result<Rule> {
    let rules = PluginSet::load(&context.setup(Door::Hook, Rules::default())?)?.rules()?;
    let (plugin, rule) = name
        .strip_suffix(']')
        .and_then(|name| name.split_once('['))
        .map_or((None, name), |(plugin, rule)| (Some(plugin), rule));
    if let Some(plugin) = plugin.filter(|plugin| rules.iter().all(|known| known.plugin != *plugin)) {
        let message = "a rule that its plugin does not list".to_owned();
        return Ok(Rule { plugin: plugin.to_owned(), rule: rule.to_owned(), message, ..Rule::default() });
    }
    let mut named = rules
        .into_iter()
        .filter(|known| known.rule == rule && plugin.is_none_or(|plugin| known.plugin == plugin));
    let found =
        named.next().with_context(|| format!("no rule is named {name}. `iaga plugins rules` lists them"))?;
    if let Some(other) = named.next() {
        bail!("write {}[{rule}] or {}[{rule}]", found.plugin, other.plugin);
    }
    Ok(found)
}
