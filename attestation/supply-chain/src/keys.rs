//! The file of keys that the operator trusts to sign plugins.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use iaga_receipts::PublicKey;

#[derive(Clone, Debug, Default)]
pub struct TrustedKeys(pub(crate) Vec<PublicKey>);

#[derive(Debug, thiserror::Error)]
#[error("cannot use the trusted keys in {}: {cause}", path.display())]
pub struct TrustError {
    path: PathBuf,
    cause: io::Error,
}

impl TrustedKeys {
    /// Hex keys separated by white space, commas or quotes. Other words are labels, and `#` starts a comment.
    pub fn parse(text: &str) -> Self {
        text.split(['\r', '\n'])
            .filter_map(|line| line.split('#').next())
            .flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric()))
            .filter_map(|word| word.parse().ok())
            .collect()
    }

    pub fn read(path: &Path) -> Result<Self, TrustError> {
        let bytes = fs::read(path).map_err(|cause| TrustError { path: path.to_owned(), cause })?;
        Ok(Self::parse(&String::from_utf8_lossy(&bytes)))
    }

    /// No file means that nobody is trusted yet.
    pub fn read_if_present(path: &Path) -> Result<Self, TrustError> {
        if path.exists() { Self::read(path) } else { Ok(Self::default()) }
    }

    /// Adds `key` to the file, and returns whether it was new.
    pub fn add(path: &Path, key: &PublicKey) -> Result<bool, TrustError> {
        if Self::read_if_present(path)?.find(key.id()).is_some() {
            return Ok(false);
        }
        append(path, key).map_err(|cause| TrustError { path: path.to_owned(), cause })?;
        Ok(true)
    }

    pub fn find(&self, key_id: &str) -> Option<&PublicKey> {
        self.0.iter().find(|key| key.id() == key_id)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromIterator<PublicKey> for TrustedKeys {
    fn from_iter<I: IntoIterator<Item = PublicKey>>(keys: I) -> Self {
        Self(keys.into_iter().collect())
    }
}

fn append(path: &Path, key: &PublicKey) -> io::Result<()> {
    let mut file = OpenOptions::new().create(true).append(true).open(path)?;
    // The leading line break keeps the key out of a last comment that has none.
    let separator = if file.metadata()?.len() == 0 { "" } else { "\n" };
    file.write_all(format!("{separator}{key}  # {}\n", key.id()).as_bytes())
}

#[cfg(test)]
mod tests {
    use iaga_receipts::Signer;

    use super::*;

    fn key(seed: u8) -> PublicKey {
        Signer::from_seed(&[seed; 32]).public().clone()
    }

    #[test]
    fn a_key_in_a_comment_is_not_trusted() {
        let (a, b, c) = (key(1), key(2).to_string().to_uppercase(), key(3));
        let keys = TrustedKeys::parse(&format!("\u{feff}{a}\r\n\r\nrelease-team {b} # was {c}\r\n#{c}"));
        assert_eq!(keys.0, [key(1), key(2)]);
    }

    #[test]
    fn adding_is_safe_to_repeat_and_keeps_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("trusted");
        fs::write(&path, format!("{} # no line break", key(1))).unwrap();
        assert!(TrustedKeys::add(&path, &key(2)).unwrap());
        assert!(!TrustedKeys::add(&path, &key(2)).unwrap());
        assert_eq!(TrustedKeys::read(&path).unwrap().0, [key(1), key(2)]);
    }
}
