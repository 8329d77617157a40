use std::io::{self, BufWriter, Write};

use clap::{Args, Subcommand};
use iaga_ledger::write_json;
use iaga_types::{AuditFilter, AuditRow, Verdict, parse_verdict, shortened};

use crate::context::Context;
use crate::exit::{DONE, Outcome};
use crate::output::{self, Format, capitalised};

#[derive(Subcommand)]
enum Command {
    /// Check every receipt, its audit row and the log, in the live ledger
    Verify(super::evidence::Verify),
}

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[arg(short, long, default_value_t = 50)]
    limit: usize,
    #[arg(short, long, value_enum, default_value_t = Format::Json, ignore_case = true)]
    format: Format,
    /// Only this agent's
    #[arg(long, value_name = "ID")]
    agent_id: Option<String>,
    /// Only allow, review or block
    #[arg(long, value_parser = parse_verdict)]
    decision: Option<Verdict>,
}

pub fn run(
    Arguments { command, limit, format, agent_id, decision }: &Arguments,
    context: &Context,
) -> Outcome {
    if let Some(Command::Verify(arguments)) = command {
        return super::evidence::verify(arguments, context);
    }
    let (ledger, filter) = (
        context.ledger()?,
        AuditFilter { agent_id: agent_id.clone(), decision: *decision, ..AuditFilter::default() },
    );
    if *format == Format::Json {
        let mut out = BufWriter::new(io::stdout().lock());
        output::unless_closed(
            write_json(ledger.audit_rows(&filter, *limit), &mut out).and_then(|()| out.flush()),
        )?;
        return DONE;
    }
    let rows = ledger.audit_rows(&filter, *limit).map(|row| row.map(cells)).collect::<Result<Vec<_>, _>>()?;
    output::table("", ["time", "agent", "tool", "verdict", "risk", "action"], rows);
    DONE
}

fn cells(row: AuditRow) -> [String; 6] {
    let action = shortened(&row.summary.unwrap_or_default(), 80);
    [
        row.timestamp,
        row.agent_id,
        row.tool_name,
        capitalised(row.decision),
        row.risk_score.to_string(),
        action,
    ]
}
