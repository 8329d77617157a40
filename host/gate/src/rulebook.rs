//! Which profile and workspace hold for an agent.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use iaga_config::Config;
use iaga_ledger::{Document, StoredProfile, StoredRules};
use iaga_types::{ApiKey, Profile, Workspace};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use wildmatch::WildMatch;

use crate::Credential;

/// The ledger's rules as of one generation, under the configs that hold for this process alone.
pub struct Rulebook {
    pub stored: StoredRules,
    /// In falling precedence. The two indexes below point into it.
    profiles: Vec<Profile>,
    by_name: HashMap<String, Vec<usize>>,
    by_glob: Vec<(WildMatch, usize)>,
    workspaces: HashMap<String, Workspace>,
    keys_by_digest: HashMap<String, Arc<ApiKey>>,
    /// The operator has said who may act, so nobody else may.
    is_closed: bool,
    observe: bool,
    plugins: Arc<Document>,
    /// By the profiles that match, of which there are few combinations.
    resolved: Mutex<HashMap<Vec<usize>, Arc<Terms>>>,
}

/// What an agent is judged by.
pub struct Terms {
    pub profile: Profile,
    pub workspace: Workspace,
    pub(crate) gap: Option<Gap>,
    pub(crate) profile_json: Arc<Document>,
    pub(crate) workspace_json: Arc<Document>,
    /// The same two texts, which every answer repeats.
    pub(crate) shown_profile: Box<RawValue>,
    pub(crate) shown_workspace: Box<RawValue>,
    /// Names the other documents. Its digest is the receipt's `policy_hash`.
    pub(crate) policy: Arc<Document>,
}

/// The digests of all that a verdict was judged by.
#[derive(Serialize, Deserialize)]
pub struct Policy {
    pub plugins: String,
    pub profile: String,
    pub workspace: String,
    pub gap: Option<Gap>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gap {
    NoProfile,
    NoWorkspace,
}

impl Rulebook {
    /// `overlays` are in rising precedence.
    pub(crate) fn new(
        stored: StoredRules,
        overlays: &[&Config],
        observe: bool,
        plugins: Arc<Document>,
    ) -> Self {
        let kept = stored.profiles.iter().map(|StoredProfile { profile, demo }| (0, profile, *demo));
        let laid_over = (1..)
            .zip(overlays)
            .flat_map(|(layer, config)| config.profiles.iter().map(move |profile| (layer, profile, false)));
        let mut layered: Vec<_> = kept.chain(laid_over).collect();
        layered.sort_by_key(|(layer, profile, _)| Reverse((*layer, specificity(&profile.agent_id))));
        let is_closed = layered.iter().any(|(_, profile, demo)| !demo && !profile.only_tunes());
        let profiles: Vec<Profile> = layered.into_iter().map(|(_, profile, _)| profile.clone()).collect();

        let (mut by_name, mut by_glob) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (index, Profile { agent_id, .. }) in profiles.iter().enumerate() {
            if agent_id.contains(WILDCARDS) {
                by_glob.push((WildMatch::new(agent_id), index));
            } else {
                by_name.entry(agent_id.clone()).or_default().push(index);
            }
        }
        let workspaces =
            stored.workspaces.iter().chain(overlays.iter().flat_map(|config| &config.workspaces));
        Self {
            workspaces: workspaces.map(|one| (one.workspace_id.clone(), one.clone())).collect(),
            keys_by_digest: stored
                .keys
                .iter()
                .map(|one| (one.sha256.clone(), Arc::new(one.key.clone())))
                .collect(),
            stored,
            profiles,
            by_name,
            by_glob,
            is_closed,
            observe,
            plugins,
            resolved: Mutex::default(),
        }
    }

    /// A key is random, so a fast digest is enough, and a look-up by digest leaks nothing of it.
    pub fn authenticate(&self, secret: &str) -> Option<&Arc<ApiKey>> {
        self.keys_by_digest.get(&iaga_receipts::digest(secret))
    }

    /// Tokens do not count, since they end and leave nobody to make another.
    pub fn has_keys(&self) -> bool {
        self.stored.keys.iter().any(|one| one.key.expires_at.is_none())
    }

    pub fn admits(&self, credential: &Credential) -> bool {
        match credential {
            Credential::Local => true,
            Credential::OpenMode => !self.has_keys(),
            // The ledger gives keys in the order of their ids.
            Credential::Key(key) => {
                key.is_live() && self.stored.keys.binary_search_by(|one| one.key.id.cmp(&key.id)).is_ok()
            }
        }
    }

    pub fn terms(&self, agent_id: &str) -> Arc<Terms> {
        let globbed = self.by_glob.iter().filter(|(glob, _)| glob.matches(agent_id)).map(|(_, index)| index);
        let mut matching: Vec<usize> =
            self.by_name.get(agent_id).into_iter().flatten().chain(globbed).copied().collect();
        matching.sort_unstable();
        Arc::clone(
            self.resolved
                .lock()
                .entry(matching)
                .or_insert_with_key(|matching| Arc::new(self.resolve(matching))),
        )
    }

    /// The first full profile holds. One before it that only tunes the guard adds its tuning.
    fn resolve(&self, matching: &[usize]) -> Terms {
        let matching: Vec<&Profile> = matching.iter().map(|index| &self.profiles[*index]).collect();
        let (tunings, full) = matching.split_at(matching.iter().take_while(|one| one.only_tunes()).count());
        let mut profile =
            full.first().or(tunings.first()).map_or_else(|| Profile::new("*"), |one| (*one).clone());
        profile.guard = tunings.iter().find_map(|one| one.guard.clone()).or(profile.guard);
        profile.observe |= self.observe || tunings.iter().any(|one| one.observe);

        let named = profile.workspace_id.as_ref().map(|id| self.workspaces.get(id));
        let gap = match named {
            _ if matching.is_empty() && self.is_closed => Some(Gap::NoProfile),
            Some(None) => Some(Gap::NoWorkspace),
            _ => None,
        };
        let workspace = named.flatten().cloned().unwrap_or_default();
        let (shown_profile, shown_workspace) = (json(&profile), json(&workspace));
        let (profile_json, workspace_json) = (document(&shown_profile), document(&shown_workspace));
        let policy = document(&json(&Policy {
            plugins: self.plugins.digest().to_owned(),
            profile: profile_json.digest().to_owned(),
            workspace: workspace_json.digest().to_owned(),
            gap,
        }));
        Terms {
            profile,
            workspace,
            gap,
            profile_json,
            workspace_json,
            shown_profile,
            shown_workspace,
            policy,
        }
    }
}

const WILDCARDS: [char; 2] = ['*', '?'];

/// A name beats a glob, and a longer glob a shorter one.
fn specificity(agent_id: &str) -> (bool, usize) {
    (!agent_id.contains(WILDCARDS), agent_id.chars().filter(|c| !WILDCARDS.contains(c)).count())
}

fn document(json: &RawValue) -> Arc<Document> {
    Arc::new(Document::new(json.get().to_owned()))
}

fn json(value: &impl Serialize) -> Box<RawValue> {
    to_raw_value(value).expect("it has only string keys")
}
