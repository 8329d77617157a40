use std::sync::Arc;

use clap::Subcommand;
use iaga_gate::reviews::{self, Resolution, ResolveError};
use iaga_hook::explain;
use iaga_ledger::{Ledger, ReviewFilter, write_json};
use iaga_types::{Review, ReviewStatus, shortened};
use jiff::Timestamp;

use crate::context::{Context, person};
use crate::exit::{DONE, Outcome};
use crate::output::{self, Format, say};

#[derive(Subcommand)]
pub enum Command {
    /// Show the actions that wait for a person
    List {
        /// Resolved ones too
        #[arg(long)]
        all: bool,
        #[arg(short, long, value_enum, default_value_t = Format::Table, ignore_case = true)]
        format: Format,
    },
    /// Show one, with its whole action, its effects and its findings
    Show { id: String },
    /// Let that exact action through once, when its agent sends it again
    Approve { id: String },
    /// Refuse it
    Reject { id: String },
}

pub fn run(command: Command, context: &Context) -> Outcome {
    match command {
        Command::List { all, format } => list(&context.ledger()?, all, format),
        Command::Show { id } => show(context.ledger()?.review(&id)?.ok_or(ResolveError::Unknown(id))?),
        Command::Approve { id } => resolve(&id, true, context),
        Command::Reject { id } => resolve(&id, false, context),
    }
}

fn list(ledger: &Ledger, all: bool, format: Format) -> Outcome {
    let reviews = ledger
        .reviews(ReviewFilter { status: (!all).then_some(ReviewStatus::Pending), ..ReviewFilter::default() });
    if format == Format::Json {
        output::unless_closed(write_json(reviews, &mut std::io::stdout().lock()))?;
        return DONE;
    }
    let cells = |Review { id, status, agent_id, tool_name, risk_score, payload, .. }| {
        [
            id,
            status.to_string(),
            agent_id,
            tool_name,
            risk_score.to_string(),
            shortened(payload.as_ref().map_or("", |text| text.get()), 80),
        ]
    };
    match reviews.map(|review| review.map(cells)).collect::<Result<Vec<_>, _>>()? {
        rows if rows.is_empty() => say!("No review is waiting."),
        rows => output::table("", ["id", "status", "agent", "tool", "risk", "action"], rows),
    }
    DONE
}

fn show(review: Review) -> Outcome {
    say!(
        "Review {} is {}. {} asked at {} for:",
        review.id,
        review.status,
        review.agent_id,
        review.created_at
    );
    say!("  {} {}", review.tool_name, review.payload.as_ref().map_or("(not kept)", |text| text.get()));
    say_what_the_approval_allows(&review);
    super::check::print_effects(review.effects);
    say!("Findings:");
    review
        .findings
        .iter()
        .for_each(|finding| output::lines(&format!("  {}", explain(finding).replace('\n', "\n  "))));
    DONE
}

fn resolve(id: &str, approves: bool, context: &Context) -> Outcome {
    let (ledger, signer) = super::evidence::open(context)?;
    let resolution = Resolution {
        approves,
        person: format!("{} (command line)", person()),
        valid_for: context.plain()?.environment.approval_ttl,
    };
    let review = reviews::resolve(&ledger, Arc::new(signer), id, resolution)?;
    say!("Review {id} is {}.", review.status);
    say_what_the_approval_allows(&review);
    DONE
}

fn say_what_the_approval_allows(review: &Review) {
    let now = Timestamp::now();
    match (&review.released_at, review.expires_at) {
        (Some(time), _) => say!("The approval was used at {time}."),
        (None, Some(end)) if review.releases_at(now) => {
            say!("{} can send that action once more, until {end:.0}.", review.agent_id);
        }
        (None, Some(end)) if end <= now => say!("The approval expired unused at {end:.0}."),
        (None, Some(_)) => {
            say!("The approval does not hold: it is dated {}, ahead of this clock.", review.updated_at);
        }
        (None, None) => {}
    }
}
