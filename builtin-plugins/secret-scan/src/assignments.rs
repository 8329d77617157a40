//! Pairs a name with its value, in configuration, code, headers and sentences.
//!
//! Each function gives the secret, or else how far an unquoted value was read in vain.

use std::ops::Range;

use crate::bytes::{Bytes, is_alphanumeric, is_base64, is_blank, is_quote, is_visible};
use crate::literals::{value_at, wrapped_string};
use crate::names::{self, Promise};
use crate::values::{self, Footing};
use crate::{Match, glue, kind, markup};

/// The value after the `=` or `:` at `sign`.
pub fn after_sign(text: &[u8], sign: usize) -> Result<Match, usize> {
    if matches!(text.before(sign), b'=' | b':') || text.rest(sign).starts_with(b"::") {
        return Err(sign);
    }
    let name_range = assigned_name(text, sign);
    let name = &text[name_range.clone()];
    let promise = match name {
        // A signature is a credential only in a signed URL.
        b"sig" if text[sign] == b'=' => Promise::Perhaps,
        _ => names::promise(name).filter(|_| !is_label(text, name_range.clone())).ok_or(sign)?,
    };

    let sign_end = match text[sign..] {
        [b':', b'-' | b'=', ..] if text.before(name_range.start) == b'{' => sign + 2,
        [b':', b'?' | b'+', ..] if text.before(name_range.start) == b'{' => return Err(sign),
        [b'=', b'=', b'=', ..] => sign + 3,
        [b':', b'=', ..] | [b'=', b'=' | b'>', b' ' | b'"' | b'\'', ..] => sign + 2,
        // Markdown's `**Password:** …`
        [b':', b'*', b'*', b' ', ..] => sign + 3,
        _ => sign + 1,
    };
    let start = text.skip(sign_end, is_blank);
    // After `PASSWORD=` and a line break comes another line, not a value.
    let may_wrap = matches!(text.at(start), b'(' | b'[') || is_blank(text.before(sign));
    if let Some(quote) = wrapped_string(text, start).filter(|_| may_wrap) {
        return judge_list(text, name, promise, quote);
    }
    let line_end = text.skip(start, |byte| matches!(byte, b'|' | b'>' | b'-' | b'\r'));
    if text.at(line_end) == b'\n' && text[sign] == b':' {
        let start = text.skip(line_end, |byte| byte.is_ascii_whitespace());
        return judge(text, name, promise, start, Footing::Nearby);
    }
    // In `PASSWORD= command`, nothing is assigned.
    let is_tight = text[sign] == b'=' && !is_blank(text.before(sign));
    let footing = if is_tight && start > sign_end {
        Footing::Nearby
    } else if !name.iter().any(u8::is_ascii_lowercase) && is_tight || ends_as_data(text, sign, start) {
        Footing::Data
    } else {
        Footing::Code
    };
    judge(text, name, promise, start, footing)
}

/// The value that follows the name which ends at `end`, with no `=` or `:` between.
pub fn after_name(text: &[u8], end: usize) -> Result<Match, usize> {
    let linked = match text[end..] {
        _ if let Some(start) = glue::value_start(text, end) => Link::Glue(start),
        [b' ', ..] if markup::opens_tag(text, end) => Link::Element,
        [b'>', ..] | [b'"' | b'\'', b'>', ..] | [b'<', b'/', ..] => Link::Element,
        [b' ' | b'\t', ..] => Link::Words,
        [b'(', quote, ..] if is_quote(quote) => Link::Argument(end + 1),
        [quote, b',', ..] if is_quote(quote) => Link::Argument(text.skip(end + 2, is_blank)),
        _ => return Err(end),
    };
    let name_range = with_adjective(text, name_before(text, end));
    let name = &text[name_range.clone()];
    let promise = names::promise(name).filter(|promise| *promise != Promise::Perhaps).ok_or(end)?;
    match linked {
        Link::Element => {
            let start = markup::content_start(text, name_range).ok_or(end)?;
            let value = start..text.skip(start, |byte| !matches!(byte, b'<' | b'\n'));
            let is_closed = text.rest(value.end).starts_with(b"</");
            let found = is_closed.then(|| secret_in(text, name, promise, value.clone(), Footing::Quoted));
            found.flatten().ok_or(value.end)
        }
        Link::Argument(start) if is_quote(text.at(start)) => {
            judge(text, name, promise, start, Footing::Nearby)
        }
        Link::Argument(_) => Err(end),
        Link::Glue(start) if is_quote(text.at(start)) => {
            let is_assigned = text[end..start].contains(&b'=');
            judge(text, name, promise, start, if is_assigned { Footing::Code } else { Footing::Nearby })
        }
        Link::Glue(start) => {
            let value = start..text.skip(start, is_base64);
            secret_in(text, name, promise, value.clone(), Footing::Nearby).ok_or(value.end)
        }
        Link::Words => {
            let next = text.skip(end, is_blank);
            if matches!(text.at(next), b'=' | b':' | b'-') {
                return Err(end);
            }
            let is_option = name[0] == b'-' && !name.starts_with(b"--no-");
            let is_sql = name == b"PASSWORD" && text.at(next) == b'\'';
            let footing = if is_option && !is_plain_word(text, next) || is_sql {
                Footing::Data
            } else {
                Footing::Nearby
            };
            judge(text, name, promise, next, footing).or_else(|read| {
                let start = after_linking_word(text, next).ok_or(read)?;
                judge(text, name, promise, start, Footing::Nearby).map_err(|further| further.max(read))
            })
        }
    }
}

