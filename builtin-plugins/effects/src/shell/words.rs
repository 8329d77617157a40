//! Expands a word into fields. Patterns stay as they are until a program uses them as paths.

use std::rc::Rc;

use shuck_ast::{
    CommandSubstitutionSyntax, HeredocBody, HeredocBodyPart, Span, StmtSeq, Word, WordPart, WordPartNode,
};

use super::braces::{self, CLOSE, COMMA, OPEN};
use crate::analysis::Analysis;
use crate::unknown::{ANY_NAME, ANYTHING, admit_decoded};

/// Ends a field.
const BREAK: char = '\u{FDD4}';
/// Keeps a field that is empty, and a tilde that follows from expanding.
const QUOTE: char = '\u{FDD5}';

impl Analysis<'_> {
    pub(super) fn fields(&mut self, word: &Word, source: &str) -> Vec<String> {
        let mut marked = String::new();
        self.parts(&word.parts, source, false, &mut marked);
        let Some(words) = braces::expand(marked) else {
            self.unreadable("a brace expansion that is too large");
            return vec![ANYTHING.to_owned()];
        };
        let fields = words.iter().flat_map(|word| word.split(BREAK)).filter(|field| !field.is_empty());
        let fields: Vec<_> = fields.map(|field| self.finish(field)).collect();
        if self.spend(fields.iter().map(|field| field.len() + 64).sum()) { fields } else { Vec::new() }
    }

    /// Expands without splitting, as in an assignment.
    pub(super) fn text(&mut self, word: &Word, source: &str) -> String {
        let (mut marked, separators) = (String::new(), self.shell.take_note_of("IFS"));
        separators.iter().for_each(|_| self.shell.restore("IFS", None));
        self.parts(&word.parts, source, false, &mut marked);
        separators.into_iter().for_each(|noted| self.shell.restore("IFS", Some(noted)));
        self.finish(&braces::restore(marked).replace(BREAK, " "))
    }

    pub(super) fn here_document(&mut self, body: &HeredocBody, source: &str) -> String {
        let mut text = String::new();
        for part in &body.parts {
            let value = match &part.kind {
                HeredocBodyPart::Literal(literal) => literal.as_str(source, part.span).to_owned(),
                HeredocBodyPart::Variable(name) => self.variable(name).join(" "),
                HeredocBodyPart::Parameter(parameter) => self.parameter(parameter, source).join(" "),
                HeredocBodyPart::CommandSubstitution { body, syntax } => {
                    self.substitution(body, *syntax, part.span, source)
                }
                HeredocBodyPart::ArithmeticExpansion { expression, .. } => {
                    self.arithmetic(expression.slice(source));
                    ANY_NAME.to_owned()
                }
            };
            if self.spend(value.len()) {
                text += &value;
            }
        }
        text
    }

    /// Arithmetic has no effect but through the substitutions in it.
    pub(super) fn arithmetic(&mut self, expression: &str) {
        if expression.contains("$(") || expression.contains('`') {
            self.apart(|this| this.shell_code(&format!("_=\"{expression}\""), ""));
        }
    }

    fn parts(&mut self, parts: &[WordPartNode], source: &str, quoted: bool, marked: &mut String) {
        // The parser leaves the quotes inside braces in the literal text.
        let mut open_quote = None;
        for part in parts {
            let values = match &part.kind {
                WordPart::Literal(text) if quoted => {
                    unescape(text.syntax_str(source, part.span), "$`\"\\", marked);
                    continue;
                }
                WordPart::Literal(text) => {
                    unquote(text.syntax_str(source, part.span), &mut open_quote, marked);
                    continue;
                }
                WordPart::SingleQuoted { value, dollar: true } => {
                    marked.push(QUOTE);
                    marked.push_str(&admit_decoded(value.slice(source), part.span.slice(source)));
                    continue;
                }
                WordPart::SingleQuoted { value, .. } => {
                    marked.push(QUOTE);
                    marked.push_str(value.slice(source));
                    continue;
                }
                WordPart::DoubleQuoted { parts, .. } => {
                    marked.extend(parts.is_empty().then_some(QUOTE));
                    marked.extend(
                        matches!(parts.first(), Some(WordPartNode { kind: WordPart::Literal(_), .. }))
                            .then_some(QUOTE),
                    );
                    self.parts(parts, source, true, marked);
                    continue;
                }
                _ => self.deeper(|this| this.expansion(part, source)),
            };
            if !self.spend(values.iter().map(|value| value.len() + 1).sum()) {
                return marked.push_str(ANYTHING);
            }
            for (nth, value) in values.iter().enumerate() {
                marked.extend((nth > 0).then_some(BREAK));
                if quoted || open_quote.is_some() {
                    marked.push(QUOTE);
                    marked.push_str(value);
                } else {
                    let separators = self.shell.get("IFS").map(<[_]>::concat).unwrap_or_default();
                    let splits =
                        |c: char| c.is_ascii_whitespace() || separators.chars().take(8).any(|s| s == c);
                    marked.extend(value.chars().map(|c| if splits(c) { BREAK } else { c }));
                }
            }
        }
    }

    fn expansion(&mut self, part: &WordPartNode, source: &str) -> Vec<String> {
        vec![match &part.kind {
            WordPart::Variable(name) => return self.variable(name),
            WordPart::Parameter(parameter) => return self.parameter(parameter, source),
            WordPart::ArrayAccess(reference) => return self.reference(reference, source),
            WordPart::Substring { reference, offset, length, .. }
            | WordPart::ArraySlice { reference, offset, length, .. } => {
                return self.slice(
                    reference,
                    offset.slice(source),
                    length.as_ref().map(|length| length.slice(source)),
                    source,
                );
            }
            WordPart::ParameterExpansion { reference, operator, operand_word_ast, .. } => {
                return self.operation(reference, operator, operand_word_ast.as_deref(), source);
            }
            WordPart::CommandSubstitution { body, syntax } => {
                self.substitution(body, *syntax, part.span, source)
            }
            WordPart::ProcessSubstitution { body, is_input } => {
                self.process_substitution(body, *is_input, part.span, source)
            }
            WordPart::ArithmeticExpansion { expression, .. } => {
                self.arithmetic(expression.slice(source));
                ANY_NAME.to_owned()
            }
            _ => self.unknowns.plain(part.span.slice(source)),
        }]
    }

    fn substitution(
        &mut self,
        body: &StmtSeq,
        syntax: CommandSubstitutionSyntax,
        at: Span,
        source: &str,
    ) -> String {
        let written = at.slice(source);
        let backticked = written.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
        let mut output = self.subshell(|this| {
            this.context.evaluated = false;
            match backticked
                .filter(|code| syntax == CommandSubstitutionSyntax::Backtick && code.contains('\\'))
            {
                // The parser does not remove the backslashes that nest backticks.
                Some(code) => {
                    let mut unescaped = String::new();
                    unescape(code, "$`\\", &mut unescaped);
                    this.shell_code(&unescaped, "")
                }
                None => this.sequence(body, source, ""),
            }
        });
        output.truncate(output.trim_end_matches('\n').len());
        output
    }

    /// Gives a path whose content is the commands' output.
    fn process_substitution(&mut self, body: &StmtSeq, is_input: bool, at: Span, source: &str) -> String {
        let path = format!("/dev/fd/{}", 64 + self.written.len() + self.sinks.len());
        if is_input {
            let output = self.apart(|this| this.sequence(body, source, ""));
            self.written.insert(path.clone(), output);
        } else {
            let input = Rc::clone(&self.shell.piped);
            let output = self.apart(|this| this.sequence(body, source, &input));
            self.show(&output);
            let code = at.slice(source).strip_prefix(">(").and_then(|rest| rest.strip_suffix(')'));
            self.sinks.extend(code.map(|code| (path.clone(), code.to_owned())));
        }
        path
    }

    fn finish(&mut self, field: &str) -> String {
        let assignment = field.split_once("=~").filter(|(name, _)| shuck_ast::is_shell_variable_name(name));
        let (start, rest) = field.split_at(assignment.map_or(0, |(name, _)| name.len() + 1));
        let Some(tilde) = rest.strip_prefix('~') else { return field.replace(QUOTE, "") };
        let (user, path) = tilde.split_at(tilde.find('/').unwrap_or(tilde.len()));
        let folder = match user {
            "" => self.variable("HOME").concat(),
            "+" => self.variable("PWD").concat(),
            "-" => self.variable("OLDPWD").concat(),
            "root" => "/root".to_owned(),
            _ if self.home().ends_with(&format!("/{user}")) => self.home().to_owned(),
            _ if shuck_ast::is_shell_variable_name(user) => format!("/home/{user}"),
            _ => format!("~{user}"),
        };
        format!("{start}{folder}{path}").replace(QUOTE, "")
    }
}

/// Removes the backslashes before `special` characters, and joins continued lines.
fn unescape(text: &str, special: &str, into: &mut String) {
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        into.push_str(before);
        let escaped = after.chars().next().filter(|&c| c == '\n' || special.contains(c));
        into.extend(Some(escaped.unwrap_or('\\')).filter(|&c| c != '\n'));
        rest = &after[escaped.map_or(0, char::len_utf8)..];
    }
    into.push_str(rest);
}

fn unquote(text: &str, open_quote: &mut Option<char>, marked: &mut String) {
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match (character, *open_quote) {
            (_, Some(quote)) if character == quote => *open_quote = None,
            ('\\', None | Some('"')) => match characters.next() {
                Some('\n') => {}
                escaped => marked.extend([QUOTE, escaped.unwrap_or('\\')]),
            },
            ('\'' | '"', None) => {
                *open_quote = Some(character);
                marked.push(QUOTE);
            }
            ('{', None) => marked.push(OPEN),
            (',', None) => marked.push(COMMA),
            ('}', None) => marked.push(CLOSE),
            _ => marked.push(character),
        }
    }
}
