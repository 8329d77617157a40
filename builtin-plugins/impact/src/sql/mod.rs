//! What an action would change in a database.
//!
//! The parser gives the tables and the extent. The effects say whether a text of a command line
//! reaches a database at all, and stand in for what does not parse.

mod command_line;
mod conditions;
mod parse;
mod statements;

use std::collections::BTreeSet;

use iaga_plugin_sdk::traits::{DESTROYS, WRITES};
use iaga_plugin_sdk::{ActionKind, EffectKind};
use serde::Serialize;

use crate::action::{Action, Effect};
use crate::assessment::shown;
use crate::consequence::{Consequence, Severity};
use parse::Reader;

const QUERY_KEYS: &[&str] = &["query", "sql", "statement", "statements"];
const UNKNOWN: &str = "UNKNOWN";
const NO_TABLE: &str = "(unknown)";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Operation {
    op_type: String,
    table: String,
    /// The most rows that the text allows, where it proves a number.
    pub estimated_rows: Option<u64>,
    reversible: bool,
    /// Values, a limit or a condition on a column keep it from every row.
    bounded: bool,
    #[serde(skip)]
    pub severity: Severity,
}

pub fn operations(action: &Action<'_>) -> Vec<Operation> {
    let effects: Vec<_> = action.effects.iter().filter(|effect| effect.kind == EffectKind::Sql).collect();
    let is_query = action.action_type == ActionKind::DbQuery
        || action.payload.contains_key("sql")
        || !effects.is_empty();
    let mut reader = Reader::default();
    let queries = if is_query { action.texts(QUERY_KEYS) } else { Vec::new() };
    let mut found: Vec<_> = queries.iter().flat_map(|query| reader.read(query)).collect();
    if queries.is_empty() && !effects.is_empty() {
        let targets: BTreeSet<_> = effects.iter().map(|effect| effect.target.to_lowercase()).collect();
        found = command_line::operations(action, &mut reader);
        found.retain(|operation| operation.names().any(|name| targets.contains(&name)));
    }

    let changed: BTreeSet<_> = found.iter().flat_map(Operation::names).collect();
    let destroyed: BTreeSet<_> =
        found.iter().filter(|operation| operation.looks_destructive()).flat_map(Operation::names).collect();
    let is_missed = |effect: &&&Effect| {
        !(if effect.is(DESTROYS) { &destroyed } else { &changed }).contains(&effect.target.to_lowercase())
    };
    let missed = effects.iter().filter(is_missed);
    // Of a query that parsed, the parser knows better, unless another dialect would see a loss of data.
    let is_understood = !queries.is_empty() && found.iter().all(|operation| operation.op_type != UNKNOWN);
    let missed = missed.filter(|effect| !is_understood || effect.is(DESTROYS));
    found.extend(missed.map(|effect| Operation::of_effect(effect)));
    found
}

impl Operation {
    /// One that is neither bounded nor reversible, until it is shown to be.
    fn new(op_type: &str, table: &str, severity: Severity) -> Self {
        let (op_type, table) = (shown(op_type), shown(table));
        Self { op_type, table, estimated_rows: None, reversible: false, bounded: false, severity }
    }

    fn unknown() -> Self {
        Self::new(UNKNOWN, NO_TABLE, Severity::High)
    }

    fn of_effect(effect: &Effect) -> Self {
        match effect.named {
            _ if effect.is(DESTROYS) => Self::new("DESTROY", &effect.target, Severity::Critical),
            true if effect.is(WRITES) => Self::new("WRITE", &effect.target, Severity::Medium),
            _ => Self::unknown(),
        }
    }

    /// To `effects`, which takes no `LIMIT` for a bound.
    fn looks_destructive(&self) -> bool {
        self.severity == Severity::Critical || (self.op_type != "INSERT" && self.estimated_rows.is_some())
    }

    /// The parts of a qualified name.
    fn names(&self) -> impl Iterator<Item = String> {
        self.table.split('.').map(str::to_lowercase)
    }

    pub fn consequence(&self) -> Consequence {
        let Self { op_type, table, severity, reversible, .. } = self;
        let text = match (op_type.as_str(), self.estimated_rows) {
            (UNKNOWN, _) => "Runs a query whose changes cannot be read beforehand".to_owned(),
            ("DESTROY", _) => format!("Drops, empties or overwrites {table}"),
            ("WRITE", _) => format!("Changes data in {table}"),
            _ if table == NO_TABLE => format!("Runs {op_type}"),
            (_, Some(1)) => format!("Runs {op_type} on {table}, for 1 row at most"),
            (_, Some(rows)) => format!("Runs {op_type} on {table}, for {rows} rows at most"),
            ("UPDATE" | "DELETE", _) if self.bounded => {
                format!("Runs {op_type} on the matching rows of {table}")
            }
            ("UPDATE" | "DELETE", _) => format!("Runs {op_type} on {table}, with nothing to bound its rows"),
            _ => format!("Runs {op_type} on {table}"),
        };
        Consequence { severity: *severity, reversible: *reversible, text }
    }
}