/// The password of `credentials: user / password`, whose first word ends at `end`.
pub fn after_user(text: &[u8], end: usize) -> Result<Match, usize> {
    let near = &text[end..text.len().min(end + 48)];
    let slash = near[..near.skip(0, |byte| byte != b'\n')].find(" / ").ok_or(end)?;
    judge(text, b"", Promise::Password, end + slash + 3, Footing::Nearby)
}

/// The credential after the word `Bearer` or `Basic` that ends at `end`.
pub fn after_scheme(text: &[u8], end: usize, is_credential: fn(&[u8]) -> bool) -> Result<Match, usize> {
    if !matches!(text.at(end), b' ' | b'+') {
        return Err(end);
    }
    let start = text.skip(end + 1, is_blank);
    let read = text.skip(start, |byte| is_alphanumeric(byte) || b"-._~+/=%|*".contains(&byte));
    let value = start..text.skip_back(read, (read - start).min(1), |byte| byte == b'.');
    let is_secret = value.len() >= 12
        && !crate::looks::masked_from(&text[value.end..])
        && is_credential(&text[value.clone()]);
    is_secret.then(|| Match::new(value, &kind::AUTHORIZATION)).ok_or(read)
}

/// The name that ends before `sign`, past any closing quotes and brackets.
pub fn name_before(text: &[u8], sign: usize) -> Range<usize> {
    let end = text.skip_back(sign, 32, |byte| {
        matches!(byte, b' ' | b'\t' | b'"' | b'\'' | b'`' | b']' | b'[' | b'*' | b'?')
    });
    text.skip_back(end, names::MAX_LEN, |byte| is_alphanumeric(byte) || matches!(byte, b'_' | b'-' | b'.'))
        ..end
}

enum Link {
    /// `<password>value</password>`
    Element,
    /// `setPassword("value")` or `set("password", "value")`
    Argument(usize),
    /// `password: Optional[str] = "value"`
    Glue(usize),
    /// `--password value` or `the password is value`
    Words,
}

fn assigned_name(text: &[u8], sign: usize) -> Range<usize> {
    let name = name_before(text, sign);
    let between: &[u8] = match &text[name.clone()] {
        // `password: String = …`
        b"str" | b"string" | b"String" if text[sign] == b'=' => b" :&",
        // `name: DB_PASSWORD`, and then `value: …`
        b"value" | b"Value" | b"ParameterValue" | b"default" => b" \t\r\n\"',{",
        _ => return with_adjective(text, name),
    };
    let earlier = name_before(text, text.skip_back(name.start, 40, |byte| between.contains(&byte)));
    if names::promise(&text[earlier.clone()]).is_some() || !between.contains(&b'{') {
        return earlier;
    }
    // `variable "password" { type = string, default = … }`
    let block = text.skip_back(name.start, 160, |byte| !matches!(byte, b'{' | b'}'));
    if text.before(block) != b'{' {
        return earlier;
    }
    name_before(text, text.skip_back(block - 1, 3, |byte| b" :=".contains(&byte)))
}

/// A test runner's `PASS: name`, a chart's `checksum/secret: digest`, or a field of a resource name such as `arn:…:secret:name`.
fn is_label(text: &[u8], name: Range<usize>) -> bool {
    if text[..name.start].ends_with_any("checksum/ hash/ digest/") {
        return true;
    }
    let word =
        || text.rest(text.skip_back(name.start, 96, |byte| is_alphanumeric(byte) || b":-".contains(&byte)));
    text[name.start..].starts_with(b"PASS:")
        || text.before(name.start) == b':' && word().starts_with_any("arn: urn: aws:")
}

