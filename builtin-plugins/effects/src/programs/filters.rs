//! What filters make of their input. Known input is worked through, so that a path in it can be named.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use iaga_plugin_sdk::paths;

use super::Call;
use crate::analysis::Analysis;
use crate::shell::escapes;
use crate::unknown::{Origin, Shape, admit, is_known};

const MAX_SET_BYTES: usize = 256;

impl Analysis<'_> {
    /// The output of a filter that makes `text` of `input`, or something that is not known.
    pub(super) fn filtered(&mut self, call: &Call<'_>, input: &str, text: Option<String>) -> String {
        text.unwrap_or_else(|| {
            let origin = Origin { generated: true, ..self.unknowns.origin(input) };
            self.unknowns.add(&format!("$({})", call.argv[0]), Shape::Any, origin)
        })
    }

    /// It stays a placeholder, which tells that it was decoded if it is run.
    fn decoded(&mut self, call: &Call<'_>, decode: impl Fn(&str) -> Option<Vec<u8>>) -> String {
        let input = self.contents(call.operands, &[], call.stdin);
        let text = is_known(&input).then(|| String::from_utf8(decode(&input)?).ok()).flatten().map(admit);
        let shape = text.map_or(Shape::Any, |text| Shape::OneOf(vec![text.trim_end().to_owned()]));
        let origin = Origin { decoded: true, ..self.unknowns.origin(&input) };
        self.unknowns.add(&format!("$({})", call.argv[0]), shape, origin)
    }
}

pub fn from_base64(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    analysis.decoded(call, |input| STANDARD.decode(input.replace(['\n', '\r'], "")).ok())
}

pub fn from_hex(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    analysis.decoded(call, |input| hex::decode(input.replace(char::is_whitespace, "")).ok())
}

pub fn rev(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    analysis.decoded(call, |input| {
        let reversed = input.lines().flat_map(|line| line.chars().rev().chain(['\n']));
        is_plain(input).then(|| String::from_iter(reversed).into_bytes())
    })
}

pub fn tr(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    // A listing that is made ready for `xargs -0`, which takes lines here.
    if call.operands == ["\\n", "\\0"] && !call.has("-c|-C|--complement") && paths::is_glob(call.stdin) {
        return call.stdin.to_owned();
    }
    let translate = || {
        let sets: Vec<_> = call.operands.iter().map(|set| members(set)).collect::<Option<_>>()?;
        let (from, to) = match (sets.as_slice(), call.has("-d|--delete")) {
            ([from], true) => (from, &[][..]),
            ([from, to], false) => (from, to.as_slice()),
            _ => return None,
        };
        let replace = |byte| match from.iter().position(|member| *member == byte) {
            Some(at) => to.get(at).or(to.last()).copied(),
            None => Some(byte),
        };
        String::from_utf8(call.stdin.bytes().filter_map(replace).collect()).ok()
    };
    let is_simple = is_plain(call.stdin) && !call.has("-c|-C|--complement|-s|--squeeze-repeats|-t");
    let text = (is_simple && analysis.spend(call.stdin.len() * 16)).then(translate).flatten();
    analysis.filtered(call, call.stdin, text)
}

/// A binary is downloaded if its source is. It shows nothing else of the source.
pub fn compile(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    let sources = call.operands.iter().filter_map(|path| analysis.content_written(&analysis.locate(path)));
    let sources = sources.collect::<String>() + call.stdin;
    let origin = Origin { downloaded: analysis.unknowns.origin(&sources).downloaded, ..Origin::default() };
    analysis.unknowns.add(&format!("$({})", call.argv[0]), Shape::Any, origin)
}

/// It prints the variables that its input names.
pub fn envsubst(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    let mut input = call.stdin.to_owned();
    for reference in call.stdin.split('$').skip(1).take(64) {
        let mut words = reference.trim_start_matches('{').split(|c: char| !c.is_alphanumeric() && c != '_');
        input += &analysis.variable(words.next().unwrap_or_default()).concat();
    }
    analysis.filtered(call, &input, None)
}

/// Whether it is text that stands for itself alone. A pattern stands for the names that it matches.
pub fn is_plain(text: &str) -> bool {
    !text.is_empty() && is_known(text) && !paths::is_glob(text)
}

/// The bytes of a set such as `a-z`.
fn members(set: &str) -> Option<Vec<u8>> {
    let set = escapes::decode(&set.replace("[:lower:]", "a-z").replace("[:upper:]", "A-Z"));
    let (mut members, mut rest) = (Vec::new(), set.as_bytes());
    while members.len() <= MAX_SET_BYTES {
        rest = match rest {
            [] => return Some(members),
            [b'[' | 0x80.., ..] => break,
            [first, b'-', last, rest @ ..] if last.is_ascii() => {
                members.extend(*first..=*last);
                rest
            }
            [member, rest @ ..] => {
                members.push(*member);
                rest
            }
        };
    }
    None
}
