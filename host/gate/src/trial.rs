//! An author's plugin on the production kernel, before anybody has signed or trusted it.

use std::path::Path;
use std::sync::Arc;

use iaga_kernel::{Call, Candidate, Kernel};
use iaga_ledger::StoredRules;
use iaga_receipts::Signer;
use iaga_supply_chain::{Manifest, TrustedKeys, Unverified};
use iaga_types::{Finding, LoadError, Request, SessionState};
use serde_json::{Map, Value};

use crate::catalog::{self, Catalog, name_of};
use crate::{GateError, Judge, PluginSet, Setup, settings};

pub struct Trial {
    setup: Setup,
    kernel: Arc<Kernel>,
    candidate: Candidate,
}

/// The plugin's own part of a verdict.
pub struct Tried {
    pub findings: Vec<Finding>,
    /// `None` when its manifest leaves the action out.
    pub call: Option<Call>,
}

impl Trial {
    /// It gets all that its manifest requests. None of the operator's plugins or configs take part.
    pub fn new(setup: Setup, path: &Path) -> Result<Self, GateError> {
        let refused = |error: &dyn std::fmt::Display| LoadError::new(path.display(), error);
        let mut package = catalog::read_package(path)?;
        let manifest = package.manifest.as_ref().ok_or_else(|| refused(&Unverified::Unsigned))?;
        let manifest = Manifest::parse(manifest).map_err(|error| refused(&error))?;
        let signer = Signer::generate().map_err(|error| refused(&error))?;
        package.bundle = None;
        package.sign(manifest, &signer).map_err(|error| refused(&error))?;
        let trust = TrustedKeys::from_iter([signer.public().clone()]).into();
        let mut candidate = catalog::verify_package(package, &path.display().to_string(), &trust)?;
        candidate.options.grants = catalog::requested_grants(candidate.plugin.manifest());
        Ok(Self { kernel: setup.kernel()?, setup, candidate })
    }

    pub fn judge(
        &self,
        request: &Request,
        given: Map<String, Value>,
        state: &mut SessionState,
    ) -> Result<Tried, GateError> {
        let name = name_of(&self.candidate);
        let mut candidates = Catalog::builtins().into_candidates()?;
        settings::apply_options(&mut candidates, &[]);
        candidates.retain(|builtin| name_of(builtin) != name);
        let mut candidate = self.candidate.clone();
        candidate.options.settings.extend(given);
        candidates.push(candidate);
        let plugins = PluginSet::assemble(&self.kernel, &self.setup, Vec::new(), candidates)?;
        plugins.snapshot.plugin(name).map(iaga_kernel::Plugin::prepare).transpose()?;

        let judgement =
            Judge::new(&self.setup, None, Arc::new(plugins), StoredRules::default())?.judge(request, state);
        state.extend(judgement.new_state);
        let is_own = |call: &Call| judgement.plugins.snapshot.plugins()[call.plugin].name() == name;
        Ok(Tried {
            // Another plugin's failure may have kept this one from running.
            findings: judgement
                .findings
                .into_iter()
                .filter(|finding| finding.plugin == name || finding.failure)
                .collect(),
            call: judgement.calls.into_iter().find(is_own),
        })
    }
}
