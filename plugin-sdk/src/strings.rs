//! Every string of a JSON text, however deep, with no tree built.

/// A key or a string.
pub struct JsonString<'a> {
    /// What lies between it and the string before.
    pub before: &'a str,
    pub text: String,
    /// The rest of the JSON text.
    pub after: &'a str,
}

/// Half of a surrogate pair must not hide what follows, so the rest then comes as one string.
pub fn json_strings(json: &str) -> impl Iterator<Item = JsonString<'_>> {
    let mut rest = json;
    std::iter::from_fn(move || {
        let (before, from_quote) = rest.split_at(rest.find('"')?);
        let mut parser = serde_json::Deserializer::from_str(from_quote).into_iter();
        let text;
        (text, rest) = match parser.next() {
            Some(Ok(text)) => (text, &from_quote[parser.byte_offset()..]),
            _ => (from_quote.replace('"', " "), ""),
        };
        Some(JsonString { before, text, after: rest })
    })
}
