//! Card numbers, IBANs and social security numbers.

use std::ops::Range;

use crate::bytes::{Bytes, is_alphanumeric};
use crate::{Match, assignments, kind, names, shape};

/// The card or social security number that starts with the digits in `word`.
pub fn number(text: &[u8], word: Range<usize>) -> Option<Match> {
    match word.len() {
        3 => ssn(text, word.start),
        4 | 14..=19 => card(text, word),
        _ => None,
    }
}

/// Three groups of digits are a social security number only in a text that speaks of one.
pub fn drop_unannounced_ssns(text: &[u8], found: &mut Vec<Match>) {
    let announces = |at: usize| match text[at].to_ascii_lowercase() {
        b's' if text[at..].starts_with_any("ssn") => {
            !text.at(at + 3).is_ascii_lowercase() || text[at + 3] == b's'
        }
        b's' if text[at..].starts_with_any("social") => {
            text[at + 6..text.len().min(at + 17)].holds_any("security")
        }
        _ => false,
    };
    // One in base64 was judged by the text that it decodes to.
    let is_bare_ssn = |found: &Match| *found.kind == kind::SSN && !text[found.start].is_ascii_alphabetic();
    if found.iter().any(is_bare_ssn) && !(0..text.len()).any(announces) {
        found.retain(|found| !is_bare_ssn(found));
    }
}

pub fn iban(text: &[u8], start: usize) -> Option<Match> {
    let country = IBAN_LENGTHS.as_bytes().chunks(5).find(|entry| text[start..].starts_with(&entry[..2]))?;
    let len = usize::from((country[2] - b'0') * 10 + country[3] - b'0');
    let mut characters = Vec::with_capacity(len);
    let mut end = start;
    while characters.len() < len {
        end += usize::from(characters.len() % 4 == 0 && text.at(end) == b' ');
        characters.push(char::from(text.at(end)).to_digit(36)?);
        end += 1;
    }
    characters.rotate_left(4);
    let remainder =
        characters.iter().fold(0, |sum, &value| (sum * if value < 10 { 10 } else { 100 } + value) % 97);
    (remainder == 1 && !is_alphanumeric(text.at(end))).then(|| Match::new(start..end, &kind::IBAN))
}

const IBAN_LENGTHS: &str = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DK18 \
    DO28 EE20 EG29 ES24 FI18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 \
    KZ20 LB28 LC32 LI21 LT20 LU20 LV21 MC27 MD24 ME22 MK19 MR27 MT31 MU30 NL18 NO15 PK24 PL28 PS29 PT25 QA29 RO24 \
    RS22 SA24 SC31 SE24 SI19 SK24 SM27 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20";

fn ssn(text: &[u8], start: usize) -> Option<Match> {
    if text.at(start + 3) != b'-' {
        return None;
    }
    let end = start + shape::fit("{d3}-{d2}-{d4}", &text[start..]).ok()?;
    let is_blank_form = text[start..].starts_with(b"000");
    (!is_blank_form && stands_alone(text, start..end)).then(|| Match::new(start..end, &kind::SSN))
}

fn card(text: &[u8], word: Range<usize>) -> Option<Match> {
    const LAYOUTS: [&str; 5] =
        ["{d14-19}", "{d4} {d4} {d4} {d4}", "{d4}-{d4}-{d4}-{d4}", "{d4} {d6} {d4-5}", "{d4}-{d6}-{d4-5}"];
    if !matches!(text[word.start], b'2'..=b'6') || word.len() == 4 && !text.at(word.end + 1).is_ascii_digit()
    {
        return None;
    }
    let start = word.start;
    let end = start + LAYOUTS.iter().find_map(|layout| shape::fit(layout, &text[start..]).ok())?;
    let digits: Vec<u32> =
        text[start..end].iter().filter_map(|&byte| char::from(byte).to_digit(10)).collect();
    let name = assignments::name_before(text, text.skip_back(start, 4, |byte| b" =:#\"'".contains(&byte)));
    // Rows of four-digit numbers pass the check by chance.
    let is_in_row = word.len() == 4
        && text.before(start) == b' '
        && text.skip_back(start - 1, 5, |byte| byte.is_ascii_digit()) + 5 == start;
    let is_in_row = is_in_row || word.len() > 4 && is_beside_other_number(text, word);
    let is_card = is_issued(&digits) && passes_luhn(&digits) && stands_alone(text, start..end) && !is_in_row;
    (is_card && !names::is_of_id(&text[name])).then(|| Match::new(start..end, &kind::CARD))
}

/// So do some of the long numbers in a table of constants, but then their neighbours do not.
fn is_beside_other_number(text: &[u8], number: Range<usize>) -> bool {
    let (is_gap, is_digit) =
        (|byte: u8| byte == b',' || byte.is_ascii_whitespace(), |byte: u8| byte.is_ascii_digit());
    let before = text.skip_back(number.start, 32, is_gap);
    let near = &text[..text.len().min(number.end + 64)];
    let after = near.skip(number.end, is_gap);
    [text.skip_back(before, 32, is_digit)..before, after..near.skip(after, is_digit)].into_iter().any(
        |other| {
            let digits: Vec<_> = text[other].iter().map(|byte| u32::from(byte - b'0')).collect();
            digits.len() >= 14 && !(is_issued(&digits) && passes_luhn(&digits))
        },
    )
}

/// Whether a card network issues numbers with this start and length. Those of 13 digits are long
/// expired, and look like barcodes.
fn is_issued(digits: &[u32]) -> bool {
    let start = digits[..4].iter().fold(0, |number, digit| number * 10 + digit);
    matches!(
        (start, digits.len()),
        (4000..=4999, 16 | 19)
            | (2200..=2204 | 2221..=2720 | 5018 | 5020 | 5038 | 5100..=5599 | 6304 | 6759..=6763, 16)
            | (3400..=3499 | 3700..=3799, 15)
            | (3000..=3059 | 3600..=3699 | 3800..=3999, 14 | 16)
            | (3528..=3589 | 6011 | 6200..=6299 | 6440..=6599, 16 | 19)
    )
}

fn passes_luhn(digits: &[u32]) -> bool {
    let weighted =
        |(place, &digit): (usize, &u32)| if place % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit };
    digits.iter().rev().enumerate().map(weighted).sum::<u32>() % 10 == 0
}

/// False for a part of a decimal, a UUID, a path or a longer id.
fn stands_alone(text: &[u8], range: Range<usize>) -> bool {
    let is_joined = |joint: u8, beyond: u8| b"-._/".contains(&joint) && is_alphanumeric(beyond);
    !is_joined(text.before(range.start), text.before(range.start.wrapping_sub(1)))
        && !is_joined(text.at(range.end), text.at(range.end + 1))
}
