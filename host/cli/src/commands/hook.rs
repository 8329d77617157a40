use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use iaga_gate::Door;
use iaga_hook::Agent;

use crate::context::{Context, Rules};

#[derive(Args)]
pub struct Arguments {
    #[arg(value_parser = agent_parser())]
    agent: Agent,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(Arguments { agent, rules }: Arguments, context: &Context) -> ! {
    match context.setup(Door::Hook, rules) {
        Ok(setup) => iaga_hook::run(agent, setup),
        Err(error) => iaga_hook::refuse(agent, &format!("{error:#}")),
    }
}

pub fn agent_parser() -> impl TypedValueParser<Value = Agent> {
    PossibleValuesParser::new(Agent::ALL.map(Agent::name))
        .try_map(|name| Agent::ALL.into_iter().find(|agent| agent.name() == name).ok_or("unknown agent"))
}
