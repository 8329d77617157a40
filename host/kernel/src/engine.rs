//! The engine and its linkers, made once in a process.

use std::path::PathBuf;
use std::sync::OnceLock;

use iaga_supply_chain::VerifiedPlugin;
use wasmtime::component::{Component, HasSelf, InstancePre, Linker};
use wasmtime::{Config, Engine, PoolingAllocationConfig};

use crate::cache::{Cache, Code};
use crate::host::Host;
use crate::{bindings, wasi};

/// Instances alive at once in a server: those at work and the idle warm ones, of two snapshots.
const POOL_SLOTS: u32 = 512;

/// Told each plugin's name before it is compiled, which takes seconds.
pub type Progress = fn(&str);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifetime {
    /// A hook or a command, for which setting up a pool costs more than it saves.
    Short,
    Server,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot start the WebAssembly engine: {0:#}")]
pub struct KernelError(wasmtime::Error);

pub struct Kernel {
    engine: Engine,
    cache: Cache,
    linker: Linker<Host>,
    /// Made only for a plugin that imports WASI, since that takes a noticeable part of a hook's time.
    wasi_linker: OnceLock<Linker<Host>>,
}

impl Kernel {
    pub fn new(cache_folder: PathBuf, lifetime: Lifetime, progress: Progress) -> Result<Self, KernelError> {
        let engine = Engine::new(&config(lifetime)).map_err(KernelError)?;
        let mut linker = Linker::new(&engine);
        bindings::Plugin::add_to_linker::<_, HasSelf<_>>(&mut linker, |host| host).map_err(KernelError)?;
        let cache = Cache::new(&engine, cache_folder, progress);
        Ok(Self { engine, cache, linker, wasi_linker: OnceLock::new() })
    }

    pub(crate) fn compile(&self, plugin: &VerifiedPlugin) -> wasmtime::Result<Code> {
        self.cache.load(&self.engine, plugin)
    }

    pub(crate) fn has_cached(&self, plugin: &VerifiedPlugin) -> bool {
        self.cache.entry(plugin).is_file()
    }

    pub(crate) fn link(&self, component: &Component, with_wasi: bool) -> wasmtime::Result<InstancePre<Host>> {
        if !with_wasi {
            return self.linker.instantiate_pre(component);
        }
        if let Some(linker) = self.wasi_linker.get() {
            return linker.instantiate_pre(component);
        }
        let mut linker = self.linker.clone();
        wasi::add_to_linker(&mut linker)?;
        self.wasi_linker.get_or_init(|| linker).instantiate_pre(component)
    }
}

pub(crate) fn config(lifetime: Lifetime) -> Config {
    let mut config = Config::new();
    config
        .consume_fuel(true)
        // The same input must give the same report on every machine.
        .cranelift_nan_canonicalization(true)
        .relaxed_simd_deterministic(true)
        // Nothing shows a guest's stack, and these make cached code larger and slower to map.
        .wasm_backtrace_max_frames(None)
        .generate_address_map(false);
    #[cfg(unix)]
    config.native_unwind_info(false);
    if lifetime == Lifetime::Server {
        let mut pool = PoolingAllocationConfig::new();
        pool.total_component_instances(POOL_SLOTS)
            .total_memories(POOL_SLOTS)
            // A Rust component has two tables and three core instances. One with a Python runtime has dozens.
            .total_tables(2 * POOL_SLOTS)
            .table_elements(10_000)
            // No call is async, and the default of 2 GB would count against a limit on data size.
            .total_stacks(0)
            .total_core_instances(64 * POOL_SLOTS);
        config.allocation_strategy(pool);
    }
    config
}
