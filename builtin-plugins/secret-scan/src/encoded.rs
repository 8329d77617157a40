//! Looks through base64.

use std::ops::Range;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::bytes::{Bytes, is_base64};
use crate::kind::{self, Category};
use crate::{Match, matches, personal, samples};

/// A word this long is tried as base64.
pub const MIN_WORD: usize = 16;

/// Encoders wrap at 60, 64 or 76 characters.
const MIN_WRAPPED_LINE: usize = 60;

const LENIENT: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The base64 of text that `word` is part of. It starts no earlier than `floor`.
pub fn stretch(text: &[u8], word: Range<usize>, floor: usize) -> Option<Range<usize>> {
    // After a `+` or a `/`, a word may start in the middle of a group of four.
    let mut start = (word.start..word.start + 4).find(|&start| {
        let digits = &text[start..start + 12];
        (!is_base64(text.before(start)) || may_encode_ascii(digits)) && encodes_text(digits)
    })?;
    while start >= floor + 4 && encodes_text(&text[start - 4..start]) {
        start -= 4;
    }
    let (mut line, mut end) = (start, text.skip(start, is_base64));
    while end - line >= MIN_WRAPPED_LINE && (end - line) % 4 == 0 && matches!(text.at(end), b'\r' | b'\n') {
        line = text.skip(end, |byte| byte.is_ascii_whitespace());
        let line_end = text.skip(line, is_base64);
        if line_end == line || line_end - line >= 4 && !may_go_on(&text[line..line_end]) {
            break;
        }
        end = line_end;
    }
    Some(start..text[..text.len().min(end + 2)].skip(end, |byte| byte == b'='))
}

/// One match for all of `source`, if `find` finds anything in what it decodes to.
pub fn look_through(source: &[u8], find: impl FnOnce(&[u8]) -> Vec<Match>) -> Option<Match> {
    let decoded = decode(source);
    let mut found = find(&decoded);
    personal::drop_unannounced_ssns(&decoded, &mut found);
    let mut found = matches::unite(found);
    samples::drop_declared(&decoded, &mut found);
    let kinds = found.into_iter().map(|found| found.kind);
    let kind = kinds.reduce(|first, next| match (first.category, next.category) {
        _ if first == next => first,
        (Category::Credential, _) | (_, Category::Credential) => &kind::SEVERAL,
        _ => first,
    })?;
    Some(Match::new(0..source.len(), kind))
}

/// Takes either alphabet, and passes over line breaks and padding.
pub fn decode(source: &[u8]) -> Vec<u8> {
    let mut digits: Vec<u8> =
        source.iter().filter(|&&byte| is_base64(byte)).map(|&byte| standard(byte)).collect();
    if digits.len() % 4 == 1 {
        digits.pop();
    }
    LENIENT.decode(digits).unwrap_or_default()
}

fn standard(digit: u8) -> u8 {
    match digit {
        b'-' => b'+',
        b'_' => b'/',
        _ => digit,
    }
}

/// Whether a line is more of the same base64, and not what follows it.
fn may_go_on(line: &[u8]) -> bool {
    line.len() >= MIN_WRAPPED_LINE || encodes_text(&line[..4])
}

/// The first digit of a group holds the top six bits of a byte, which rules out most binary data.
fn may_encode_ascii(digits: &[u8]) -> bool {
    [digits[0], digits[4], digits[8]]
        .iter()
        .all(|digit| matches!(digit, b'C' | b'D' | b'I'..=b'Z' | b'a'..=b'f'))
}

/// Takes up to 12 digits, which may end in the middle of a character.
fn encodes_text(digits: &[u8]) -> bool {
    let (mut normal, mut decoded) = ([0; 12], [0; 9]);
    normal.iter_mut().zip(digits).for_each(|(normal, &digit)| *normal = standard(digit));
    LENIENT.decode_slice(&normal[..digits.len()], &mut decoded).is_ok_and(|len| {
        let bytes = &decoded[..len];
        bytes.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace())
            && !str::from_utf8(bytes).is_err_and(|error| error.error_len().is_some())
    })
}
