//! Tells a random secret from words, placeholders and masks.

use crate::bytes::Bytes;

/// For each letter, those that commonly follow it in English words and identifiers.
const FOLLOWERS: [&str; 26] = [
    "bcdgiklmnprstuvwyz",
    "aeijlorsu",
    "acehiklorstu",
    "abdegilorsu",
    "acdefgilmnpqrstvwxy",
    "aefiloru",
    "ehilnrsu",
    "aeiot",
    "abcdefglmnoprstvxz",
    "sw",
    "eis",
    "adefilostuy",
    "abeimopsuy",
    "acdefgiklnostuv",
    "abcdgiklmnoprstuvw",
    "aehiloprstuwy",
    "u",
    "acdegiklmnorstuy",
    "acehilopstuwy",
    "acehiloprstuy",
    "abceilmnprst",
    "aei",
    "aehiorst",
    "cpt",
    "opst",
    "e",
];

static COMMON_PAIRS: [u32; 26] = {
    let mut pairs = [0; 26];
    let (mut letter, mut index) = (0, 0);
    while letter < 26 {
        if index == FOLLOWERS[letter].len() {
            (letter, index) = (letter + 1, 0);
        } else {
            pairs[letter] |= 1 << (FOLLOWERS[letter].as_bytes()[index] - b'a');
            index += 1;
        }
    }
    pairs
};

/// A value is judged by this much of its start, which bounds the work.
const JUDGED_BYTES: usize = 128;

/// In percent, the share of neighbouring letters and digits that could be part of a word. Words
/// score about 90, random letters about 40, and random base62 about 20.
pub fn wordiness(value: &[u8]) -> usize {
    let (mut pairs, mut common) = (0, 0);
    for (index, pair) in value.windows(2).take(JUDGED_BYTES).enumerate() {
        let (first, second) = (pair[0], pair[1]);
        let is_hump = first.is_ascii_lowercase() && second.is_ascii_uppercase();
        let starts_word = || {
            is_hump && value.rest(index + 2).iter().take_while(|c| c.is_ascii_lowercase()).nth(1).is_some()
        };
        if !first.is_ascii_alphanumeric() || !second.is_ascii_alphanumeric() || starts_word() {
            continue;
        }
        pairs += 1;
        if first.is_ascii_alphabetic() && second.is_ascii_alphabetic() && !is_hump {
            let letter = |byte: u8| byte.to_ascii_lowercase() - b'a';
            common += (COMMON_PAIRS[usize::from(letter(first))] >> letter(second) & 1) as usize;
        }
    }
    (100 * common).checked_div(pairs).unwrap_or(0)
}

/// Whether the body of a token is too much like words to have been drawn at random.
pub fn like_words(body: &[u8]) -> bool {
    let separators = body.iter().take(JUDGED_BYTES).filter(|byte| b"-_.".contains(byte)).count();
    let is_one_case = !body.iter().any(u8::is_ascii_uppercase) || !body.iter().any(u8::is_ascii_lowercase);
    let least = if is_one_case && separators >= 2 { 45 } else { 72 };
    body.len() >= 20 && wordiness(body) >= least && !body.holds_any("T3BlbkFJ")
}

/// Whether the value is letters alone, whose case changes too often for a word or an identifier.
pub fn like_scrambled_letters(value: &[u8]) -> bool {
    let changes =
        value.windows(2).filter(|pair| pair[0].is_ascii_lowercase() != pair[1].is_ascii_lowercase());
    value.len() >= 10
        && value.iter().all(u8::is_ascii_alphabetic)
        && changes.count() * 4 >= value.len()
        && wordiness(value) < 45
}

/// Whether the value stands in for a key: it says so, is masked, or merely counts or repeats.
pub fn like_placeholder(value: &[u8]) -> bool {
    like_stand_in(value) || is_monotonous(value)
}

/// Whether the value says that it is not real, is masked, or is a vendor's published sample.
pub fn like_stand_in(value: &[u8]) -> bool {
    let value = &value[..value.len().min(JUDGED_BYTES)];
    (0..value.len()).any(|at| {
        let rest = &value[at..];
        let marks: &[&str] = match rest[0].to_ascii_lowercase() {
            b'c' => {
                &["changeme", "change_me", "change-me", "changeit", "change_this", "change-this", "censored"]
            }
            b'd' => &["dummy"],
            b'e' => &["example"],
            b'f' => &["fake", "fixme", "foobar"],
            b'g' => &["goes_here", "goes-here"],
            b'i' => &["insert"],
            b'm' => &["masked"],
            b'n' => &["notreal", "not-a-real", "not_a_real", "notareal"],
            b'p' => &["placeholder"],
            b'r' => &["redacted", "replace", "removed"],
            b's' => &["sample"],
            b't' => &["todo"],
            b'x' => &["xxxxx"],
            b'y' => &["your"],
            b'-' => &["-here"],
            b'_' => &["_here"],
            b'*' => &["***"],
            b'.' => &["..."],
            b'#' => &["####"],
            0xE2 => &["…", "•", "●"],
            _ => &[],
        };
        marks.iter().any(|mark| starts_with_word(rest, mark.as_bytes()))
            || PUBLISHED_SAMPLES.iter().any(|sample| sample[0] == rest[0] && rest.starts_with(sample))
    })
}

/// Whether `rest` goes on with the hidden part of a masked token.
pub fn masked_from(rest: &[u8]) -> bool {
    let is_cut =
        |mark: &str| rest.starts_with(mark.as_bytes()) && rest.at(mark.len()).is_ascii_alphanumeric();
    rest.starts_with(b"****") || rest.starts_with("•".as_bytes()) || is_cut("...") || is_cut("…")
}

/// Parts of the samples in the documentation of jwt.io, Stripe, GitHub and Telegram and in OAuth's
/// RFCs, and of the key of Azure's storage emulator.
const PUBLISHED_SAMPLES: [&[u8]; 12] = [
    b"mF_9.B5f-4",
    b"2YotnFZFEjr1",
    b"tGzv3JOkF0XG",
    b"SlAV32hkKG",
    b"gX1fBat3bV",
    b"7Fjfp0ZBr1Kt",
    b"eyJzdWIiOiIxMjM0NTY3ODkwIi",
    b"4eC39HqLyjWD",
    b"BQokikJOvBiI",
    b"16C7e42F292c",
    b"ABC-DEF1234ghIkl",
    b"Eby8vdM02xNO",
];

/// Random text spells a short word now and then, but hardly in the case that a person would type.
fn starts_with_word(text: &[u8], word: &[u8]) -> bool {
    text.get(..word.len()).is_some_and(|start| {
        start.eq_ignore_ascii_case(word)
            && (word.len() > 6 || start[1..] == word[1..] || !start.iter().any(u8::is_ascii_lowercase))
    })
}

fn is_monotonous(value: &[u8]) -> bool {
    let value = &value[..value.len().min(JUDGED_BYTES)];
    let follows = |pair: &&[u8]| pair[1].to_ascii_lowercase().wrapping_sub(pair[0].to_ascii_lowercase()) <= 1;
    value.windows(2).filter(follows).count() * 100 >= value.len() * 62
}
