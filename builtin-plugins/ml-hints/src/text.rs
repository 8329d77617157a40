//! The words in a payload.

use iaga_plugin_sdk::json_strings;

/// Every string value of a compact JSON text, a line each. Keys are left out.
pub fn strings_of(json: &str) -> String {
    let values =
        json_strings(json).filter(|string| !string.after.starts_with(':') && !string.text.is_empty());
    values.map(|string| string.text).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_at_any_depth_are_read_and_keys_are_not() {
        let json = r#"{"a":"say \"hi\":","b":[1,{"c\"":"é\n"},""],"d":null}"#;
        assert_eq!(super::strings_of(json), "say \"hi\":\né\n");
    }
}
