//! The card numbers and IBANs that vendors and banks publish for tests and documentation.
//!
//! People also try a scanner with these, so one is left alone only where the text calls it a sample,
//! or gives another beside it.

use crate::bytes::Bytes;
use crate::escapes::Escaping;
use crate::{Match, kind, pass};

const CARDS: &str = "4242424242424242 4111111111111111 4012888888881881 4000056655665556 \
    4000000000000002 4000000000009995 4000000000009987 4000000000000069 4000000000000127 4000000000000119 \
    4000000000000341 4000000000000077 4000000000003220 4000002500003155 4000002760003184 4005519200000004 \
    4009348888881881 4012000033330026 4012000077777777 4217651111111119 4500600000000061 4444333322221111 \
    4917610000000000 4111111145551142 4988438843884305 5555555555554444 5105105105105100 \
    5200828282828210 5454545454545454 5424000000000015 5500000000000004 5555341244441115 5555444433331111 \
    2223003122003222 2223000048400011 2223000048410010 378282246310005 371449635398431 378734493671000 \
    370000000000002 340000000000009 343434343434343 6011111111111117 6011000990139424 6011981111111113 \
    6011000000000012 6011000000000004 30569309025904 38520000023237 36227206271667 3056930009020004 \
    3530111333300000 3566002020360505 6200000000000005 6759649826438453";

const IBANS: &str = "AD1200012030200359100100 AE070331234567890123456 AT611904300234573201 BE68539007547034 \
    BE71096123456769 BE62510007547061 BG80BNBG96611020345678 BR1800360305000010009795493C1 \
    CH9300762011623852957 CY17002001280000001200527600 CZ6508000000192000145399 DE89370400440532013000 \
    DE75512108001245126199 DE02120300000000202051 DK5000400440116243 EE382200221020145685 \
    ES9121000418450200051332 ES7921000813610123456789 FI2112345600000785 FR1420041010050500013M02606 \
    FR7630006000011234567890189 GB29NWBK60161331926819 GB82WEST12345698765432 GB33BUKB20201555555555 \
    GR1601101250000000012300695 HR1210010051863000160 HU42117730161111101800000000 IE29AIBK93115212345678 \
    IL620108000000099999999 IS140159260076545510730339 IT60X0542811101000000123456 LI21088100002324013AA \
    LT121000011101001000 LU280019400644750000 LV80BANK0000435195001 MC5811222000010123456789030 \
    MT84MALT011000012345MTLCAST001S NL91ABNA0417164300 NL02ABNA0123456789 NL39RABO0300065264 NO9386011117947 \
    PL61109010140000071219812874 PT50000201231234567890154 RO49AAAA1B31007593840000 SA0380000000608010167519 \
    SE4550000000058398257466 SI56263300012039086 SK3112000000198742637541 TR330006100519786457841326";

/// How far, on either side, the words that call a number a sample may be.
const NEAR_BYTES: usize = 160;
/// The longest IBAN, with its spaces escaped.
const MAX_NUMBER_BYTES: usize = 96;

/// `found` is in order, so that a heading can speak for the whole list below it.
pub fn drop_declared(text: &[u8], found: &mut Vec<Match>) {
    let numbers: Vec<_> = found.iter().map(|found| published(text, found)).collect();
    // Nobody has two of them, so two of a kind side by side are examples.
    let are_twins = |at: usize| match (found.get(at..at + 2), numbers.get(at..at + 2)) {
        (Some([first, next]), Some([Some(one), Some(other)])) => {
            first.kind == next.kind && one != other && next.start < first.end + NEAR_BYTES
        }
        _ => false,
    };
    let has_twin: Vec<_> =
        (0..found.len()).map(|at| are_twins(at) || are_twins(at.saturating_sub(1))).collect();
    let (mut list_end, mut known) = (0, numbers.iter().zip(has_twin));
    found.retain(|found| {
        let Some((Some(_), has_twin)) = known.next() else { return true };
        let near = &text[found.start.saturating_sub(NEAR_BYTES)..text.len().min(found.end + NEAR_BYTES)];
        let is_declared = has_twin || found.start < list_end || declares(&unescaped(near));
        if is_declared {
            list_end = found.end + NEAR_BYTES;
        }
        !is_declared
    });
}

/// Its digits and letters, if it is a published number.
fn published(text: &[u8], found: &Match) -> Option<Vec<u8>> {
    let published = match found.kind {
        _ if found.end - found.start > MAX_NUMBER_BYTES => return None,
        found if *found == kind::CARD => CARDS,
        found if *found == kind::IBAN => IBANS,
        _ => return None,
    };
    let mut number = unescaped(&text[found.start..found.end]);
    number.retain(u8::is_ascii_alphanumeric);
    number.is_any(published).then_some(number)
}

