//! The proof that somebody trusted vouches for a plugin.

use std::sync::Arc;

use iaga_receipts::digest;
use schemars::JsonSchema;
use serde::Serialize;

use crate::bundle::{self, Bundled};
use crate::package::Bytes;
use crate::policy::Requirement;
use crate::{Level, Manifest, ManifestError, Package, Trust, TrustedKeys, is_component};

/// A manifest that somebody trusted signed, with the component that it pins.
#[derive(Clone, Debug)]
pub struct VerifiedPlugin {
    manifest: Manifest,
    attestation: Attestation,
    component: Bytes,
    /// An embedded plugin's package and key, which [`Self::component`] has yet to check.
    deferred: Option<Arc<(Package, &'static str)>>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Attestation {
    #[schemars(with = "String")]
    pub level: Level,
    /// The key or the identity that signed the manifest.
    pub signer: String,
    /// Whether the manifest pins one.
    pub sbom: bool,
    /// What a trusted signer's bundle proved.
    pub bundle: Option<crate::sigstore::Proof>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unverified {
    #[error(
        "it is not signed: run `iaga plugins sign-manifest FILE --name NAME`, then `iaga plugins trust KEY`"
    )]
    Unsigned,
    #[error("its manifest is malformed: {0}")]
    Manifest(#[from] ManifestError),
    #[error(
        "its signer {0:?} is not trusted: if you trust them, run `iaga plugins trust KEY` with their public key"
    )]
    Untrusted(String),
    #[error("its signer {signer} is trusted for other plugins, but not for {plugin}")]
    OtherPlugins { signer: String, plugin: String },
    #[error("its signer's key {0} is revoked")]
    RevokedKey(String),
    #[error("its digest {0} is revoked")]
    RevokedDigest(String),
    #[error("its {what} is {found}, but the trust policy pins {pinned}")]
    Pinned { what: &'static str, pinned: String, found: String },
    #[error("the trust policy requires {0}")]
    Required(&'static str),
    #[error("its manifest's signature is invalid: the manifest was changed after signing")]
    Signature,
    #[error(
        "its digest is {found}, but the manifest pins {expected}: the component was changed after signing"
    )]
    Component { expected: String, found: String },
    #[error("its SBOM is missing or is not the one that the manifest pins")]
    Sbom,
    #[error("its Sigstore bundle does not vouch for it: {0}")]
    Bundle(String),
}

impl Attestation {
    fn of(manifest: &Manifest, signer: String, bundle: Option<crate::sigstore::Proof>) -> Self {
        let level = bundle.as_ref().map_or(Level::KeyVerified, Level::of);
        Self { level, signer, sbom: manifest.sbom_sha256.is_some(), bundle }
    }
}

impl VerifiedPlugin {
    pub fn verify(package: Package, trust: &Trust) -> Result<Self, Unverified> {
        let (manifest, attestation) = vouch(&package, trust)?;
        check_component(&package.component, &manifest)?;
        check_sbom(&package, &manifest)?;
        trust.check_release(&manifest)?;
        check_requirements(trust, attestation.sbom, attestation.bundle.is_some())?;
        Ok(Self { manifest, attestation, component: package.component, deferred: None })
    }

    /// For a package that is part of this program, as is the `key` that signed it. Signature and digest
    /// are left to [`Self::component`], which a process that finds its code in the cache never calls.
    pub fn embedded(package: Package, key: &'static str) -> Result<Self, Unverified> {
        let manifest = Manifest::parse(package.manifest.as_ref().ok_or(Unverified::Unsigned)?)?;
        let attestation = Attestation::of(&manifest, manifest.signer_key_id.clone(), None);
        let component = package.component.clone();
        Ok(Self { manifest, attestation, component, deferred: Some(Arc::new((package, key))) })
    }

