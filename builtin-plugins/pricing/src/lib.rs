//! Prices the usage that a caller reports, and stops a session that has spent its budget.

mod budget;
mod calendar;
mod litellm;
mod money;
mod names;
mod table;
mod tariff;

use std::cell::OnceCell;

use iaga_plugin_sdk::{Input, Inspector, Plugin, Price, Report, Result, Tool};
use serde::{Deserialize, Serialize};

use money::Micros;
use table::Table;
use tariff::Tokens;

pub struct Pricing {
    budget: Option<Micros>,
    /// The operator's table, or else the built-in one, which is read when it is first needed.
    table: OnceCell<Table>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Settings {
    pub session_budget_usd: Option<f64>,
    /// The text of a pricing file, as JSON.
    pub table: Option<String>,
    /// The pricing file's name, for error messages.
    pub file: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Usage {
    provider: String,
    model: String,
    prompt_tokens: Option<u64>,
    cache_read_tokens: Option<u64>,
    cache_write_tokens: Option<u64>,
    completion_tokens: Option<u64>,
    total_tokens: Option<u64>,
    cost_usd: Option<f64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Facts {
    /// Before this action.
    session_cost_usd: Micros,
    budget_usd: Option<Micros>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TableView<'a> {
    pricing: &'a Table,
    builtin_effective_date: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct BudgetView {
    session_limit_usd: Option<Micros>,
}

impl Plugin for Pricing {
    type Settings = Settings;

    fn new(Settings { session_budget_usd, table, file }: Settings) -> Result<Self> {
        if session_budget_usd.is_some_and(|usd| usd <= 0.0) {
            return Err("sessionBudgetUsd must be a positive number, such as 5.00".into());
        }
        let table = table.as_deref().map(Table::parse).transpose();
        let table =
            table.map_err(|error| format!("{}: {error}", file.as_deref().unwrap_or("price table")))?;
        Ok(Self {
            budget: session_budget_usd.map(Micros::from_usd),
            table: table.map_or_else(OnceCell::new, OnceCell::from),
        })
    }
}

impl Inspector for Pricing {
    fn inspect(&self, input: &Input) -> Result<Report> {
        let spent = budget::spent(&input.state)?;
        let mut report: Report =
            self.budget.and_then(|limit| budget::overspent(spent, limit)).into_iter().collect();
        report.facts = serde_json::to_string(&Facts { session_cost_usd: spent, budget_usd: self.budget })?;
        if input.action.usage.is_empty() {
            return Ok(report);
        }

        let usage: Usage =
            table::from_json(&input.action.usage).map_err(|error| format!("usage: {error}"))?;
        let (cost, source) = self.cost(&usage, input.time_ms).unwrap_or_else(|| {
            report.findings.extend(self.budget.map(|_| budget::unpriced(&usage.model)));
            (Micros(0), "unpriced")
        });
        // What an answer from a cache would have cost is a saving, and no spend.
        let is_saved = input.action.has_note("cacheHit");
        let source = if is_saved { "cache" } else { source };
        report.price = Some(Price { cost_micros: cost.0, source: source.to_owned(), extra: String::new() });
        report.state = (cost > Micros(0) && !is_saved).then(|| budget::state(spent + cost));
        Ok(report)
    }
}

impl Tool for Pricing {
    fn call(&self, name: &str, _: &str) -> Result<Option<String>> {
        Ok(Some(match name {
            "table" => serde_json::to_string(&TableView {
                pricing: self.table(),
                builtin_effective_date: table::BUILT_IN_DATE,
            })?,
            "budget" => serde_json::to_string(&BudgetView { session_limit_usd: self.budget })?,
            "rules" => serde_json::to_string(&budget::RULES)?,
            _ => return Ok(None),
        }))
    }
}

impl Pricing {
    fn table(&self) -> &Table {
        self.table.get_or_init(Table::built_in)
    }

    /// The cost and its source.
    fn cost(&self, usage: &Usage, time_ms: u64) -> Option<(Micros, &'static str)> {
        let (cost, source) = match usage.cost_usd {
            Some(usd) => (Micros::from_usd(usd), "caller"),
            None => {
                let tokens = usage.tokens()?;
                (self.table().cost(&usage.provider, &usage.model, tokens, time_ms)?, "pricing_table")
            }
        };
        Some((cost.min(Micros::MAX_FOR_ONE_CALL), source))
    }
}

impl Usage {
    /// `None` when input cannot be told from output.
    fn tokens(&self) -> Option<Tokens> {
        let rest = |known: u64| self.total_tokens.unwrap_or(0).saturating_sub(known);
        let (prompt, output) = match (self.prompt_tokens, self.completion_tokens) {
            (Some(prompt), Some(output)) => (prompt, output),
            (Some(prompt), None) => (prompt, rest(prompt)),
            (None, Some(output)) => (rest(output), output),
            (None, None) => return None,
        };
        let cache_read = self.cache_read_tokens.unwrap_or(0);
        Some(Tokens { prompt, cache_read, cache_write: self.cache_write_tokens.unwrap_or(0), output })
    }
}

iaga_plugin_sdk::export!(Pricing: Inspector, Tool);
