//! One configured instance of a plugin, in a store of its own.

use std::sync::Arc;

use iaga_types::Limits;
use wasmtime::{CallHook, Module, Store};

use crate::bindings::tool::CallError;
use crate::bindings::types::{Input, Report};
use crate::failure::{Cause, Failure};
use crate::host::{Circumstances, Host, Inference};
use crate::tape::Tape;
use crate::{Endpoint, Event, HttpRequest, component, module};

/// WebAssembly memory never shrinks, so an instance that has grown by this much is not kept.
const MAX_KEPT_GROWTH_BYTES: usize = 4 << 20;

/// All that is needed to make instances of one plugin.
pub struct Template {
    pub program: Program,
    pub settings: String,
    pub limits: Limits,
    pub inference: Arc<dyn Inference>,
}

pub enum Program {
    Component(Box<component::Linked>),
    Module(Module),
}

pub struct Instance {
    store: Store<Host>,
    exports: component::Exports,
    core: Option<module::Exports>,
    configured_bytes: usize,
}

/// What one call took.
#[derive(Debug, Default)]
pub struct Spent {
    pub fuel: u64,
    pub memory_bytes: usize,
    /// What its imports answered, if that was recorded.
    pub answers: Vec<(String, serde_json::Value)>,
}

impl Template {
    pub fn is_tool(&self) -> bool {
        matches!(&self.program, Program::Component(linked) if linked.tool.is_some())
    }

    /// It learns nothing of the call that it is made for, so that it equals a warm instance.
    pub fn instantiate(&self) -> Result<Box<Instance>, Failure> {
        let engine = match &self.program {
            Program::Component(linked) => linked.pre.engine(),
            Program::Module(module) => module.engine(),
        };
        let mut store = Store::new(engine, Host::new(self.limits, Arc::clone(&self.inference)));
        store.limiter(|host| host);
        // Our own imports look at the deadline themselves, since a hook slows every string that is passed.
        if matches!(&self.program, Program::Component(linked) if linked.with_wasi) {
            store.call_hook(|store, hook| match hook {
                CallHook::CallingHost => store.data().check_deadline(),
                _ => Ok(()),
            });
        }
        store.set_hostcall_fuel(store.data().report_bytes());
        let circumstances = Circumstances { payload_bytes: self.settings.len(), ..Circumstances::default() };
        let (configured, core) = call(&mut store, circumstances, |store| match &self.program {
            Program::Component(linked) => Ok((linked.instantiate(store, &self.settings)?, None)),
            Program::Module(module) => {
                Ok((Ok(component::Exports::default()), Some(module::Exports::instantiate(module, store)?)))
            }
        })?;
        let exports = configured.map_err(|message| Failure::new(Cause::Settings, &message))?;
        Ok(Box::new(Instance { configured_bytes: store.data().allocated_bytes, store, exports, core }))
    }
}

impl Instance {
    pub fn inspect(
        &mut self,
        input: &Input,
        circumstances: Circumstances,
        tape: Tape,
    ) -> Result<Report, Failure> {
        self.store.data_mut().tape = tape;
        let report =
            call(&mut self.store, circumstances, |store| match (&self.exports.inspector, &self.core) {
                (Some(inspector), _) => inspector.call_inspect(store, input),
                (None, Some(core)) => core.inspect(store, input).map(Ok),
                (None, None) => Ok(Ok(Report::empty())),
            });
        report?.map_err(|message| Failure::new(Cause::Error, &message))
    }

    /// `None` when the plugin has no such function.
    pub fn call_tool(&mut self, name: &str, arguments: &str) -> Result<Option<String>, Failure> {
        let Some(tool) = &self.exports.tool else { return Ok(None) };
        let circumstances = Circumstances { payload_bytes: arguments.len(), ..Circumstances::default() };
        let arguments = arguments.to_owned();
        match call(&mut self.store, circumstances, |store| tool.call_call(store, name, &arguments))? {
            Ok(json) => Ok(Some(json)),
            Err(CallError::Unknown) => Ok(None),
            Err(CallError::Failed(message)) => Err(Failure::new(Cause::Error, &message)),
        }
    }

    pub fn render(&mut self, event: &Event, endpoint: &Endpoint) -> Result<Option<HttpRequest>, Failure> {
        let sink = self.exports.sink.as_ref().ok_or_else(|| Failure::new(Cause::Load, "it is no sink"))?;
        let circumstances = Circumstances {
            time_ms: event.time_ms,
            payload_bytes: event.body.len(),
            ..Circumstances::default()
        };
        call(&mut self.store, circumstances, |store| sink.call_render(store, event, endpoint))?
            .map_err(|message| Failure::new(Cause::Error, &message))
    }

    /// By the last call.
    pub fn spent(&mut self) -> Spent {
        let answers = match std::mem::take(&mut self.store.data_mut().tape) {
            Tape::Recording(answers) => answers,
            Tape::Off | Tape::Playing(_) => Vec::new(),
        };
        let host = self.store.data();
        Spent {
            fuel: host.fuel().saturating_sub(self.store.get_fuel().unwrap_or(0)),
            memory_bytes: host.allocated_bytes,
            answers,
        }
    }

    pub fn is_worth_keeping(&self) -> bool {
        self.store.data().allocated_bytes - self.configured_bytes <= MAX_KEPT_GROWTH_BYTES
    }
}

fn call<T>(
    store: &mut Store<Host>,
    circumstances: Circumstances,
    function: impl FnOnce(&mut Store<Host>) -> wasmtime::Result<T>,
) -> Result<T, Failure> {
    store.data_mut().begin_call(circumstances);
    let result = store.set_fuel(store.data().fuel()).and_then(|()| function(store));
    result.map_err(|error| Failure::from_engine(&error, &store.data().said()))
}
