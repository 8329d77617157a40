//! The exports of a component.

use wasmtime::Store;
use wasmtime::component::InstancePre;

use crate::bindings::{inspector, lifecycle, sink, tool};
use crate::host::Host;

pub struct Linked {
    pub pre: InstancePre<Host>,
    pub with_wasi: bool,
    lifecycle: lifecycle::GuestIndices,
    inspector: Option<inspector::GuestIndices>,
    sink: Option<sink::GuestIndices>,
    pub tool: Option<tool::GuestIndices>,
}

#[derive(Default)]
pub struct Exports {
    pub inspector: Option<inspector::Guest>,
    pub sink: Option<sink::Guest>,
    pub tool: Option<tool::Guest>,
}

impl Linked {
    pub fn new(pre: InstancePre<Host>, with_wasi: bool) -> wasmtime::Result<Self> {
        let component = pre.component().component_type();
        let exports =
            |interface: &str| component.exports(pre.engine()).any(|(name, _)| name.starts_with(interface));
        let known = ["iaga:plugin/inspector@", "iaga:plugin/tool@", "iaga:plugin/sink@"].map(exports);
        wasmtime::ensure!(known.contains(&true), "it exports none of iaga:plugin's inspector, tool and sink");
        let [is_inspector, is_tool, is_sink] = known;
        Ok(Self {
            lifecycle: lifecycle::GuestIndices::new(&pre)?,
            inspector: is_inspector.then(|| inspector::GuestIndices::new(&pre)).transpose()?,
            sink: is_sink.then(|| sink::GuestIndices::new(&pre)).transpose()?,
            tool: is_tool.then(|| tool::GuestIndices::new(&pre)).transpose()?,
            pre,
            with_wasi,
        })
    }

    /// The inner error is the plugin's refusal of the settings.
    pub fn instantiate(
        &self,
        store: &mut Store<Host>,
        settings: &String,
    ) -> wasmtime::Result<Result<Exports, String>> {
        let instance = self.pre.instantiate(&mut *store)?;
        let exports = Exports {
            inspector: self
                .inspector
                .as_ref()
                .map(|indices| indices.load(&mut *store, &instance))
                .transpose()?,
            sink: self.sink.as_ref().map(|indices| indices.load(&mut *store, &instance)).transpose()?,
            tool: self.tool.as_ref().map(|indices| indices.load(&mut *store, &instance)).transpose()?,
        };
        Ok(self.lifecycle.load(&mut *store, &instance)?.call_configure(store, settings)?.map(|()| exports))
    }
}
