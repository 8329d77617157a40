//! All that the test key ever signs. Whatever else verifies under it is a forgery.

use std::sync::LazyLock;

use iaga_receipts::evidence::{self, FORMAT, Header};
use iaga_receipts::merkle::{self, Hash, Nodes};
use iaga_receipts::{
    Body, Checkpoint, Export, Handover, Inclusion, Logged, PluginDigest, Receipt, Signer, digest,
};
use iaga_supply_chain::{Manifest, Package};
use serde_json::json;

const RUN: &str = "agent:session";

/// From a fixed seed, so that a corpus stays valid from one run to the next.
pub static SIGNER: LazyLock<Signer> = LazyLock::new(|| Signer::from_seed(&[1; 32]));

pub static PACKAGE: LazyLock<Package> = LazyLock::new(|| {
    let mut package = Package { component: b"\0asm".as_slice().into(), ..Package::default() };
    let metadata = Some(json!({ "weights": [0.1, -2, null] }));
    let manifest = Manifest { name: "plugin".into(), version: "1.0".into(), metadata, ..Manifest::default() };
    package.sign(manifest, &SIGNER).expect("the manifest is valid");
    package
});

pub static LOG: LazyLock<Log> = LazyLock::new(Log::new);

/// One run of three receipts, in a log whose key has been rotated once.
pub struct Log {
    pub bodies: Vec<Body>,
    pub checkpoint: Checkpoint,
    leaves: Vec<Hash>,
}

impl Log {
    fn new() -> Self {
        let mut bodies: Vec<Body> = Vec::new();
        for seq in 0..3 {
            let plugin = PluginDigest {
                name: "p".into(),
                sha256: "0".into(),
                attested: None,
                attestation_issuer: None,
            };
            bodies.push(Body {
                run_id: RUN.into(),
                seq,
                parent_hash: bodies.last().map(|parent| digest(parent.signed_text())),
                plugin_digests: vec![plugin],
                ml_scores: Some(json!({ "model": 0.25 })),
                reasons: vec!["\"é\"\n".into()],
                signer_key_id: SIGNER.public().id().into(),
                ..Body::default()
            });
        }
        let leaves: Vec<_> = bodies.iter().map(|body| merkle::leaf_hash(body.signed_text())).collect();
        let checkpoint =
            Checkpoint { origin: "log".into(), size: leaves.len() as u64, root: merkle::root_of(&leaves) };
        Self { bodies, checkpoint, leaves }
    }

    pub fn export(&self, with_proofs: bool) -> String {
        let sign = |body: &Body| Receipt { signature: SIGNER.sign(body.signed_text()), body: body.clone() };
        let receipts: Vec<_> = self.bodies.iter().map(sign).collect();
        let prove = |index| {
            let Ok(path) = { self }.inclusion_path(index, self.checkpoint.size);
            Inclusion { index, path: merkle::encode(&path) }
        };
        let log = with_proofs.then(|| Logged {
            checkpoint: self.checkpoint.sign(&SIGNER),
            handovers: handovers(),
            inclusion_proofs: (0..self.checkpoint.size).map(prove).collect(),
        });
        json!(Export { log, ..Export::new(RUN.into(), SIGNER.public(), receipts) }).to_string()
    }

    /// The receipts outside `period` are there as hashes.
    pub fn evidence(&self, period: std::ops::Range<u64>) -> String {
        let header = Header {
            format: FORMAT.into(),
            checkpoint: self.checkpoint.sign(&SIGNER),
            key: SIGNER.public().to_string(),
            handovers: handovers(),
        };
        let lines = (0..).zip(self.bodies.iter().map(Body::signed_text)).map(|(index, text)| {
            if period.contains(&index) {
                evidence::receipt_line(index, &text, &SIGNER.sign(&text))
            } else {
                evidence::hashes_line(index, &[merkle::leaf_hash(text)])
            }
        });
        [json!(header).to_string()].into_iter().chain(lines).map(|line| line + "\n").collect()
    }
}

impl Nodes for &Log {
    type Error = std::convert::Infallible;

    fn complete(&mut self, height: u32, position: u64) -> Result<Hash, Self::Error> {
        Ok(merkle::root_of(&self.leaves[(position as usize) << height..][..1 << height]))
    }
}

fn handovers() -> Vec<Handover> {
    vec![Handover::new(&Signer::from_seed(&[2; 32]), &SIGNER)]
}
