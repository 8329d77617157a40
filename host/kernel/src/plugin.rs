//! A loaded plugin: checked against its manifest and grants, compiled and configured.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};
use std::time::Instant;

use iaga_supply_chain::{Attestation, Manifest, Unverified, VerifiedPlugin, grantable};
use iaga_types::{Grant, LoadError, PluginOptions};
use parking_lot::Mutex;
use wasmtime::ensure;

use crate::bindings::types::{Input, Report};
use crate::cache::Code;
use crate::component::Linked;
use crate::failure::{Cause, Failure};
use crate::host::{Circumstances, Inference};
use crate::instance::{Instance, Program, Template};
use crate::report;
use crate::{Call, Endpoint, Event, HttpRequest, Kernel, Spent};

const MAX_IDLE_INSTANCES: usize = 8;

/// A plugin that the operator wants loaded.
#[derive(Clone)]
pub struct Candidate {
    pub plugin: VerifiedPlugin,
    pub options: PluginOptions,
    /// Where it came from, for people.
    pub path: String,
}

pub struct Plugin {
    pub options: PluginOptions,
    pub path: String,
    verified: VerifiedPlugin,
    kernel: Arc<Kernel>,
    inference: Arc<dyn Inference>,
    /// Made on first use, so that a hook pays only for the plugins that apply to its call.
    template: OnceLock<Result<Template, String>>,
    /// Each with the thread that used it last.
    idle: Mutex<Vec<(ThreadId, Box<Instance>)>>,
    pub totals: Totals,
}

/// Of the inspections since it was loaded.
#[derive(Debug, Default)]
pub struct Totals {
    pub calls: AtomicU64,
    pub failures: AtomicU64,
    pub total_nanos: AtomicU64,
}

impl Plugin {
    pub fn new(candidate: Candidate, kernel: Arc<Kernel>, inference: Arc<dyn Inference>) -> Self {
        let Candidate { plugin: verified, options, path } = candidate;
        Self {
            options,
            path,
            verified,
            kernel,
            inference,
            template: OnceLock::new(),
            idle: Mutex::default(),
            totals: Totals::default(),
        }
    }

    /// The same plugin with one setting changed. It starts with no instances.
    pub(crate) fn with_setting(&self, key: &str, value: Option<serde_json::Value>) -> Self {
        let mut options = self.options.clone();
        options.settings.remove(key);
        options.settings.extend(value.map(|value| (key.to_owned(), value)));
        let candidate = Candidate { plugin: self.verified.clone(), options, path: self.path.clone() };
        Self::new(candidate, Arc::clone(&self.kernel), Arc::clone(&self.inference))
    }

    pub fn attestation(&self) -> &Attestation {
        self.verified.attestation()
    }

    pub fn manifest(&self) -> &Manifest {
        self.verified.manifest()
    }

    pub fn name(&self) -> &str {
        &self.manifest().name
    }

    /// What its manifest needs, and what the operator has added.
    pub fn needs(&self) -> impl Iterator<Item = &String> {
        self.manifest().needs.iter().chain(&self.options.needs)
    }

    pub fn has_settings(&self) -> bool {
        !self.options.settings.is_empty()
    }

    /// Some request could reach it. None does while it waits for settings.
    pub fn may_inspect(&self) -> bool {
        self.is_inspector() && self.manifest().applies_to.is_met(self.has_settings(), true)
    }

    pub fn is_inspector(&self) -> bool {
        self.manifest().applies_to.phases != ["none"]
    }

    /// It runs before an action of this type, whether or not that reports usage.
    pub fn always_applies_to(&self, action_type: &str) -> bool {
        self.always_applies() && self.manifest().applies_to.covers("action", action_type)
    }

    /// It runs before an action, whether or not that reports usage.
    pub fn always_applies(&self) -> bool {
        let applies_to = &self.manifest().applies_to;
        applies_to.covers_phase("action") && applies_to.is_met(self.has_settings(), false)
    }

    pub fn component(&self) -> Result<&[u8], Unverified> {
        self.verified.component()
    }

    /// Compiles and configures it, so that it fails now rather than at a verdict.
    pub fn prepare(&self) -> Result<(), LoadError> {
        self.with_instance(|_| Ok(())).map_err(|failure| match failure.cause {
            Cause::Load => LoadError::new(&self.path, failure.detail),
            _ => LoadError::new(&self.path, format!("it {failure}")),
        })
    }

    pub fn is_cached(&self) -> bool {
        self.kernel.has_cached(&self.verified)
    }

    pub(crate) fn applies_to(&self, input: &Input) -> bool {
        let applies_to = &self.manifest().applies_to;
        applies_to.covers(&input.phase, &input.action.kind)
            && applies_to.is_met(self.has_settings(), !input.action.usage.is_empty())
    }

