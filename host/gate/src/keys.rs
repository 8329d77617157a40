//! API keys. The ledger holds only their digests.

use iaga_ledger::{Ledger, LedgerError, StoredKey};
use iaga_receipts::digest;
use iaga_types::{ApiKey, Problem, Scope, check_identifier, rfc3339};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::GateError;

const BOOTSTRAP: &str = "bootstrap";

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a JSON object")]
pub struct KeyRequest {
    pub label: String,
    pub scope: Option<Scope>,
    pub agent_id: Option<String>,
}

/// The only time that the secret is shown.
#[derive(Serialize, JsonSchema)]
pub struct NewKey {
    #[serde(rename = "key")]
    pub secret: String,
    #[serde(flatten)]
    pub key: ApiKey,
}

/// A key that is bound to an agent has the scope `agent` unless told otherwise.
pub fn create(ledger: &Ledger, request: KeyRequest) -> Result<NewKey, GateError> {
    let KeyRequest { label, scope, agent_id } = request;
    check_identifier("label", &label)?;
    let scope = scope.unwrap_or(if agent_id.is_some() { Scope::Agent } else { Scope::Admin });
    if let Some(agent_id) = &agent_id {
        check_identifier("agentId", agent_id)?;
        if scope == Scope::Admin {
            return Err(
                Problem::new("agentId", "only a key with the scope `agent` can be bound to one").into()
            );
        }
    }
    let secret = new_secret();
    let stored = stored(&secret, label, scope, agent_id);
    ledger.change(|change| change.put(&stored))?;
    Ok(NewKey { secret, key: stored.key })
}

/// Registers the operator's own secret as an admin key, unless it is one already.
pub fn bootstrap(ledger: &Ledger, secret: &str) -> Result<(), LedgerError> {
    let new = stored(secret, BOOTSTRAP.to_owned(), Scope::Admin, None);
    ledger.change(|change| {
        let is_known = change.all::<StoredKey>()?.iter().any(|known| known.sha256 == new.sha256);
        if is_known { Ok(()) } else { change.put(&new) }
    })
}

pub fn random_hex<const BYTES: usize>() -> String {
    let mut random = [0; BYTES];
    getrandom::fill(&mut random).expect("the operating system gives random bytes");
    hex::encode(random)
}

pub(crate) fn new_secret() -> String {
    format!("iaga_{}", random_hex::<16>())
}

pub(crate) fn stored(secret: &str, label: String, scope: Scope, agent_id: Option<String>) -> StoredKey {
    let (id, created_at) = (uuid::Uuid::new_v4().to_string(), rfc3339(jiff::Timestamp::now()));
    StoredKey {
        key: ApiKey { id, label, created_at, scope, agent_id, expires_at: None, capabilities: None },
        sha256: digest(secret),
    }
}
