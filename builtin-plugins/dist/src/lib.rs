//! The signed built-in components. `cargo xtask plugins` writes the files that are embedded here.

use iaga_supply_chain::{Package, Unverified, VerifiedPlugin};

/// A component, and the one key that may vouch for it.
pub struct Builtin {
    pub name: &'static str,
    component: &'static [u8],
    manifest: &'static [u8],
    signature: &'static [u8],
    key: &'static str,
}

macro_rules! builtins {
    ($($name:literal),+) => {
        &[$(Builtin {
            name: $name,
            component: include_bytes!(concat!("../", $name, ".wasm")),
            manifest: include_bytes!(concat!("../", $name, ".wasm.manifest.json")),
            signature: include_bytes!(concat!("../", $name, ".wasm.manifest.json.sig")),
            key: include_str!(concat!("../", $name, ".pub")),
        }),+]
    };
}

pub static ALL: &[Builtin] = builtins![
    "access",
    "advisory",
    "dictum",
    "effects",
    "flow",
    "impact",
    "injection",
    "ml-hints",
    "pricing",
    "risk-rules",
    "secrets",
    "threat-feed",
    "webhooks"
];

impl Builtin {
    /// Its signature and digest are checked when it is compiled.
    pub fn verify(&self) -> Result<VerifiedPlugin, Unverified> {
        let package = Package {
            component: self.component.into(),
            manifest: Some(self.manifest.into()),
            signature: Some(self.signature.into()),
            ..Package::default()
        };
        VerifiedPlugin::embedded(package, self.key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_bytes_are_given_out_under_another_signature_or_digest() {
        let opens = |builtin: &Builtin| builtin.verify().is_ok_and(|plugin| plugin.component().is_ok());
        assert!(ALL.iter().all(opens));
        assert!(!opens(&Builtin { signature: ALL[1].signature, ..ALL[0] }));
        assert!(!opens(&Builtin { component: ALL[1].component, ..ALL[0] }));
    }
}
