#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    iaga_fuzz::export(data);
});
