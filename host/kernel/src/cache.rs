//! Compiled code on disk, keyed by the component's digest and the engine's settings.

use std::fs::{DirBuilder, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use iaga_supply_chain::VerifiedPlugin;
use wasmtime::component::Component;
use wasmtime::{Engine, Module};

use crate::engine::config;
use crate::{Lifetime, Progress};

pub enum Code {
    Component(Component),
    Module(Module),
}

pub struct Cache {
    folder: PathBuf,
    engine_hash: u64,
    progress: Progress,
}

impl Cache {
    pub fn new(engine: &Engine, folder: PathBuf, progress: Progress) -> Self {
        let mut hasher = DefaultHasher::new();
        engine.precompile_compatibility_hash().hash(&mut hasher);
        Self { folder, engine_hash: hasher.finish(), progress }
    }

    pub fn entry(&self, plugin: &VerifiedPlugin) -> PathBuf {
        self.folder.join(format!("{}-{:016x}.cwasm", plugin.manifest().plugin_sha256, self.engine_hash))
    }

    /// A cache that cannot be read or written only costs time.
    pub fn load(&self, engine: &Engine, plugin: &VerifiedPlugin) -> wasmtime::Result<Code> {
        let entry = self.entry(plugin);
        if let Ok(code) = map(engine, &entry, plugin.is_component()) {
            return Ok(code);
        }
        // Of many processes that start on a cold cache, one compiles and the others wait for it.
        let _lock = self.lock(&entry);
        if let Ok(code) = map(engine, &entry, plugin.is_component()) {
            return Ok(code);
        }
        let bytes = plugin.component()?;

        (self.progress)(&plugin.manifest().name);
        let compiled = compile(bytes, plugin.is_component())?;
        if let Err(error) = self.publish(&entry, &compiled) {
            tracing::warn!("cannot keep compiled code in {}: {error}", self.folder.display());
            return copy(engine, &compiled, plugin.is_component());
        }
        // Mapped from the file, only the code that runs takes memory.
        map(engine, &entry, plugin.is_component()).or_else(|_| copy(engine, &compiled, plugin.is_component()))
    }

    fn lock(&self, entry: &Path) -> io::Result<File> {
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.folder)?;
        let lock = File::create(entry.with_extension("lock"))?;
        lock.lock()?;
        Ok(lock)
    }

    /// By rename, so that an entry is whole or absent, and one that is mapped never changes.
    fn publish(&self, entry: &Path, code: &[u8]) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(code)?;
        file.as_file().sync_all()?;
        file.persist(entry)?;
        Ok(())
    }
}

/// With an engine and threads of its own, since both keep their working memory for as long as they live.
fn compile(bytes: &[u8], is_component: bool) -> wasmtime::Result<Vec<u8>> {
    let engine = Engine::new(&config(Lifetime::Short))?;
    let compile =
        || if is_component { engine.precompile_component(bytes) } else { engine.precompile_module(bytes) };
    rayon::ThreadPoolBuilder::new().build()?.install(compile)
}

#[expect(unsafe_code, reason = "the engine takes compiled code on trust")]
fn copy(engine: &Engine, compiled: &[u8], is_component: bool) -> wasmtime::Result<Code> {
    // SAFETY: `compile` has just made it.
    unsafe {
        if is_component {
            Component::deserialize(engine, compiled).map(Code::Component)
        } else {
            Module::deserialize(engine, compiled).map(Code::Module)
        }
    }
}

#[expect(unsafe_code, reason = "mapping compiled code is what makes a hook fast")]
fn map(engine: &Engine, entry: &Path, is_component: bool) -> wasmtime::Result<Code> {
    // SAFETY: only `publish` writes entries, from verified components, in a folder of this user's.
    // Whoever can write there can also replace this program.
    unsafe {
        if is_component {
            Component::deserialize_file(engine, entry).map(Code::Component)
        } else {
            Module::deserialize_file(engine, entry).map(Code::Module)
        }
    }
}
