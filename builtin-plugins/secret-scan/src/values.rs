//! Judges a value that only its name or its place gives away.

use std::ops::Range;

use crate::bytes::{Bytes, is_base64};
use crate::names::Promise;
use crate::{encoded, looks, shape};

/// How sure it is that the text is a literal value of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    /// In quotes or in a JSON string.
    Quoted,
    /// Unquoted, in a place where data stands: `NAME=value`, `--name value`.
    Data,
    /// Unquoted, in a place where it may be a variable of a program.
    Code,
    /// It merely stands near the name, as in a sentence.
    Nearby,
}

/// The part of `value` that is secret.
pub fn secret_part(promise: Promise, value: &[u8], footing: Footing) -> Option<Range<usize>> {
    let is_secret = match promise {
        Promise::Authorization => return authorization(value),
        Promise::Cookie => return session_cookies(value),
        _ if value.len() < 6 => false,
        Promise::Password => is_password(value, footing),
        Promise::Secret if footing == Footing::Nearby => is_token(value),
        Promise::Secret => {
            let is_typed = is_mixed(value) && value.len() >= 8 || looks::like_scrambled_letters(value);
            is_token(value) || is_typed && is_password(value, footing)
        }
        Promise::Token => is_token(value),
        Promise::Perhaps => {
            value.len() >= 24 && has_every_class(value) && !ends_in_digest(value) && is_token(value)
        }
    };
    is_secret.then_some(0..value.len())
}

/// Whether the value is long and random enough for a key.
pub fn is_token(value: &[u8]) -> bool {
    let has_digit = value.iter().any(u8::is_ascii_digit);
    let is_wordy =
        || looks::wordiness(value) >= if value.len() < 16 { 40 } else { 58 } || looks::like_words(value);
    value.len() >= if has_digit { 12 } else { 20 }
        && value.iter().all(|&byte| is_base64(byte) || b"=.~:|%!@#$^&*()".contains(&byte))
        && value.iter().any(u8::is_ascii_alphabetic)
        && (!is_wordy() || has_random_tail(value))
        && !is_reference(value)
        && !is_code(value)
        && !looks::like_placeholder(value)
}

/// Whether the password of a URL or a command line is a real one.
pub fn is_given_password(value: &[u8]) -> bool {
    value.len() >= 3 && !is_reference(value) && !looks::like_stand_in(value) && !is_filler(value)
}

/// Whether the value is the base64 of a real `user:password`.
pub fn is_basic_credential(value: &[u8]) -> bool {
    let pair = encoded::decode(value);
    let Some(colon) = pair.find(":") else { return false };
    let (user, password) = (&pair[..colon], &pair[colon + 1..]);
    pair.iter().all(|byte| (b' '..=b'~').contains(byte))
        && user != b"Aladdin"
        && (is_given_password(password) || is_token(user))
}

fn is_password(value: &[u8], footing: Footing) -> bool {
    if value.len() > 256 {
        return is_token(value);
    }
    let is_fit = match footing {
        _ if looks::like_scrambled_letters(value) => true,
        Footing::Quoted if value.contains(&b' ') => is_phrase(value),
        Footing::Quoted => (value.len() >= 8 || is_mixed(value)) && !is_template(value),
        Footing::Data => (value.len() >= 8 || is_mixed(value)) && !is_code(value) && !is_variable(value),
        Footing::Code => (is_mixed(value) || is_token(value)) && !is_code(value) && !is_variable(value),
        Footing::Nearby => {
            let has_digit = value.iter().any(u8::is_ascii_digit);
            (has_digit && is_mixed(value) || is_token(value) || has_symbol_inside(value))
                && !value.contains(&b' ')
                && !matches!(value, [.., b'0'..=b'9', b'.', b'0'..=b'9'])
                && !is_code(value)
                && !is_variable(value)
        }
    };
    is_fit && is_given_password(value)
}

/// Letters with digits or symbols, other than a name such as `tls-cert-2024`.
fn is_mixed(value: &[u8]) -> bool {
    let is_plain =
        |byte: &u8| byte.is_ascii_alphabetic() || b"_-./:,;()[]<>'".contains(byte) || !byte.is_ascii();
    let is_slug = value.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.'))
        && value.iter().any(|byte| !byte.is_ascii_alphanumeric())
        && value.split(|byte| !byte.is_ascii_alphanumeric()).all(|part| {
            let digits = part.skip(0, |byte| byte.is_ascii_alphabetic());
            part[digits..].iter().all(u8::is_ascii_digit)
        });
    let unpunctuated = &value[..value.skip_back(value.len(), 1, |byte| matches!(byte, b'?' | b'*'))];
    value.iter().any(u8::is_ascii_alphabetic) && !unpunctuated.iter().all(is_plain) && !is_slug
}

