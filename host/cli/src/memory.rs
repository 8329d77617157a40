//! The allocator. A verdict's memory is freed on other threads than took it, which is slow with the system's.

use mimalloc::sys::mi_option_purge_delay;
use mimalloc::{MiMalloc, option_get, option_set};

#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

/// Runs before `main`, since Rust's runtime has allocated by then.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the function only stores a number, and so needs no runtime")]
#[unsafe(link_section = ".init_array")]
#[used]
static AT_START: extern "C" fn() = {
    /// The default of 1 GiB would count against a limit on data size.
    extern "C" fn reserve_small_arenas() {
        const ARENA_KIB: std::ffi::c_long = 32 << 10;
        option_set(mimalloc::sys::mi_option_arena_reserve, ARENA_KIB);
    }
    reserve_small_arenas
};

/// Gives freed memory back at once, which takes a third off the peak of compiling plugins.
pub fn sparingly<T>(work: impl FnOnce() -> T) -> T {
    let delay = option_get(mi_option_purge_delay);
    option_set(mi_option_purge_delay, 0);
    let value = work();
    option_set(mi_option_purge_delay, delay);
    value
}