    /// `position` is its place in the snapshot.
    pub(crate) fn inspect(
        &self,
        position: usize,
        input: &Input,
        circumstances: Circumstances,
        imports: crate::Imports<'_>,
    ) -> (Result<Report, Failure>, Call) {
        let (began, spent) = (Instant::now(), Cell::new(Spent::default()));
        let result = self.with_instance(|instance| {
            let report = instance.inspect(input, circumstances, imports.tape(self.name()));
            spent.set(instance.spent());
            let report = report?;
            report::check(&report, input)?;
            Ok(report)
        });
        let time = began.elapsed();
        self.totals.calls.fetch_add(1, Relaxed);
        // A hurried call that fails is made again, and counts then.
        self.totals.failures.fetch_add((result.is_err() && !circumstances.is_hurried).into(), Relaxed);
        self.totals.total_nanos.fetch_add(time.as_nanos() as u64, Relaxed);
        (result, Call { plugin: position, time, spent: spent.take(), redacts: false, facts: String::new() })
    }

    /// `None` when the endpoint does not want the event.
    pub fn render(&self, event: &Event, endpoint: &Endpoint) -> Result<Option<HttpRequest>, String> {
        self.with_instance(|instance| instance.render(event, endpoint))
            .map_err(|failure| format!("plugin {} {failure}", self.name()))
    }

    /// JSON in and out. `None` when the plugin has no such function.
    pub fn call_tool(&self, name: &str, arguments: &str) -> Result<Option<String>, String> {
        if self.template().is_ok_and(|template| !template.is_tool()) {
            return Ok(None);
        }
        let answer = self.with_instance(|instance| instance.call_tool(name, arguments));
        answer.map_err(|failure| format!("plugin {} {failure}", self.name()))
    }

    /// A failure on a warm instance may come from its past, so the result on a new one counts.
    fn with_instance<T>(&self, call: impl Fn(&mut Instance) -> Result<T, Failure>) -> Result<T, Failure> {
        let reusable = self.manifest().reusable && self.options.grants.contains(&Grant::Reusable);
        let attempt = |mut instance: Box<Instance>| {
            let value = call(&mut instance)?;
            if reusable && instance.is_worth_keeping() {
                let mut idle = self.idle.lock();
                if idle.len() < MAX_IDLE_INSTANCES {
                    idle.push((thread::current().id(), instance));
                }
            }
            Ok(value)
        };
        match self.take_idle().map(attempt) {
            Some(Ok(value)) => Ok(value),
            _ => attempt(self.template()?.instantiate()?),
        }
    }

    /// This thread's own if there is one, since that may still be in its core's cache.
    fn take_idle(&self) -> Option<Box<Instance>> {
        let (mut idle, thread) = (self.idle.lock(), thread::current().id());
        let chosen = idle.iter().rposition(|(last, _)| *last == thread).or(idle.len().checked_sub(1))?;
        Some(idle.swap_remove(chosen).1)
    }

    fn template(&self) -> Result<&Template, Failure> {
        let template = self.template.get_or_init(|| self.link().map_err(|error| format!("{error:#}")));
        template.as_ref().map_err(|error| Failure::new(Cause::Load, error))
    }

    fn link(&self) -> wasmtime::Result<Template> {
        let program = match self.kernel.compile(&self.verified)? {
            Code::Component(component) => Program::Component(self.link_component(&component)?.into()),
            Code::Module(module) => Program::Module(module),
        };
        let settings = serde_json::to_string(&self.options.settings)?;
        Ok(Template {
            program,
            settings,
            limits: self.options.limits,
            inference: Arc::clone(&self.inference),
        })
    }

    fn link_component(&self, component: &wasmtime::component::Component) -> wasmtime::Result<Linked> {
        let mut with_wasi = false;
        for (import, _) in component.component_type().imports(component.engine()) {
            with_wasi |= import.starts_with("wasi:");
            grantable(import)
                .map_or(Ok(()), |import| check_import(import, self.manifest(), &self.options))?;
        }
        Linked::new(self.kernel.link(component, with_wasi)?, with_wasi)
    }
}

fn check_import(import: &str, manifest: &Manifest, options: &PluginOptions) -> wasmtime::Result<()> {
    let name = &manifest.name;
    ensure!(
        manifest.imports.iter().any(|requested| requested == import),
        "it imports `{import}`, which its manifest does not request"
    );
    ensure!(
        options.grants.iter().any(|grant| grant.as_str() == import),
        "it requests `{import}`, which is not granted: add it to plugins.{name}.grants in the config"
    );
    Ok(())
}
