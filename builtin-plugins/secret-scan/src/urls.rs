//! Passwords and tokens in the user part of a URL, or of a database's own form of address.

use std::ops::Range;

use crate::bytes::{Bytes, is_quote, is_visible};
use crate::names::Promise;
use crate::values::{self, Footing};
use crate::{Match, kind};

const MAX_FIELDS_BYTES: usize = 200;

/// The secret of the URL whose authority begins at `start`, just after `://`.
pub fn credential(text: &[u8], start: usize) -> Option<Match> {
    let in_url = |byte| is_visible(byte) && !is_quote(byte) && byte != b'\\';
    let user_end = text.skip(start, |byte| in_url(byte) && !matches!(byte, b':' | b'/' | b'?' | b'#'));
    let user = &text[start..user_end];
    let password = (text.at(user_end) == b':').then(|| password_end(text, user_end + 1, in_url)).flatten();
    if let Some(end) = password {
        let password = &text[user_end + 1..end];
        // `postgres:postgres`, `guest:guest` and Oracle's `scott:tiger` are published defaults.
        let is_published = password == user || &text[start..end] == b"scott:tiger";
        if !is_published && !is_grammar(user) && values::is_given_password(password) {
            return Some(Match::new(user_end + 1..end, &kind::URL_PASSWORD));
        }
    }
    let token = &user[..user.find("@").or(password.map(|_| user.len()))?];
    // The key in a Sentry DSN is meant to be shipped to browsers.
    let is_secret = token.len() >= 20 && !user.holds_any("sentry") && values::is_token(token);
    is_secret.then(|| Match::new(start..start + token.len(), &kind::URL_PASSWORD))
}

/// The password of `user:password@tcp(host)`, whose `tcp` starts at `protocol`.
pub fn go_dsn(text: &[u8], protocol: usize) -> Option<Match> {
    if text.before(protocol) != b'@' || text.at(protocol + "tcp".len()) != b'(' {
        return None;
    }
    let end = protocol - 1;
    let start = text.skip_back(end, MAX_FIELDS_BYTES, |byte| is_visible(byte) && !is_quote(byte));
    let password = start + text[start..end].find(":")? + 1..end;
    let is_secret = text.at(password.start) != b'/' && values::is_given_password(&text[password.clone()]);
    is_secret.then(|| Match::new(password, &kind::URL_PASSWORD))
}

/// The password of `host:5432:database:user:password`, a line of PostgreSQL's password file.
pub fn pgpass(text: &[u8], port: Range<usize>) -> Option<Match> {
    let is_usual = matches!(text[port.clone()], [b'5' | b'6', b'4' | b'5', b'3' | b'4', _]);
    if !is_usual || text.before(port.start) != b':' || text.at(port.end) != b':' {
        return None;
    }
    let near = &text[..text.len().min(port.end + MAX_FIELDS_BYTES)];
    let field_end = |colon: usize| {
        let end = near.skip(colon + 1, |byte| byte.is_ascii_alphanumeric() || b"_-*.".contains(&byte));
        (near.at(end) == b':' && end > colon + 1).then_some(end)
    };
    let start = field_end(field_end(port.end)?)? + 1;
    let password = start..near.skip(start, |byte| is_visible(byte) && !is_quote(byte) && byte != b':');
    let is_secret =
        values::secret_part(Promise::Password, &text[password.clone()], Footing::Nearby).is_some();
    is_secret.then(|| Match::new(password, &kind::URL_PASSWORD))
}

/// The password of Oracle's `user/password@database`, which follows the word that ends at `end`.
pub fn oracle(text: &[u8], end: usize) -> Option<Match> {
    let near = &text[..text.len().min(end + MAX_FIELDS_BYTES)];
    let slash = near.skip(end + 1, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let password = slash + 1..near.skip(slash + 1, |byte| is_visible(byte) && byte != b'@');
    let is_secret = near.at(slash) == b'/'
        && near.at(password.end) == b'@'
        && values::is_given_password(&text[password.clone()]);
    is_secret.then(|| Match::new(password, &kind::URL_PASSWORD))
}

/// The last `@` before the host. People paste passwords unescaped, so one may hold `@` or `/`.
fn password_end(text: &[u8], start: usize, in_url: impl Fn(u8) -> bool) -> Option<usize> {
    let port_end = text.skip(start, |byte| byte.is_ascii_digit());
    if matches!(text.at(port_end), b'/' | b'?' | b',') && port_end > start && port_end - start <= 5 {
        return None;
    }
    let mut last = None;
    for (at, &byte) in text.iter().enumerate().skip(start) {
        match byte {
            b'@' => last = Some(at),
            b'/' | b'?' if last.is_some_and(|last| is_host(&text[last + 1..at])) => break,
            b':' if text.rest(at).starts_with(b"://") => break,
            _ if !in_url(byte) => break,
            _ => {}
        }
    }
    last
}

/// As in `[user[:password]@]host`, where brackets mark what may be left out.
fn is_grammar(user: &[u8]) -> bool {
    user.ends_with(b"[")
}

fn is_host(text: &[u8]) -> bool {
    text.len() > 255 || text.iter().all(|byte| byte.is_ascii_alphanumeric() || b".-_:,[]${}".contains(byte))
}