fn has_symbol_inside(value: &[u8]) -> bool {
    value.len() >= 10
        && looks::wordiness(value) < 50
        && value[1..].iter().any(|byte| b"!@#$%^&*".contains(byte))
}

fn has_every_class(value: &[u8]) -> bool {
    [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit]
        .iter()
        .all(|class| value.iter().any(class))
}

/// As in `acme_production_4f9a0c…`.
fn has_random_tail(value: &[u8]) -> bool {
    let tail = &value[value.skip_back(value.len(), 64, |byte| byte.is_ascii_alphanumeric())..];
    tail.len() >= 16 && looks::wordiness(tail) < 40
}

/// As in the cache key `Linux-node-4f9a0c…`.
fn ends_in_digest(value: &[u8]) -> bool {
    value.len() - value.skip_back(value.len(), 32, |byte| byte.is_ascii_hexdigit()) == 32
}

/// Several plain words, as opposed to a label or a message.
fn is_phrase(value: &[u8]) -> bool {
    const GRAMMAR: &str = "a an the is are be to of for in on or and not no must should with from your this that at \
        as it if was has password passphrase de du le la";
    let words = || value.split(|&byte| byte == b' ');
    words().count() >= 4
        && words()
            .all(|word| word.len() >= 2 && word.iter().all(u8::is_ascii_lowercase) && !word.is_any(GRAMMAR))
}

/// A word that stands where a password would: a type, a state, a template's filter, or the name again.
fn is_filler(value: &[u8]) -> bool {
    const FILLERS: &str = "pass pwd secret token string optional required undefined null none nil true false boolean \
        varchar unknown hidden disabled enabled incorrect invalid missing expired accepted rejected changed updated \
        provided generated encrypted redacted filtered sensitive default secretstr securestring unchanged plaintext \
        sha1 sha256 sha512 sha-256 base64 base32 argon2 argon2id pbkdf2 aes256 aes-256 utf-8 bcrypt x-oauth-basic \
        mypass mysecret passwort kennwort wachtwoord senha contraseña xxx xxxx apikey api_key api-key \
        b64enc b64dec b64encode b64decode sha1sum sha256sum";
    let has_digit_or_symbol =
        value.iter().any(|byte| !byte.is_ascii_alphabetic() && !b"_-.:/ ".contains(byte));
    value.is_any(FILLERS)
        || value.iter().all(|&byte| byte == value[0])
        || !has_digit_or_symbol && value.holds_any("password passwd passphrase")
        || !has_digit_or_symbol && value.ends_with_any("_token -token _secret -secret _key _pass _pwd")
}

/// Whether the value points at a secret, is the public or hashed form of one, or is a time.
fn is_reference(value: &[u8]) -> bool {
    const ELSEWHERE: &str = "${ $( {{ #{ %( %{ <% ~/ ./ ../ $env: env: env. env( file: vault: arn: ref+ ssm: secret: \
        secrets. projects/ enc[ enc( encrypted: !vault !ref !secret !env @microsoft. $2a$ $2b$ $2y$ $argon2 $6$ $5$ \
        $y$ $apr1$ $pbkdf2 pbkdf2_ pbkdf2: scrypt: {ssha} {sha} {bcrypt} scram-sha sha256- sha384- sha512- sha256: \
        sha1: md5: pk_live_ pk_test_ pk.eyj pk-lf- phc_ sb_publishable_ ssh-rsa ssh-ed25519 age1 [redacted";
    // How RSA, P-256, P-384 and Ed25519 public keys start in base64.
    const PUBLIC_KEYS: &str = "MIGfMA0GCSqG MIIBIjANBgkq MIICIjANBgkq MFkwEwYHKoZI MHYwEAYHKoZI MCowBQYDK2Vw";
    let is_name = |name: &[u8]| {
        name.iter().all(|&byte| byte.is_ascii_alphanumeric() || b"_-.:/ ".contains(&byte))
            && (!has_every_class(name) && name.len() < 8 || looks::wordiness(name) >= 55 || is_constant(name))
    };
    let is_reference = match value {
        [b'$' | b'@' | b':', name @ ..] | [b'%', name @ .., b'%'] => is_name(name),
        [b'{', name @ .., b':', b'?', b'}'] => is_name(name),
        [b'<', name @ .., b'>'] | [b'{', name @ .., b'}'] | [b'[', name @ .., b']'] => is_name(name),
        [b'<' | b'[', name @ ..] | [b'_', b'_', name @ .., b'_', b'_'] => is_name(name),
        [b'-', b'-', name @ ..] => is_name(name),
        // The address of an account or a contract on a blockchain.
        [b'0', b'x', digits @ ..] => digits.len() == 40,
        [b'/', ..] => looks::wordiness(value) >= 50,
        [_, b':', b'\\' | b'/', ..] => true,
        _ => false,
    };
    is_reference
        || is_constant(value)
        || value.starts_with_any(ELSEWHERE)
        || value.at(0) == b'M' && value.starts_with_any(PUBLIC_KEYS)
        || shape::fit("{d4}-{d2}-{d2}T{d2}", value).is_ok()
        || value.ends_with_any(".pem .key .json .txt .env .yml .yaml .crt .p12 .pub")
        || value.find("://").is_some()
        || value.find("${").is_some() && value.contains(&b'}')
}

