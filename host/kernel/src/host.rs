//! What an instance can reach of the host, and how much it may take.

use std::sync::Arc;
use std::time::{Duration, Instant};

use iaga_types::Limits;
use wasmtime::ResourceLimiter;

use crate::bindings::{inference, log, types};
use crate::disk::Disk;
use crate::failure::Cause;
use crate::wasi::Wasi;

const MAX_LOG_BYTES: usize = 4096;
const MAX_SCORES: u32 = 32;
/// A few milliseconds, which is many times what a built-in takes for a usual action.
const HURRIED_FUEL: u64 = 4_000_000;
const HURRIED_TIMEOUT_MS: u32 = 100;

/// The operator's models, behind the `inference` import.
pub trait Inference: Send + Sync {
    fn models(&self) -> Vec<String>;

    fn score(&self, model: &str, text: &str) -> Result<f64, String>;
}

/// What one call may know beyond its arguments.
#[derive(Clone, Copy, Default)]
pub struct Circumstances {
    pub time_ms: u64,
    pub seed: u64,
    pub local_disk: bool,
    pub payload_bytes: usize,
    /// Other requests wait for this call, so its limits are tight.
    pub is_hurried: bool,
}

/// The data of one instance's store.
pub struct Host {
    limits: Limits,
    /// Of all memories and tables together.
    pub allocated_bytes: usize,
    pub circumstances: Circumstances,
    pub disk: Disk,
    pub tape: crate::tape::Tape,
    pub wasi: Option<Wasi>,
    inference: Arc<dyn Inference>,
    scores_left: u32,
    deadline: Instant,
    log: String,
}

impl Host {
    pub fn new(limits: Limits, inference: Arc<dyn Inference>) -> Self {
        Self {
            limits,
            allocated_bytes: 0,
            circumstances: Circumstances::default(),
            disk: Disk::new(false),
            tape: crate::tape::Tape::Off,
            wasi: None,
            inference,
            scores_left: 0,
            deadline: Instant::now(),
            log: String::new(),
        }
    }

    /// Forgets the previous call.
    pub fn begin_call(&mut self, circumstances: Circumstances) {
        self.circumstances = circumstances;
        self.disk = Disk::new(circumstances.local_disk);
        let at_most = if circumstances.is_hurried { HURRIED_TIMEOUT_MS } else { u32::MAX };
        self.deadline = Instant::now() + Duration::from_millis(self.limits.timeout_ms.min(at_most).into());
        self.scores_left = MAX_SCORES;
        self.log.clear();
        if let Some(wasi) = &mut self.wasi {
            wasi.begin_call(circumstances);
        }
    }

    /// For the current call.
    pub fn fuel(&self) -> u64 {
        let for_payload = self.limits.fuel_per_byte.saturating_mul(self.circumstances.payload_bytes as u64);
        let at_most = if self.circumstances.is_hurried { HURRIED_FUEL } else { u64::MAX };
        self.limits.fuel.saturating_add(for_payload).min(at_most)
    }

    pub fn report_bytes(&self) -> usize {
        (self.limits.report_kib as usize) << 10
    }

    pub fn check_deadline(&self) -> wasmtime::Result<()> {
        if Instant::now() > self.deadline { Err(Cause::Time.into()) } else { Ok(()) }
    }

    /// What the plugin wrote to `log` and to standard error during this call.
    pub fn said(&self) -> String {
        self.log.clone() + &self.wasi.as_ref().map(Wasi::stderr).unwrap_or_default()
    }

    /// Growth past the limit traps rather than fails, so that the finding can name the cause.
    fn grow(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.allocated_bytes = self.allocated_bytes.saturating_add(bytes);
        if self.allocated_bytes > (self.limits.memory_mib as usize) << 20 {
            Err(Cause::Memory.into())
        } else {
            Ok(true)
        }
    }
}

impl ResourceLimiter for Host {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(desired.saturating_sub(current))
    }

    fn table_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(desired.saturating_sub(current).saturating_mul(size_of::<usize>()))
    }

    // Each takes a slot of the server's pool, which one plugin must not drain.
    fn memories(&self) -> usize {
        2
    }

    fn tables(&self) -> usize {
        4
    }

    fn instances(&self) -> usize {
        128
    }
}

impl types::Host for Host {}

impl log::Host for Host {
    fn write(&mut self, message: String) -> wasmtime::Result<()> {
        if let Some(room) = MAX_LOG_BYTES.checked_sub(self.log.len()) {
            self.log.push_str(&message[..message.floor_char_boundary(room)]);
            self.log.push('\n');
        }
        self.check_deadline()
    }
}

impl inference::Host for Host {
    fn models(&mut self) -> wasmtime::Result<Vec<String>> {
        self.ask(format_args!("models"), |host| host.inference.models())
    }

    fn score(&mut self, model: String, text: String) -> wasmtime::Result<Result<f64, String>> {
        self.check_deadline()?;
        let Some(left) = self.scores_left.checked_sub(1) else {
            return Ok(Err("too many texts for one call".to_owned()));
        };
        self.scores_left = left;
        // A count bounds inference, since its time depends on the machine's load.
        let began = Instant::now();
        let score =
            self.ask(format_args!("score {model:?} {text:?}"), |host| host.inference.score(&model, &text));
        self.deadline += began.elapsed();
        score
    }
}