/// In `API key` and `public key` the word before matters.
fn with_adjective(text: &[u8], name: Range<usize>) -> Range<usize> {
    if text.before(name.start) != b' '
        || !matches!(name.len(), 3 | 5)
        || !text[name.clone()].is_any("key token")
    {
        return name;
    }
    text.skip_back(name.start - 1, 16, is_alphanumeric)..name.end
}

/// Whether the value closes its line or query, as in YAML and unlike in a call or a sentence.
fn ends_as_data(text: &[u8], sign: usize, start: usize) -> bool {
    let end =
        text[..text.len().min(start + 64)].skip(start, |byte| is_alphanumeric(byte) || b"-_".contains(&byte));
    let is_closed = matches!(text.at(end), 0 | b'\n' | b'\r' | b'&' | b'"' | b'\'');
    match text[sign] {
        b':' => is_closed && !text.at(start).is_ascii_uppercase(),
        _ if start == sign + 1 => is_closed || matches!(text.at(end), b' ' | b';'),
        _ => is_closed && text[start..end].contains(&b'-'),
    }
}

fn is_plain_word(text: &[u8], start: usize) -> bool {
    let end = text.skip(start, |byte| byte.is_ascii_alphabetic());
    !is_alphanumeric(text.at(end)) && end - start < 12 && !is_alphanumeric(text.at(end + 1)) && end > start
        || text.at(end) == b' ' && end - start < 12
}

/// Where the value starts in `… for the admin account is value` or in `… || value`.
fn after_linking_word(text: &[u8], mut start: usize) -> Option<usize> {
    let near = &text[..text.len().min(start + 64)];
    for _ in 0..6 {
        let end = near.skip(start, is_visible);
        let word = &text[start..end];
        if text.at(end) != b' ' || matches!(word.last()?, b'.' | b',' | b';') {
            return None;
        }
        start = end + 1;
        if matches!(word, b"is" | b"est" | b"was" | b"to" | b"||" | b"??" | b"or" | b"|" | [.., b':']) {
            return Some(match text[start..] {
                [b'n', b'o', b'w', b' ', ..] => start + 4,
                [b':', b' ', ..] => start + 2,
                _ => start,
            });
        }
    }
    None
}

/// One match from the string at `quote` to the last of the secrets that are listed after it.
fn judge_list(text: &[u8], name: &[u8], promise: Promise, quote: usize) -> Result<Match, usize> {
    let mut all = judge(text, name, promise, quote, Footing::Nearby)?;
    while text.at(all.end + 1) == b','
        && let Some(quote) = wrapped_string(text, all.end + 2)
        && let Ok(next) = judge(text, name, promise, quote, Footing::Nearby)
    {
        all.end = next.end;
    }
    Ok(all)
}

fn judge(text: &[u8], name: &[u8], promise: Promise, start: usize, footing: Footing) -> Result<Match, usize> {
    let (mut value, mut is_quoted) = value_at(text, start);
    let mut footing = if is_quoted && footing != Footing::Nearby { Footing::Quoted } else { footing };
    if !is_quoted && matches!(promise, Promise::Authorization | Promise::Cookie) {
        value.end = text.skip(value.start, |byte| byte >= b' ' && byte != b'\\' && !is_quote(byte));
    } else if !is_quoted && text.before(value.end) == b'(' && is_quote(text.at(value.end)) {
        // `SecretString::from("value")`
        ((value, is_quoted), footing) = (value_at(text, value.end), Footing::Nearby);
    } else if !is_quoted && (footing == Footing::Nearby || promise != Promise::Password) {
        let has_full_stop = text[value.clone()].ends_with(b".") && !text[value.clone()].ends_with(b"..");
        value.end -= usize::from(has_full_stop);
    }
    // The `=` of `echo "password=" + input + "!"` is followed by a closing quote.
    if is_quoted
        && matches!(text.at(value.start), b' ' | b',' | b')' | b'+' | b';')
        && text[value.clone()].contains(&b' ')
    {
        return Err(start);
    }
    let read = if is_quoted { start } else { value.end };
    secret_in(text, name, promise, value, footing).ok_or(read)
}

fn secret_in(
    text: &[u8],
    name: &[u8],
    promise: Promise,
    value: Range<usize>,
    footing: Footing,
) -> Option<Match> {
    let part = values::secret_part(promise, &text[value.clone()], footing)?;
    Some(Match::new(part, names::kind(name, promise)).shifted(value.start))
}
