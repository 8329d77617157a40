//! What every handler shares.

use std::sync::Arc;

use iaga_config::ServerSettings;
use iaga_gate::{Decision, Gate};
use iaga_ledger::Stored;
use iaga_outbox::Outbox;
use iaga_types::Request;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::runtime::Handle;

use crate::auth::Caller;
use crate::error::Result;
use crate::judging::{self, Judging};
use crate::reply::NoContent;

/// The rest serve the other routes, however slow verdicts are.
pub const BLOCKING_THREADS: usize = judging::MAX_REPEATS + 32;

pub struct App {
    pub outbox: Outbox,
    pub gate: Arc<Gate>,
    pub settings: ServerSettings,
    /// The one whose threads do the work that blocks, whichever lane asks for it.
    pub runtime: Handle,
    judging: Judging,
}

pub type Shared = axum::extract::State<Arc<App>>;

impl App {
    pub fn new(gate: Gate, settings: ServerSettings, runtime: Handle) -> std::io::Result<Arc<Self>> {
        let gate = Arc::new(gate);
        let judging = Judging::start(Arc::clone(&gate), runtime.clone())?;
        Ok(Arc::new(Self { outbox: Outbox::start(&gate, &settings)?, gate, settings, runtime, judging }))
    }

    /// For work that waits on the database or runs a plugin.
    pub async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Gate) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let gate = Arc::clone(&self.gate);
        self.runtime.spawn_blocking(move || work(&gate)).await?
    }

    /// Calls a plugin's tool.
    pub async fn ask<T: DeserializeOwned + Send + 'static>(
        &self,
        plugin: &'static str,
        function: &'static str,
        arguments: impl Serialize + Send + 'static,
    ) -> Result<T> {
        self.blocking(move |gate| Ok(gate.judge().plugins.call(plugin, function, &arguments)?)).await
    }

    pub async fn store<T: Stored + Send + 'static>(&self, item: T) -> Result<T> {
        self.blocking(|gate| Ok(gate.ledger.change(|change| change.put(&item)).map(|()| item)?)).await
    }

    /// Succeeds whether or not it was there.
    pub async fn remove<T: Stored>(&self, id: String) -> Result<NoContent> {
        self.blocking(move |gate| {
            Ok(gate.ledger.change(|change| change.remove::<T>(&id)).map(|_| NoContent)?)
        })
        .await
    }

    pub async fn decide(&self, caller: Caller, request: Request) -> Result<Decision> {
        caller.check_speaks_for(&request.agent_id)?;
        self.judging.decide(request, caller.0).await
    }
}
