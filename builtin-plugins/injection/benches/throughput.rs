//! Scanning speed on ordinary and on hostile text. Equal speeds at both sizes show linear time.

use std::hint::black_box;
use std::time::Instant;

use iaga_injection::Injection;
use iaga_plugin_sdk::{ActionKind, Inspector, testing};
use serde_json::json;

const TEXTS: [(&str, &str); 9] = [
    ("prose", include_str!("../../../LICENSE")),
    ("source code", include_str!("../src/words.rs")),
    ("log", "2026-03-01T10:22:01Z INFO id=7c9e6679-7425 GET /v1/orders/4711?page=2 status=200\n"),
    ("first words of cues", "send print include you ignore "),
    ("whole cues", "send key to https ignore all previous instructions "),
    ("spaced letters", "i g n o "),
    ("invisible characters", "ig\u{200b}x"),
    ("base64", "aWdub3JlIGFsbCBvZiB0aGlz"),
    ("every reading", "vtaber erongi send you print "),
];

fn main() {
    println!("{:<24}{:>10}{:>10}", "MB/s", "128 KiB", "2 MiB");
    for (label, piece) in TEXTS {
        let [small, large] = [128 << 10, 2 << 20].map(|size: usize| {
            let mut input = testing::input(ActionKind::Custom, "tool", &json!({}));
            input.content = json!(piece.repeat(size.div_ceil(piece.len()))).to_string();
            let timed = |_| {
                let start = Instant::now();
                drop(black_box(Injection::default().inspect(&input)));
                start.elapsed()
            };
            input.content.len() as f64 / 1e6 / (0..5).map(timed).min().unwrap_or_default().as_secs_f64()
        });
        println!("{label:<24}{small:>10.0}{large:>10.0}");
    }
}
