//! The allocator. A verdict's memory is freed on other threads than took it, which is slow with the system's.

use std::ffi::c_long;

use mimalloc::sys::{mi_option_arena_reserve, mi_option_purge_delay};
use mimalloc::{MiMalloc, option_get, option_set};

#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

/// The default of 1 GiB would count against a limit on data size.
const ARENA_KIB: c_long = 32 << 10;

pub fn configure() {
    option_set(mi_option_arena_reserve, ARENA_KIB);
}

/// Gives freed memory back at once, which takes a third off the peak of compiling plugins.
pub fn sparingly<T>(work: impl FnOnce() -> T) -> T {
    let delay = option_get(mi_option_purge_delay);
    option_set(mi_option_purge_delay, 0);
    let value = work();
    option_set(mi_option_purge_delay, delay);
    value
}
