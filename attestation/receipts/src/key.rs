//! Ed25519 keys, their ids and their file.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use ed25519_dalek::{SECRET_KEY_LENGTH, Signature, SigningKey, VerifyingKey};

use crate::digest;

#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error("cannot use the signing key {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("cannot use the signing key {}: it must hold exactly 32 raw bytes, with no hex, PEM or newline", .0.display())]
    Length(PathBuf),
    #[error("a public key is 64 hex digits that encode an Ed25519 point")]
    Public,
}

/// A private key.
pub struct Signer {
    #[cfg(feature = "aws-lc")]
    key: aws_lc_rs::signature::Ed25519KeyPair,
    #[cfg(not(feature = "aws-lc"))]
    key: SigningKey,
    public: PublicKey,
}

impl Signer {
    pub fn from_seed(seed: &[u8; SECRET_KEY_LENGTH]) -> Self {
        let key = SigningKey::from_bytes(seed);
        let public = PublicKey::new(key.verifying_key());
        #[cfg(feature = "aws-lc")]
        let key = aws_lc_rs::signature::Ed25519KeyPair::from_seed_and_public_key(seed, public.as_bytes())
            .expect("both libraries derive the same public key");
        Self { key, public }
    }

    /// A new key that is never stored.
    pub fn generate() -> io::Result<Self> {
        Ok(Self::from_seed(&random_seed()?))
    }

    pub fn load(path: &Path) -> Result<Self, KeyError> {
        let mut seed = Vec::new();
        File::open(path)
            .and_then(|file| file.take(SECRET_KEY_LENGTH as u64 + 1).read_to_end(&mut seed))
            .map_err(|cause| KeyError::Io { path: path.to_owned(), cause })?;
        let seed = seed.try_into().map_err(|_| KeyError::Length(path.to_owned()))?;
        Ok(Self::from_seed(&seed))
    }

    /// Makes the file if there is none. An existing one is never replaced.
    pub fn load_or_create(path: &Path) -> Result<Self, KeyError> {
        if !path.exists() {
            create(path).map_err(|cause| KeyError::Io { path: path.to_owned(), cause })?;
        }
        Self::load(path)
    }

    pub fn public(&self) -> &PublicKey {
        &self.public
    }

    /// The signature, in hex.
    pub fn sign(&self, bytes: impl AsRef<[u8]>) -> String {
        #[cfg(feature = "aws-lc")]
        let signature = self.key.sign(bytes.as_ref());
        #[cfg(not(feature = "aws-lc"))]
        let signature = ed25519_dalek::Signer::sign(&self.key, bytes.as_ref()).to_bytes();
        hex::encode(signature)
    }
}

/// Parsed from and shown as 64 hex digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicKey {
    key: VerifyingKey,
    id: String,
}

impl PublicKey {
    fn new(key: VerifyingKey) -> Self {
        Self { id: format!("ed25519-{}", &digest(key.as_bytes())[..32]), key }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn as_bytes(&self) -> &[u8; 32] {
        self.key.as_bytes()
    }

    /// About twice as fast as one at a time, but it cannot tell which one is wrong.
    pub(crate) fn verifies_all(&self, signed: &[(&[u8], &str)]) -> bool {
        let parse = |(_, digits): &(&[u8], &str)| Signature::from_slice(&hex::decode(digits).ok()?).ok();
        let Some(signatures) = signed.iter().map(parse).collect::<Option<Vec<_>>>() else { return false };
        let messages: Vec<_> = signed.iter().map(|(message, _)| *message).collect();
        !self.key.is_weak()
            && ed25519_dalek::verify_batch(&messages, &signatures, &vec![self.key; signed.len()]).is_ok()
    }

    pub fn verifies(&self, bytes: impl AsRef<[u8]>, hex_signature: &str) -> bool {
        let mut signature = [0; Signature::BYTE_SIZE];
        hex::decode_to_slice(hex_signature, &mut signature).is_ok()
            && self.key.verify_strict(bytes.as_ref(), &Signature::from_bytes(&signature)).is_ok()
    }
}

impl FromStr for PublicKey {
    type Err = KeyError;

    fn from_str(text: &str) -> Result<Self, KeyError> {
        let mut bytes = [0; 32];
        hex::decode_to_slice(text.trim(), &mut bytes).map_err(|_| KeyError::Public)?;
        VerifyingKey::from_bytes(&bytes).map(Self::new).map_err(|_| KeyError::Public)
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.key.as_bytes()))
    }
}

fn random_seed() -> io::Result<[u8; SECRET_KEY_LENGTH]> {
    let mut seed = [0; SECRET_KEY_LENGTH];
    getrandom::fill(&mut seed).map_err(io::Error::other)?;
    Ok(seed)
}

/// The file appears whole, with mode 0600, and of several processes that race the first wins.
fn create(path: &Path) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().ok_or(io::ErrorKind::InvalidFilename)?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&random_seed()?)?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(&path) {
        Err(lost) if lost.error.kind() != io::ErrorKind::AlreadyExists => Err(lost.error),
        _ => File::open(folder)?.sync_all(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_created_key_is_private_and_loads_again() {
        use std::os::unix::fs::PermissionsExt;

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("keys/signer");
        let created = Signer::load_or_create(&path).unwrap();
        assert_eq!(Signer::load_or_create(&path).unwrap().public(), created.public());
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn an_unusable_key_is_refused_and_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("signer");
        for length in [0, 31, 33, 64] {
            fs::write(&path, vec![7; length]).unwrap();
            assert!(matches!(Signer::load_or_create(&path), Err(KeyError::Length(_))));
            assert_eq!(fs::read(&path).unwrap(), vec![7; length]);
        }
    }

    #[test]
    fn the_id_is_the_first_half_of_the_public_keys_digest() {
        let public = Signer::from_seed(&[1; 32]).public().clone();
        let full = digest(hex::decode(public.to_string()).unwrap());
        assert_eq!(public.id(), format!("ed25519-{}", &full[..32]));
        assert_eq!(format!("{public}\r\n").to_uppercase().parse::<PublicKey>().unwrap(), public);
    }
}
