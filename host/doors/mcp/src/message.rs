//! JSON-RPC on stdio, one message a line. What is passed on keeps its bytes.

use std::io::{self, BufRead, Read};

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

const MAX_LINE_BYTES: u64 = 64 << 20;

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
pub const INVALID_PARAMS: i32 = -32602;
pub const INTERNAL_ERROR: i32 = -32603;

/// A key that is repeated is refused, since the two ends might each read a different one.
#[derive(Deserialize)]
pub struct Message<'a> {
    #[serde(default)]
    pub id: Value,
    pub method: Option<String>,
    #[serde(borrow)]
    pub params: Option<&'a RawValue>,
    #[serde(borrow)]
    pub result: Option<&'a RawValue>,
    #[serde(borrow)]
    pub error: Option<&'a RawValue>,
}

/// One message or a batch, each with its own text.
pub fn parse(line: &[u8]) -> serde_json::Result<Vec<(&str, Message<'_>)>> {
    let line = without_mark(line);
    let texts: Vec<&RawValue> =
        if is_batch(line) { serde_json::from_slice(line)? } else { vec![serde_json::from_slice(line)?] };
    let message = |text: &'_ RawValue| text.get().starts_with('{');
    if texts.is_empty() || !texts.iter().copied().all(message) {
        return Err(serde::de::Error::custom("a message is a JSON object"));
    }
    texts.into_iter().map(|text| Ok((text.get(), serde_json::from_str(text.get())?))).collect()
}

pub fn is_batch(line: &[u8]) -> bool {
    without_mark(line).trim_ascii_start().starts_with(b"[")
}

fn without_mark(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}

/// The lines that are not blank. One over the limit comes cut short, and so does not parse.
pub fn lines(mut reader: impl BufRead) -> impl Iterator<Item = Vec<u8>> {
    let mut next = move || -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        if reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64 == MAX_LINE_BYTES
            && !line.ends_with(b"\n")
        {
            reader.skip_until(b'\n')?;
        }
        Ok(line)
    };
    std::iter::from_fn(move || next().ok().filter(|line| !line.is_empty()))
        .filter(|line| !line.trim_ascii().is_empty())
}

/// A carriage return is white space to JSON, but ends a line for some readers, and so could hide a message.
pub fn framed(message: &str) -> String {
    message.replace('\r', " ") + "\n"
}

pub fn answer(id: &Value, key: &str, json: &str) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":{id},"{key}":{json}}}"#)
}

pub fn error(id: &Value, code: i32, message: &str) -> String {
    answer(id, "error", &json!({ "code": code, "message": message }).to_string())
}

/// A tool's result, which a client shows to the model, as it may not an error.
pub fn refusal(id: &Value, text: &str, governance: Value) -> String {
    let content = [json!({ "type": "text", "text": text })];
    answer(id, "result", &json!({ "resultType": "complete", "isError": true, "content": content, "_meta": { "iaga": governance } }).to_string())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_message_that_two_readers_could_read_differently_is_refused() {
        for line in [
            r#"{"method":"ping","method":"tools/call"}"#,
            r#"[[1,"tools/call"]]"#,
            "[]",
            r#"{"id":1}{"id":2}"#,
        ] {
            assert!(parse(line.as_bytes()).is_err(), "{line}");
        }
        assert_eq!(
            parse(br#"{"method":"tools\u002fcall"}"#).unwrap()[0].1.method.as_deref(),
            Some("tools/call")
        );
    }

    #[test]
    fn a_byte_order_mark_does_not_hide_that_a_line_is_a_batch() {
        let line = "\u{feff} [{\"id\":1},{\"id\":2}]".as_bytes();
        assert_eq!((parse(line).unwrap().len(), is_batch(line)), (2, true));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_travels_on_one_line_and_keeps_its_bytes(id: String, text: String) {
            let sent = refusal(&json!(id), &text, json!({}));
            let stream = format!("\r\n{sent}\r\n\n");
            let read: Vec<_> = lines(stream.as_bytes()).collect();
            let messages = parse(&read[0]).unwrap();
            prop_assert_eq!((read.len(), messages[0].0, &messages[0].1.id), (1, sent.as_str(), &json!(id)));
        }
    }
}
