#![allow(clippy::unwrap_used, reason = "a failed test should panic")]

mod accuracy;
mod properties;
mod samples;
mod template;

/// Replaces each secret in plain text with `[REDACTED-<KIND>]`.
fn redact(text: &str) -> String {
    let mut redacted = String::with_capacity(text.len());
    let mut copied = 0;
    for found in iaga_secret_scan::scan(text) {
        redacted.extend([
            &text[copied..found.start],
            "[REDACTED-",
            &found.kind.name.to_ascii_uppercase(),
            "]",
        ]);
        copied = found.end;
    }
    redacted + &text[copied..]
}
