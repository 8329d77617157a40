//! Text that is not known before the action runs.
//!
//! Each unknown stands in a string as one private-use character. So it survives concatenation, pipes,
//! files and a second parse by `eval`, and still tells where it came from when it arrives somewhere.

use std::collections::BTreeSet;

const FIRST: u32 = 0xF_0000;
const CAPACITY: usize = 0xFFFD;
const MAX_SOURCES: usize = 32;
const MAX_ALTERNATIVES: usize = 64;
const MAX_SPELLING_CHARS: usize = 200;

/// An unknown of which nothing at all is known.
pub const ANYTHING: &str = "\u{F0000}";
/// Marks a pattern of which only some matches count.
pub const SOME: char = '\u{FDD0}';
/// Unknown text that holds no slash, such as a process id or a date.
pub const ANY_NAME: &str = "*\u{FDD0}";
/// Ends the pattern of a listing that leaves out only what git ignores. To read these files is to read
/// some of a folder, but to delete them is to lose it.
pub const EVERY_LISTED: &str = "**/\u{FDD0}*";

#[derive(Clone, Default)]
pub struct Unknown {
    /// How the action wrote it, such as `$DIR`.
    pub spelling: String,
    pub shape: Shape,
    pub origin: Origin,
}

#[derive(Clone, Default)]
pub enum Shape {
    #[default]
    Any,
    OneOf(Vec<String>),
    /// The whole content of this file.
    File(String),
}

#[derive(Clone, Default, PartialEq)]
pub struct Origin {
    pub downloaded: bool,
    pub decoded: bool,
    /// Made by the command itself, out of variables, files or filters.
    pub generated: bool,
    /// Local data in bulk, such as a diff or a database dump.
    pub dump: bool,
    pub environment: bool,
    /// The read effects whose content it holds.
    pub reads: Vec<usize>,
    /// The secret variables whose value it holds.
    pub secrets: Vec<String>,
}

impl Origin {
    pub fn absorb(&mut self, other: &Self) {
        self.downloaded |= other.downloaded;
        self.decoded |= other.decoded;
        self.generated |= other.generated;
        self.dump |= other.dump;
        self.environment |= other.environment;
        unite(&mut self.reads, &other.reads);
        unite(&mut self.secrets, &other.secrets);
    }
}

pub struct Unknowns(Vec<Unknown>);

impl Unknowns {
    pub fn new() -> Self {
        Self(vec![Unknown { spelling: "…".to_owned(), ..Unknown::default() }])
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= CAPACITY
    }

    pub fn add(&mut self, spelling: &str, shape: Shape, origin: Origin) -> String {
        let placeholder = char::from_u32(FIRST + self.0.len() as u32).filter(|_| !self.is_full());
        let Some(placeholder) = placeholder else { return ANYTHING.to_owned() };
        self.0.push(Unknown { spelling: self.spell(spelling), shape, origin });
        placeholder.to_string()
    }

    pub fn plain(&mut self, spelling: &str) -> String {
        self.add(spelling, Shape::Any, Origin::default())
    }

    pub fn download(&mut self, spelling: &str) -> String {
        self.add(spelling, Shape::Any, Origin { downloaded: true, ..Origin::default() })
    }

    /// Unknown text that is computed from `text`.
    pub fn derive(&mut self, spelling: &str, text: &str) -> String {
        self.add(spelling, Shape::Any, self.origin(text))
    }

    pub fn one_of(&mut self, mut choices: Vec<String>) -> String {
        choices.dedup();
        if choices.len() <= 1 {
            return choices.pop().unwrap_or_default();
        }
        let origin = self.origin(&choices.concat());
        let spelling = choices[0].clone();
        self.add(&spelling, Shape::OneOf(choices), origin)
    }

    pub fn get(&self, placeholder: char) -> Option<&Unknown> {
        self.0.get((placeholder as u32).checked_sub(FIRST)? as usize)
    }

    /// The file whose whole content `text` is.
    pub fn file_in(&self, text: &str) -> Option<&str> {
        let mut characters = text.trim().chars();
        match (&self.get(characters.next()?)?.shape, characters.next()) {
            (Shape::File(location), None) => Some(location),
            _ => None,
        }
    }

    /// Where the unknowns in `text` come from.
    pub fn origin(&self, text: &str) -> Origin {
        let mut origin = Origin::default();
        if !text.is_ascii() {
            text.chars().filter_map(|c| self.get(c)).for_each(|unknown| origin.absorb(&unknown.origin));
        }
        origin
    }

    /// `text` for a reader, cut short.
    pub fn spell(&self, text: &str) -> String {
        if text.is_ascii() && text.len() <= MAX_SPELLING_CHARS {
            return text.to_owned();
        }
        let mut spelled = String::new();
        for character in text.chars().filter(|&c| c != SOME) {
            if spelled.len() >= MAX_SPELLING_CHARS {
                spelled.push('…');
                break;
            }
            match self.get(character) {
                Some(unknown) => spelled.push_str(&unknown.spelling),
                None => spelled.push(character),
            }
        }
        spelled
    }

    /// Every text that `text` may be. Past a limit, the remaining choices stay unknown.
    pub fn alternatives(&self, text: &str) -> Vec<String> {
        let (mut pending, mut done, mut tried) = (vec![text.to_owned()], Vec::new(), 0);
        while let Some(text) = pending.pop() {
            let choice = text.chars().find_map(|c| match &self.get(c)?.shape {
                Shape::OneOf(choices) if tried + choices.len() <= MAX_ALTERNATIVES => Some((c, choices)),
                _ => None,
            });
            match choice {
                Some((placeholder, choices)) => {
                    tried += choices.len();
                    let placeholder = placeholder.to_string();
                    pending.extend(choices.iter().rev().map(|choice| text.replacen(&placeholder, choice, 1)));
                }
                None => done.push(text),
            }
        }
        done
    }
}

pub fn is_placeholder(character: char) -> bool {
    character as u32 >= FIRST
}

pub fn is_known(text: &str) -> bool {
    text.is_ascii() || !text.contains(|c| is_placeholder(c) || c == SOME)
}

/// Text from outside, with the characters that we reserve replaced, so that it cannot pose as ours.
pub fn admit(text: String) -> String {
    if text.is_ascii() { text } else { text.replace(is_reserved, "\u{FFFD}") }
}

/// As [`admit`], for what escapes have spelled. The unknowns that stood in `written` are ours, and stay.
pub fn admit_decoded(decoded: &str, written: &str) -> String {
    let ours: BTreeSet<_> = written.chars().filter(|&c| is_reserved(c)).collect();
    decoded.replace(|c| is_reserved(c) && !ours.contains(&c), "\u{FFFD}")
}

fn is_reserved(character: char) -> bool {
    is_placeholder(character) || ('\u{FDD0}'..='\u{FDEF}').contains(&character)
}

/// Without a byte order mark, and with Unix line ends.
pub fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n")
}

fn unite<T: Clone + PartialEq>(into: &mut Vec<T>, from: &[T]) {
    for item in from {
        if into.len() < MAX_SOURCES && !into.contains(item) {
            into.push(item.clone());
        }
    }
}
