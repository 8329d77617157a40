use iaga_plugin_sdk::Plugin;
use iaga_pricing::{Pricing, Settings};
use serde_json::{Value, json};

use crate::support::*;

fn rate(input: f64, output: f64) -> Value {
    json!({"inputPerMtokUsd": input, "outputPerMtokUsd": output})
}

fn litellm_file() -> Value {
    let priced =
        |input: f64| json!({"input_cost_per_token": input, "output_cost_per_token": 0, "new_field": [1]});
    json!({
        "sample_spec": {"input_cost_per_token": "the price of a token"},
        "m1": priced(2.999_999_999_999_999_7e-6),
        "acme/m1": priced(4e-6),
        "acme/Org/M2": priced(1.3e-10),
        "us.vendor.m1": priced(3.3e-6),
        "ft:m1": priced(6e-6),
        "m-latest": {"alias_of": "m1"},
        "video": {"litellm_provider": "acme", "output_cost_per_second": 0.1},
        "image": {"mode": "image_generation", "input_cost_per_token": 5e-6},
        "embed": {"mode": "embedding", "input_cost_per_token": 2e-8},
        "long": {
            "input_cost_per_token": 1e-6, "output_cost_per_token": 2e-6, "input_cost_per_token_cache_hit": 1e-7,
            "cache_creation_input_token_cost": 3e-6, "cache_creation_input_token_cost_above_1hr": 9e-6,
            "input_cost_per_token_above_32k_tokens": 2e-6, "input_cost_per_token_above_128k_tokens": 4e-6,
            "output_cost_per_token_above_32k_tokens": 5e-6, "input_cost_per_token_above_8k_tokens_priority": 9e-6,
        },
        "ranged": {"tiered_pricing": [
            {"range": [0, 1000.0], "input_cost_per_token": 1e-6, "output_cost_per_token": 0},
            {"range": [1000.0, 2000.0], "input_cost_per_token": 2e-6, "output_cost_per_token": 0},
        ]},
        "nightly": {"input_cost_per_token": 2e-6, "output_cost_per_token": 0, "off_peak_pricing": {
            "input_cost_per_token": 1e-6,
            "windows": [{"hours_utc": ["22:00-02:00"], "weekdays": [1]}, {"hours_utc": "00:00-00:00", "weekdays": [7]}],
        }},
    })
}

#[test]
fn a_file_replaces_the_table_however_it_was_saved() {
    let file = json!({"providers": {"Acme": {"M1": rate(1.0, 2.0)}}});
    let from_windows = format!("\u{feff}{file:#}\n").replace('\n', "\r\n");
    for pricing in [file.to_string(), from_windows].map(|text| with_table(text).unwrap()) {
        assert_eq!(cost(&pricing, &usage("ACME", "m1", 1000, 500)), Some(2000));
        assert_eq!(cost(&pricing, &usage("other", "m1", 1000, 500)), None);
        assert_eq!(cost(&pricing, &usage("openai", "gpt-4o", 1000, 500)), None);
    }
}

#[test]
fn the_default_rate_prices_the_rest_and_each_side_is_rounded() {
    let pricing = with_table(json!({"defaultRate": rate(0.5, 0.5)})).unwrap();
    assert_eq!(cost(&pricing, &usage("any", "thing", 1, 1)), Some(2));
}

#[test]
fn litellm_names_are_tried_from_the_most_exact() {
    let pricing = with_table(format!("\u{feff}{}", litellm_file())).unwrap();
    for (model, micros) in [
        ("m1", Some(3 * MILLION)),
        ("acme/m1", Some(4 * MILLION)),
        ("org/m2", Some(130)),
        ("us.vendor.m1-v1:0", Some(3_300_000)),
        ("ft:m1:team:name:id", Some(6 * MILLION)),
        ("m-latest", Some(3 * MILLION)),
        ("embed", Some(20_000)),
        ("video", None),
        ("image", None),
        ("sample_spec", None),
    ] {
        assert_eq!(cost(&pricing, &usage("acme", model, MILLION, 0)), micros, "{model}");
    }
}

#[test]
fn litellm_tiers_and_hours_apply() {
    let pricing = with_table(litellm_file()).unwrap();
    for (usage, micros) in [
        (cached(usage("", "long", 1000, 10), 100, 200), 700 + 10 + 600 + 20),
        (usage("", "long", 32_000, 10), 32_020),
        (usage("", "long", 32_001, 10), 64_052),
        (usage("", "long", 128_001, 10), 512_054),
        (usage("", "ranged", 1000, 0), 1000),
        (usage("", "ranged", 5000, 0), 10_000),
    ] {
        assert_eq!(cost(&pricing, &usage), Some(micros), "{usage}");
    }
    let at_hour = |hour| cost_at(&pricing, &usage("", "nightly", 1, 0), MONDAY_MS + hour * HOUR_MS).unwrap();
    assert_eq!([1, 2, 22, 46, 6 * 24 + 12].map(at_hour), [1, 2, 1, 2, 1]);
}

#[test]
fn an_error_names_the_place() {
    let model = |tariff: Value| json!({"providers": {"acme": {"m1": tariff}}}).to_string();
    let variant =
        |variant: Value| model(json!({"inputPerMtokUsd": 1, "outputPerMtokUsd": 1, "variants": [variant]}));
    let litellm = |entry: Value| json!({ "m1": entry }).to_string();
    for (text, expected) in [
        (model(rate(-1.0, 1.0)), "providers.acme.m1.inputPerMtokUsd: a price must be between"),
        (model(json!({"inputPerMtokUsd": 1})), "providers.acme.m1: missing field `outputPerMtokUsd`"),
        (variant(json!({"fromDate": "2027-02-29"})), "variants[0].fromDate: expected a date"),
        (variant(json!({"hoursUtc": ["9-17"]})), "hoursUtc[0]: expected hours"),
        (variant(json!({"weekdays": [0]})), "weekdays[0]: expected 1 (Monday)"),
        (json!({"providers": {"a": {"m": rate(1.0, 1.0), "M": rate(2.0, 2.0)}}}).to_string(), "listed twice"),
        (r#"{"aliases": {"new": "gone"}}"#.to_owned(), "aliases.new: no provider lists"),
        (
            r#"{"providers": {"a": {}, "a": {}}, "aliases": null}"#.to_owned(),
            "providers: invalid entry: found duplicate",
        ),
        (r#"{"provider": {}}"#.to_owned(), "unknown field `provider`"),
        ("{\n\"providers\": {,\n}".to_owned(), "line 2 column"),
        ("{} {}".to_owned(), "trailing characters"),
        (String::new(), "EOF"),
        (litellm(json!({"input_cost_per_token": "3e-6"})), "m1: input_cost_per_token: invalid type"),
        (litellm(json!({"output_cost_per_token": -1})), "m1: output_cost_per_token: a price must be"),
        (litellm(json!({"input_cost_per_token": null})), "no entry has both"),
    ] {
        let error = with_table(&text).err().unwrap();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn an_error_starts_with_the_files_name() {
    let (table, file) = (Some(r#"{"providers": 1}"#.to_owned()), Some("prices.yaml".to_owned()));
    let error = Pricing::new(Settings { table, file, ..Settings::default() }).err().unwrap().to_string();
    assert!(error.starts_with("prices.yaml: providers: "), "{error}");
}
