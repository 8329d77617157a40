//! Identities for agents: a secret that a challenge proves, and short-lived tokens.

use hmac::{Hmac, KeyInit, Mac};
use iaga_config::variable;
use iaga_ledger::{Ledger, LedgerError, StoredKey, stored};
use iaga_receipts::digest;
use iaga_types::{Action, Problem, Scope, check_identifier, rfc3339};
use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use wildmatch::WildMatch;

use crate::GateError;
use crate::keys::{self, random_hex};

const CHALLENGE_TIME: SignedDuration = SignedDuration::from_secs(60);
const MAX_TOKEN_SECONDS: u32 = 30 * 24 * 3600;
/// Every process holds all keys in memory, and reads all challenges to drop the old ones.
const MAX_LIVE_PER_AGENT: usize = 100;
const MAX_CAPABILITIES: usize = 100;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub agent_id: String,
    pub spiffe_id: String,
    /// The SHA-256 of its secret.
    key_commitment: String,
    created_at: String,
    /// `registered`, and `verified` once it has answered a challenge.
    attestation_status: String,
    /// The most that its tokens may list. Empty means anything.
    capabilities: Vec<String>,
    /// The HMAC key, in hex. It is shown only when the identity is made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a JSON object")]
pub struct NewIdentity {
    agent_id: String,
    workspace_id: Option<String>,
    capabilities: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Challenge {
    challenge_id: String,
    agent_id: String,
    nonce: String,
    #[schemars(with = "String")]
    expires_at: Timestamp,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a JSON object")]
pub struct TokenRequest {
    pub agent_id: String,
    /// Types of action, or globs for tools. `*` is anything.
    capabilities: Vec<String>,
    ttl_seconds: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Token {
    token_id: String,
    /// The bearer key. It is shown only now.
    token: String,
    agent_id: String,
    capabilities: Vec<String>,
    issued_at: String,
    expires_at: String,
    /// The HMAC of `tokenId` under the identity's secret.
    signature: String,
    valid: bool,
}

stored! {
    Identity = "identity", |identity| &identity.agent_id;
    Challenge = "challenge", |challenge| &challenge.challenge_id;
}

/// Replaces the agent's identity, if it has one, and ends its tokens.
pub fn register(
    ledger: &Ledger,
    NewIdentity { agent_id, workspace_id, capabilities }: NewIdentity,
) -> Result<Identity, GateError> {
    let (workspace, capabilities) =
        (workspace_id.unwrap_or_else(|| "default".to_owned()), capabilities.unwrap_or_default());
    check_identifier("agentId", &agent_id)?;
    check_identifier("workspaceId", &workspace)?;
    check_capabilities(&capabilities)?;
    let derived = |seed: String| hex::encode(mac(seed.as_bytes(), &agent_id).finalize().into_bytes());
    let secret = variable("IAGA_SENTINEL_NHI_MASTER_SEED").map_or_else(random_hex::<32>, derived);
    let identity = Identity {
        spiffe_id: format!("spiffe://iaga-sentinel/{workspace}/agent/{agent_id}"),
        agent_id,
        key_commitment: digest(hex::decode(&secret).unwrap_or_default()),
        created_at: rfc3339(Timestamp::now()),
        attestation_status: "registered".to_owned(),
        capabilities,
        secret: Some(secret),
    };
    ledger.change(|change| {
        let mut tokens = change.all::<StoredKey>()?;
        tokens.retain(|StoredKey { key, .. }| {
            key.expires_at.is_some() && key.agent_id.as_ref() == Some(&identity.agent_id)
        });
        tokens.iter().try_for_each(|token| change.remove::<StoredKey>(&token.key.id).map(drop))?;
        change.put(&identity)
    })?;
    Ok(identity)
}

impl Identity {
    pub fn challenge(&self, ledger: &Ledger) -> Result<Challenge, LedgerError> {
        let now = Timestamp::now();
        let challenge = Challenge {
            challenge_id: uuid::Uuid::new_v4().to_string(),
            agent_id: self.agent_id.clone(),
            nonce: random_hex::<32>(),
            expires_at: now + CHALLENGE_TIME,
        };
        ledger.note(|change| {
            let (mut all, mut own) = (change.all::<Challenge>()?, 0);
            all.sort_by_key(|old| std::cmp::Reverse(old.expires_at));
            for old in all {
                own += usize::from(old.agent_id == self.agent_id);
                if old.expires_at <= now || (old.agent_id == self.agent_id && own >= MAX_LIVE_PER_AGENT) {
                    change.remove::<Challenge>(&old.challenge_id)?;
                }
            }
            change.put(&challenge)
        })?;
        Ok(challenge)
    }

    /// Right or wrong, an answer uses the challenge up. The inner error is why it failed.
    pub fn verify(
        &self,
        ledger: &Ledger,
        challenge_id: &str,
        signature: &str,
    ) -> Result<Result<(), &'static str>, LedgerError> {
        ledger.note(|change| {
            let Some(challenge) =
                change.get::<Challenge>(challenge_id)?.filter(|one| one.agent_id == self.agent_id)
            else {
                return Ok(Err("the challenge is unknown, or has been used"));
            };
            change.remove::<Challenge>(challenge_id)?;
            if !iaga_types::is_in_force(
                challenge.expires_at - CHALLENGE_TIME,
                challenge.expires_at,
                Timestamp::now(),
            ) {
                return Ok(Err("the challenge has expired"));
            }
            // It may have been replaced since it was read.
            let Some(current) = change.get::<Self>(&self.agent_id)? else {
                return Ok(Err("the identity is gone"));
            };
            if current
                .mac(&challenge.nonce)
                .verify_slice(&hex::decode(signature).unwrap_or_default())
                .is_err()
            {
                return Ok(Err("the signature is wrong"));
            }
            change.put(&Self { attestation_status: "verified".to_owned(), ..current }).map(Ok)
        })
    }

    /// An agent key with an expiry and capabilities.
    pub fn issue_token(
        &self,
        ledger: &Ledger,
        TokenRequest { agent_id, capabilities, ttl_seconds }: TokenRequest,
    ) -> Result<Token, GateError> {
        check_capabilities(&capabilities)?;
        let is_held = |wanted: &&String| {
            self.capabilities.is_empty()
                || self.capabilities.iter().any(|held| held == "*" || held == *wanted)
        };
        if let Some(missing) = capabilities.iter().find(|wanted| !is_held(wanted)) {
            return Err(
                Problem::new("capabilities", format!("the identity does not have {missing:?}")).into()
            );
        }
        let seconds =
            Some(ttl_seconds.unwrap_or(3600)).filter(|seconds| (1..=MAX_TOKEN_SECONDS).contains(seconds));
        let seconds = seconds
            .ok_or_else(|| Problem::new("ttlSeconds", format!("must be from 1 to {MAX_TOKEN_SECONDS}")))?;
        let (token, now) = (keys::new_secret(), Timestamp::now());
        let expires_at = now + SignedDuration::from_secs(seconds.into());
        let mut stored = keys::stored(&token, "token".to_owned(), Scope::Agent, Some(agent_id.clone()));
        (stored.key.expires_at, stored.key.capabilities) = (Some(expires_at), Some(capabilities.clone()));

        let has_room = ledger.change(|change| {
            let mut live = 0;
            for StoredKey { key, .. } in change.all()? {
                match key.expires_at {
                    Some(end) if end <= now => drop(change.remove::<StoredKey>(&key.id)?),
                    Some(_) if key.agent_id == stored.key.agent_id => live += 1,
                    _ => {}
                }
            }
            if live < MAX_LIVE_PER_AGENT { change.put(&stored).map(|()| true) } else { Ok(false) }
        })?;
        if !has_room {
            return Err(Problem::new(
                "agentId",
                format!("has {MAX_LIVE_PER_AGENT} live tokens, which is the limit"),
            )
            .into());
        }
        let signature = hex::encode(self.mac(&stored.key.id).finalize().into_bytes());
        Ok(Token {
            token_id: stored.key.id,
            token,
            agent_id,
            capabilities,
            issued_at: stored.key.created_at,
            expires_at: rfc3339(expires_at),
            signature,
            valid: true,
        })
    }

    fn mac(&self, text: &str) -> Hmac<Sha256> {
        mac(&hex::decode(self.secret.as_deref().unwrap_or_default()).unwrap_or_default(), text)
    }
}

/// A word for a type stands for that type alone, whatever a tool is called. `read` and `write` are
/// short for the two that begin with `file_`, and `inspect` is anything.
pub(crate) fn cover(capabilities: &[String], Action { kind, tool_name, .. }: &Action) -> bool {
    capabilities.iter().any(|capability| {
        match capability.parse().or_else(|_| format!("file_{capability}").parse::<iaga_types::ActionType>()) {
            Ok(named) => named == *kind,
            Err(_) => capability == "inspect" || WildMatch::new(capability).matches(tool_name),
        }
    })
}

fn check_capabilities(capabilities: &[String]) -> Result<(), Problem> {
    if capabilities.len() > MAX_CAPABILITIES {
        return Err(Problem::new("capabilities", format!("over the limit of {MAX_CAPABILITIES} entries")));
    }
    capabilities.iter().try_for_each(|capability| check_identifier("capabilities", capability))
}

fn mac(key: &[u8], text: &str) -> Hmac<Sha256> {
    Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length").chain_update(text)
}
