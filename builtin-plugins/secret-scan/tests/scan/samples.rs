//! Published card numbers and IBANs, in every carrier.

use crate::redact;

use crate::accuracy::{CARRIERS, is_judged_right};
use crate::template::{Generator, Sample};

const PUBLISHED: [&str; 6] = [
    "4242 4242 4242 4242",
    "4111111111111111",
    "5555-5555-5555-4444",
    "3782 822463 10005",
    "DE89 3704 0044 0532 0130 00",
    "GB82WEST12345698765432",
];

/// `#` stands for the number.
const DECLARING: [&str; 17] = [
    "A number looks like #.",
    "To simulate a decline, pay with #.",
    "assert is_valid(\"#\")",
    "Use the test card # with any future date.",
    "Pay with #, which is the provider's test number.",
    "In the sandbox, # always succeeds.",
    "Enter # for testing.",
    "Type it with or without spaces, e.g. #",
    "Example: #",
    "The number # is only an example.",
    "Sample IBANs\n\n- #",
    "Switch to test mode first.\nThen pay with #.",
    "TEST_CARD = \"#\"",
    "const testCreditCard = '#';",
    r##"{"sampleNumber": "#"}"##,
    r##"{"number": "#", "note": "line one\ntest card"}"##,
    "# is a test card, not a real one.",
];

const SILENT: [&str; 11] = [
    "Please charge #",
    "My card is #, thanks.",
    "This is a test. The card is #",
    "Let me test my card # now",
    "This is not a test card: #",
    "It isn't an example number: #",
    "The latest card is #",
    "curl https://example.com/test/card -d 'number=#'",
    "curl https://sandbox.shop.test -d 'card=#'",
    "name,mail,card\nTest User,test@example.com,#",
    r##"{"name": "Test User", "card": "#"}"##,
];

fn assert_judged(texts: &[&str], numbers: &[impl AsRef<str>], is_secret: bool) {
    let mut wrong = Vec::new();
    for (text, number) in texts.iter().flat_map(|text| numbers.iter().map(move |one| (text, one.as_ref()))) {
        let sample = Sample { text: text.replace('#', number), secret: is_secret.then(|| number.to_owned()) };
        let failed = CARRIERS.into_iter().find(|&carrier| !is_judged_right(&sample, carrier));
        wrong.extend(failed.map(|carrier| format!("{carrier:?} {:?}", sample.text)));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_published_number_that_the_text_calls_a_sample_is_left_alone() {
    assert_judged(&DECLARING, &PUBLISHED, false);
}

#[test]
fn a_published_number_is_reported_otherwise() {
    assert_judged(&SILENT, &PUBLISHED, true);
    let far = format!("Test cards are in the guide.{} Charge #", " And so on.".repeat(20));
    assert_judged(&[&far], &PUBLISHED, true);
}

#[test]
fn any_other_number_is_reported_whatever_the_text_calls_it() {
    let mut generator = Generator::new(3);
    let numbers: Vec<_> = ["‹card›", "‹iban›"].repeat(10).iter().map(|kind| generator.text(kind)).collect();
    assert_judged(&DECLARING, &numbers, true);
}

#[test]
fn a_heading_speaks_for_a_long_list_but_not_for_another_number_in_it() {
    let rows = PUBLISHED.map(|number| format!("| Accepted with any code and date | {number} |\n")).concat();
    let (table, other) = (format!("Test numbers\n\n{rows}"), Generator::new(4).text("‹card›"));
    assert_eq!(
        redact(&format!("{table}| Ana | {other} |")),
        format!("{table}| Ana | [REDACTED-CREDIT-CARD] |")
    );
}
