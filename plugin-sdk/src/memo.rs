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
            Some(known) if known.0 == text => known,
            other => other.insert((text.to_owned(), Rc::new(parse(text)?))),
        };
        Ok(Rc::clone(value))
    }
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
}