/// As in `DB_PASSWORD`.
fn is_constant(value: &[u8]) -> bool {
    value.contains(&b'_')
        && value.iter().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
        && looks::wordiness(value) >= 45
}

/// A format string, a message key, or the code between two string literals.
fn is_template(value: &[u8]) -> bool {
    (value.contains(&b'.') || value.contains(&b'{') || value.find("%s").is_some())
        && !value.iter().any(u8::is_ascii_digit)
        && looks::wordiness(value) >= 70
}

/// An identifier such as `userInput`, `new_value`, `password2` or `Uint8Array`.
fn is_variable(value: &[u8]) -> bool {
    const TERMS: &str = "int8 int16 int32 int64 base32 base64 utf8 utf16 oauth2 sha256 sha512 ed25519 x25519 x509 \
        aes128 aes256 pkcs8 pkcs12 bytes32";
    if value.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') && value.holds_any(TERMS) {
        return true;
    }
    let letters = &value[..value.skip_back(value.len(), 1, |byte| byte.is_ascii_digit())];
    let has_hump =
        letters.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    letters.iter().all(|&byte| byte.is_ascii_alphabetic() || byte == b'_')
        && (has_hump || letters.contains(&b'_') || letters.holds_any("pass"))
        && looks::wordiness(letters) >= 65
}

/// An expression such as `config.token`, `getpass()` or `Option<String>`.
fn is_code(value: &[u8]) -> bool {
    let start = value.skip(0, |byte| b"&*!$@([{".contains(&byte));
    let end = value.skip(start, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let head = &value[start..end];
    let is_joined = match value[end..] {
        [b'.', next, ..] | [b'?' | b'!', b'.', next, ..] => !next.is_ascii_digit(),
        [b'(' | b'[' | b'<' | b'{', ..] | [b':', b':', ..] | [b'-', b'>', ..] | [b'!', b'(', ..] => true,
        [b',' | b';' | b')' | b'|', ..] => looks::wordiness(head) >= 70,
        [] => start > 0 && !head.iter().any(u8::is_ascii_digit),
        _ => false,
    };
    let is_surely_code = value[end..].starts_with_any("!( ![ <[ ::") && looks::wordiness(head) >= 50;
    let is_call =
        value.at(end) == b'(' && matches!(value.last(), Some(b'(' | b')')) && !has_every_class(head);
    is_surely_code || is_joined && !head.at(0).is_ascii_digit() && (is_call || looks::wordiness(value) >= 55)
}

/// The credential of `[scheme] credential`.
fn authorization(value: &[u8]) -> Option<Range<usize>> {
    let scheme = value.skip(0, |byte| byte.is_ascii_alphabetic() || byte == b'-');
    let start = if value.at(scheme) == b' ' { value.skip(scheme, |byte| byte == b' ') } else { 0 };
    let end = value.skip(start, |byte| byte.is_ascii_graphic() && !b",;\\".contains(&byte));
    let is_secret = if value[..scheme].is_any("basic") { is_basic_credential } else { is_token };
    is_secret(&value[start..end]).then_some(start..end)
}

/// From the first to the last cookie that holds a session.
fn session_cookies(header: &[u8]) -> Option<Range<usize>> {
    let mut secret: Option<Range<usize>> = None;
    let mut start = 0;
    for cookie in header.split(|&byte| byte == b';') {
        if let Some(equals) = cookie.find("=") {
            let end = cookie.skip(equals, |byte| byte.is_ascii_graphic());
            let name = &cookie[..equals];
            if name.holds_any("sess sid auth token jwt remember")
                && !name.holds_any("csrf xsrf")
                && is_token(&cookie[equals + 1..end])
            {
                secret = Some(secret.map_or(start + equals + 1, |first| first.start)..start + end);
            }
        }
        start += cookie.len() + 1;
    }
    secret
}
