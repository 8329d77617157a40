//! What a name says about its value.

use crate::bytes::Bytes;
use crate::kind::{self, Kind};
use crate::vendors::BY_NAME;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    /// Chosen by a person, so it may be short or made of words.
    Password,
    /// Random, or a phrase with digits or symbols in it.
    Secret,
    /// Random.
    Token,
    /// A name such as `key`, which is as often given to an id or a hash.
    Perhaps,
    Authorization,
    Cookie,
}

pub const MAX_LEN: usize = 64;

/// A quick test that rules out most names.
pub fn may_promise(name: &[u8]) -> bool {
    let mut window = [0; 3];
    name.iter().any(|byte| {
        window = [window[1], window[2], byte | 0x20];
        matches!(
            &window,
            b"key" | b"ass" | b"pwd" | b"cre" | b"oke" | b"uth" | b"oki" | b"psk" | b"nnw" | b"woo" | b"enh"
        )
    }) || matches!(&window, [_, b'p', b'w'] | b"pat" | b"mdp" | b"alt" | b"rer")
}

pub fn promise(name: &[u8]) -> Option<Promise> {
    if name.len() > MAX_LEN || !may_promise(name) {
        return None;
    }
    let mut words = Words(name).skip_while(|word| word[0].is_ascii_digit() || word.is_any(QUALIFIERS));
    let (last, before) = (words.next()?, words.next().unwrap_or_default());
    let is_variable = !before.is_empty() && !name.iter().any(u8::is_ascii_lowercase);
    let promise = if last.ends_with_any("password passwd passphrase passcode") || last.is_any(PASSWORDS) {
        Promise::Password
    } else if last.is_any("pass pw") {
        if is_variable || before.is_any(ACCOUNTS) { Promise::Password } else { Promise::Secret }
    } else if last.ends_with_any("secret secretkey") {
        Promise::Secret
    } else if last.ends_with_any("token tokens apikey apikeys accesskey privatekey authkey appkey") {
        if before.is_any(OPEN_TOKENS) || last.starts_with_any(OPEN_TOKENS) {
            return None;
        }
        Promise::Token
    } else if last.is_any("key keys") {
        match before {
            _ if before.is_any("secret") => Promise::Secret,
            _ if before.is_any(OPEN_KEYS) => return None,
            _ if before.is_any(SECRET_KEYS) || is_variable => Promise::Token,
            _ => Promise::Perhaps,
        }
    } else if last.is_any("authorization") {
        Promise::Authorization
    } else if last.is_any("cookie cookies") {
        Promise::Cookie
    } else if last.is_any("credential credentials creds auth secrets bearer")
        || last.is_any("pat salt") && is_variable
    {
        Promise::Token
    } else {
        return None;
    };
    let is_public =
        Words(name).any(|word| word.is_any("public publishable pub hashed encrypted example dummy fake"));
    (!is_public).then_some(promise)
}

/// The kind of the secret that bears this name.
pub fn kind(name: &[u8], promise: Promise) -> &'static Kind {
    let vendor = |word: &[u8]| {
        let word = if word.is_any("dd") { b"datadog" } else { word };
        let is_named = |kind: &&Kind| kind.name.split('-').next().is_some_and(|vendor| word.is_any(vendor));
        BY_NAME.iter().find(is_named)
    };
    match promise {
        Promise::Password => &kind::PASSWORD,
        Promise::Authorization => &kind::AUTHORIZATION,
        Promise::Cookie => &kind::COOKIE,
        _ if name.ends_with_any("secretaccesskey secret_access_key") => {
            vendor(b"aws").unwrap_or(&kind::NAMED)
        }
        _ => name.split(|byte| !byte.is_ascii_alphanumeric()).find_map(vendor).unwrap_or(&kind::NAMED),
    }
}

/// Whether the name is that of an identifier, such as `order_id`.
pub fn is_of_id(name: &[u8]) -> bool {
    Words(name).next().is_some_and(|word| {
        word.is_any(
            "id ids uid imei order invoice tracking timestamp time ts seed nonce serial size bytes ref",
        )
    })
}

/// Words that may follow the telling one, as in `API_KEY_PROD`.
const QUALIFIERS: &str = "prod production staging stage dev development live test value val str string base b v hex \
    raw plain plaintext old new primary secondary backup data confirm confirmation";

const PASSWORDS: &str = "pwd passwords psk dbpass dbpwd userpass userpwd storepass keypass requirepass masterauth \
    rootpw bindpw passe mdp passwort kennwort wachtwoord senha";

/// Before `pass`, these tell a password from a compiler's or a renderer's pass.
const ACCOUNTS: &str = "db database user admin smtp mail email ftp ssh root become sudo mysql pg redis ldap proxy \
    auth login wifi default";

const OPEN_TOKENS: &str = "page next continuation pagination cursor sync resume idempotency cancel cancellation \
    lock change csrf xsrf key request";

const OPEN_KEYS: &str = "cache primary foreign sort partition range row idempotency object s storage host gpg pgp \
    site project issue dedup lookup map index state routing anon kms translation shard unique socket";

const SECRET_KEYS: &str = "api access private priv signing encryption master license licence account auth app \
    application client consumer subscription shared service admin role hmac jwt session deploy write ingest aes \
    server sdk webhook functions developer integration unseal recovery";

/// The words of a name from last to first, split at separators, digits and camel-case humps.
struct Words<'a>(&'a [u8]);

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let name = self.0;
        let end = name.iter().rposition(u8::is_ascii_alphanumeric)? + 1;
        let start = match name[end - 1] {
            b'0'..=b'9' => name.skip_back(end, end, |byte| byte.is_ascii_digit()),
            b'A'..=b'Z' => name.skip_back(end, end, |byte| byte.is_ascii_uppercase()),
            _ => {
                let start = name.skip_back(end, end, |byte| byte.is_ascii_lowercase());
                start - usize::from(name.before(start).is_ascii_uppercase())
            }
        };
        self.0 = &name[..start];
        Some(&name[start..end])
    }
}

#[cfg(test)]
mod tests {
    use super::{Promise, promise};

    #[test]
    fn a_word_for_a_digest_does_not_make_a_name_public() {
        assert_eq!(promise(b"FINGERPRINT_API_KEY"), Some(Promise::Token));
        assert_eq!(promise(b"CHECKSUM_SECRET"), Some(Promise::Secret));
    }
}