    /// For replay, where a verified receipt stands in for the signer: it pins `manifest`.
    pub fn pinned_by_receipt(manifest: Manifest, component: Vec<u8>) -> Result<Self, Unverified> {
        manifest.check()?;
        check_component(&component, &manifest)?;
        let attestation =
            Attestation { level: Level::DigestOnly, signer: String::new(), sbom: false, bundle: None };
        Ok(Self { manifest, attestation, component: component.into(), deferred: None })
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    pub fn attestation(&self) -> &Attestation {
        &self.attestation
    }

    /// As opposed to a core module.
    pub fn is_component(&self) -> bool {
        is_component(&self.component)
    }

    /// The only way to the bytes, so none are compiled unchecked.
    pub fn component(&self) -> Result<&[u8], Unverified> {
        if let Some((package, key)) = self.deferred.as_deref() {
            check_signature(package, &self.manifest, &TrustedKeys::parse(key).into())?;
        }
        check_component(&self.component, &self.manifest).map(|()| &*self.component)
    }
}

/// Finds who has signed the manifest.
fn vouch(package: &Package, trust: &Trust) -> Result<(Manifest, Attestation), Unverified> {
    let manifest = Manifest::parse(package.manifest.as_ref().ok_or(Unverified::Unsigned)?)?;
    let by_key = check_signature(package, &manifest, trust);
    let (signer, bundle) = match (by_key, bundle::check(package, &manifest.name, trust)?) {
        (Ok(()), Bundled::Signed { proof, .. }) => (manifest.signer_key_id.clone(), Some(proof)),
        (Ok(()), _) => (manifest.signer_key_id.clone(), None),
        (
            Err(Unverified::Unsigned | Unverified::Untrusted(_)),
            Bundled::Signed { proof, covers_manifest: true },
        ) => (proof.signer.clone(), Some(proof)),
        (Err(Unverified::Unsigned), Bundled::Signed { .. }) => {
            return Err(Unverified::Bundle(
                "it signs the component, and the manifest must be signed too".to_owned(),
            ));
        }
        (Err(Unverified::Unsigned), Bundled::Untrusted(refusals)) if !refusals.is_empty() => {
            return Err(Unverified::Bundle(refusals.join("; ")));
        }
        (Err(error), _) => return Err(error),
    };
    let attestation = Attestation::of(&manifest, signer, bundle);
    Ok((manifest, attestation))
}

pub(crate) fn check_signature(
    package: &Package,
    manifest: &Manifest,
    trust: &Trust,
) -> Result<(), Unverified> {
    let (Some(text), Some(signature)) = (&package.manifest, &package.signature) else {
        return Err(Unverified::Unsigned);
    };
    let is_valid = trust.key_for(manifest)?.verifies(text, String::from_utf8_lossy(signature).trim());
    if is_valid { Ok(()) } else { Err(Unverified::Signature) }
}

pub(crate) fn check_component(component: &[u8], manifest: &Manifest) -> Result<(), Unverified> {
    match digest(component) {
        found if found == manifest.plugin_sha256 => Ok(()),
        found => Err(Unverified::Component { expected: manifest.plugin_sha256.clone(), found }),
    }
}

pub(crate) fn check_sbom(package: &Package, manifest: &Manifest) -> Result<(), Unverified> {
    let is_pinned_one =
        manifest.sbom_sha256.is_none() || manifest.sbom_sha256 == package.sbom.as_ref().map(digest);
    if is_pinned_one { Ok(()) } else { Err(Unverified::Sbom) }
}

pub(crate) fn check_requirements(trust: &Trust, has_sbom: bool, has_bundle: bool) -> Result<(), Unverified> {
    if trust.requires(Requirement::Sbom) && !has_sbom {
        return Err(Unverified::Required("an SBOM that the manifest pins"));
    }
    if trust.requires(Requirement::Bundle) && !has_bundle {
        return Err(Unverified::Required("a Sigstore bundle from a trusted signer"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use iaga_receipts::Signer;

    use super::*;
    use crate::TrustedKeys;

    fn verify_after(change: impl FnOnce(&mut Package)) -> Result<VerifiedPlugin, Unverified> {
        let signer = Signer::from_seed(&[1; 32]);
        let mut package =
            Package { component: b"code".into(), sbom: Some(b"{}".into()), ..Package::default() };
        package.sign(named("demo"), &signer).unwrap();
        change(&mut package);
        VerifiedPlugin::verify(package, &TrustedKeys::from_iter([signer.public().clone()]).into())
    }

    fn named(name: &str) -> Manifest {
        Manifest { name: name.into(), version: "1.0.0".into(), ..Manifest::default() }
    }

    #[test]
    fn only_an_untouched_package_from_a_trusted_key_verifies() {
        assert_eq!(verify_after(|_| ()).unwrap().component().unwrap(), b"code");
        assert!(matches!(verify_after(|p| p.signature = None), Err(Unverified::Unsigned)));
        assert!(matches!(verify_after(|p| p.component = b"evil".into()), Err(Unverified::Component { .. })));
        assert!(matches!(verify_after(|p| p.sbom = None), Err(Unverified::Sbom)));
        let edited = verify_after(|p| p.manifest.as_mut().unwrap().to_mut().push(b' '));
        assert!(matches!(edited, Err(Unverified::Signature)));
        let resigned = verify_after(|p| p.sign(named("demo"), &Signer::from_seed(&[2; 32])).unwrap());
        assert!(matches!(resigned, Err(Unverified::Untrusted(_))));
    }

    #[test]
    fn a_name_that_is_not_plain_cannot_be_signed() {
        for name in ["", "../x", "a b", "a\u{1b}"] {
            assert!(Package::default().sign(named(name), &Signer::from_seed(&[1; 32])).is_err());
        }
    }
}
