//! Parsing once what comes with every call.

use std::cell::RefCell;
use std::rc::Rc;

use crate::Result;

/// What the last text was parsed to. A reused instance mostly gets the same profile and workspace again.
pub struct Memo<T>(RefCell<Option<(String, Rc<T>)>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<T> Memo<T> {
    /// `parse` must depend on the text alone.
    pub fn of(&self, text: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<Rc<T>> {
        let mut last = self.0.borrow_mut();
        let (_, value) = match &mut *last {
            Some(known) if is_same(&known.0, text) => known,
            other => other.insert((text.to_owned(), Rc::new(parse(text)?))),
        };
        Ok(Rc::clone(value))
    }
}

/// In WebAssembly, `==` compares byte by byte.
fn is_same(one: &str, other: &str) -> bool {
    let [(words, rest), (other_words, other_rest)] =
        [one, other].map(|text| text.as_bytes().as_chunks::<8>());
    one.len() == other.len() && words.iter().zip(other_words).all(|(a, b)| a == b) && rest == other_rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_parsed_again_only_when_it_changes() {
        let (memo, mut parsed) = (Memo::default(), Vec::new());
        let values = ["1", "1", "x", "1", "2"].map(|text| {
            let parse = |text: &str| {
                parsed.push(text.to_owned());
                Ok(text.parse::<u8>()?)
            };
            memo.of(text, parse).ok().map(|value| *value)
        });
        assert_eq!(values, [Some(1), Some(1), None, Some(1), Some(2)]);
        assert_eq!(parsed, ["1", "x", "2"]);
    }

    #[test]
    fn texts_differ_by_any_byte_or_by_their_length() {
        let text = "abcdefghijklmnopqrs";
        assert!(is_same(text, text));
        for at in 0..text.len() {
            assert!(!is_same(text, &format!("{}_{}", &text[..at], &text[at + 1..])), "{at}");
            assert!(!is_same(&text[..16], &text[..at]) || at == 16, "{at}");
        }
    }
}