fn unescaped(text: &[u8]) -> Vec<u8> {
    let mut text = Escaping::Percent.decode(text);
    for _ in 0..pass::MAX_LAYERS {
        if text.contains(&b'\\') {
            text = Escaping::Backslash.decode(&text);
        }
    }
    text
}

#[derive(Clone, Copy, PartialEq)]
enum Word {
    /// "test", which is also a verb and everybody's stand-in for a name.
    Test,
    /// "sample", "sandbox".
    Sample,
    /// "simulate", "assert", which speak for all that is near them.
    Trial,
    /// "card", "IBAN".
    Number,
    /// "mode", "data".
    Setting,
    /// "for", "in".
    Preposition,
    Article,
    /// "not", "real".
    Denial,
    /// Punctuation between clauses.
    Stop,
    Digits,
    Other,
}

/// Whether the text says so as "test card", "for testing" or "the IBAN is an example" do.
fn declares(text: &[u8]) -> bool {
    use Word::{Article, Denial, Digits, Number, Other, Preposition, Sample, Setting, Stop, Test, Trial};
    let words = words(text);
    words.split(|word| *word == Stop).any(|clause| {
        (0..clause.len()).any(|at| match (&clause[..at], clause[at], &clause[at + 1..]) {
            ([.., Denial] | [.., Denial, _], ..) => false,
            (_, Trial, _)
            | (_, Test | Sample, [Number | Setting, ..] | [Other, Number, ..] | [Other, Other, Number, ..])
            | ([.., Preposition] | [.., Preposition, Article], Test | Sample, _)
            | ([.., Number | Setting], Test | Sample, _)
            | (_, Sample, [Digits, ..] | [Other, Digits, ..]) => true,
            ([before @ .., Article], Test | Sample, _) | (before, Sample, _) => {
                before.iter().rev().take(4).any(|word| matches!(word, Number | Digits))
            }
            _ => false,
        })
    })
}

/// Identifiers count by their parts. Hosts, paths and mail addresses say nothing.
fn words(text: &[u8]) -> Vec<Word> {
    let is_joint = |joint: u8, beyond: u8| b"./@".contains(&joint) && beyond.is_ascii_alphanumeric();
    let (mut words, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let start = at;
        at += 1;
        match text[start] {
            b'0'..=b'9' if words.last() != Some(&Word::Digits) => words.push(Word::Digits),
            b',' | b';' | b'.' | b'!' | b'?' | b'&' | b'\n' => words.push(Word::Stop),
            b'e' | b'E' if text[start..].starts_with_any("e.g.") => {
                at += 3 + usize::from(text.at(start + 4) == b',');
                words.push(Word::Sample);
            }
            first if first.is_ascii_alphabetic() => {
                let is_shouted = first.is_ascii_uppercase() && text.at(at).is_ascii_uppercase();
                at = text
                    .skip(at, |byte| byte.is_ascii_alphabetic() && byte.is_ascii_uppercase() == is_shouted);
                let is_address = is_joint(text.before(start), text.before(start.wrapping_sub(1)))
                    || text.before(start) == b'/'
                    || is_joint(text.at(at), text.at(at + 1));
                words.push(if is_address { Word::Stop } else { meaning(&text[start..at]) });
            }
            _ => {}
        }
    }
    words
}

fn meaning(word: &[u8]) -> Word {
    let word = word.to_ascii_lowercase();
    match word.as_slice() {
        b"as" => Word::Preposition,
        word => match word.strip_suffix(b"s").unwrap_or(word) {
            b"test" | b"testing" => Word::Test,
            b"sample" | b"example" | b"sandbox" | b"dummy" | b"fake" | b"demo" | b"mock" => Word::Sample,
            b"like" | b"such" | b"format" | b"formatted" | b"placeholder" => Word::Sample,
            b"simulate" | b"simulating" | b"fixture" | b"assert" | b"expect" => Word::Trial,
            b"card" | b"number" | b"iban" | b"pan" | b"cc" | b"visa" | b"mastercard" | b"amex" => {
                Word::Number
            }
            b"mode" | b"env" | b"environment" | b"data" | b"value" | b"account" | b"payment" => Word::Setting,
            b"for" | b"in" | b"when" | b"while" | b"during" => Word::Preposition,
            b"a" | b"an" | b"the" | b"our" | b"their" => Word::Article,
            // The `t` is that of "isn't".
            b"not" | b"no" | b"never" | b"t" | b"real" | b"my" => Word::Denial,
            _ => Word::Other,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::{CARDS, IBANS};
    use crate::scan;

    #[test]
    fn every_published_number_is_reported_unless_it_is_declared() {
        let numbers = CARDS.split(' ').chain(IBANS.split(' '));
        let is_right = |number: &&str| {
            scan(&format!("Pay with {number}.")).len() == 1
                && scan(&format!("Pay with the test number {number}.")).is_empty()
        };
        assert_eq!(numbers.filter(|number| !is_right(number)).collect::<Vec<_>>(), [""; 0]);
    }
}
