//! The exchanges with the server.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use ureq::http::Response;
use ureq::{Agent, Body, RequestBuilder};

use crate::{Action, Decision, Error, Scan, Usage, Verdict};

const MAX_REQUEST_BYTES: usize = 2 << 20;
const MAX_POLL: Duration = Duration::from_secs(60);

/// Keeps its connections open. Clones share them, so make one for each session.
#[derive(Clone)]
pub struct Client {
    http: Agent,
    base_url: String,
    agent_id: String,
    api_key: Option<String>,
    framework: String,
    session_id: Option<String>,
    timeout: Duration,
    review_wait: Duration,
}

#[derive(Deserialize)]
struct Review {
    status: String,
}

impl Client {
    pub fn new(base_url: &str, agent_id: impl Into<String>) -> Self {
        // A proxy that is set for the agent's own traffic cannot reach a guard on localhost.
        let http = Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        Self {
            http: http.build().into(),
            base_url: base_url.trim().trim_end_matches('/').to_owned(),
            agent_id: agent_id.into(),
            api_key: None,
            framework: "rust".to_owned(),
            session_id: None,
            timeout: Duration::from_secs(5),
            review_wait: Duration::ZERO,
        }
    }

    #[must_use]
    pub fn api_key(self, key: &str) -> Self {
        Self { api_key: Some(key.trim().to_owned()), ..self }
    }

    #[must_use]
    pub fn framework(self, name: impl Into<String>) -> Self {
        Self { framework: name.into(), ..self }
    }

    #[must_use]
    pub fn session_id(self, id: impl Into<String>) -> Self {
        Self { session_id: Some(id.into()), ..self }
    }

    /// Five seconds unless set.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// How long [`enforce`](Self::enforce) waits for a person.
    #[must_use]
    pub fn wait_for_review(self, review_wait: Duration) -> Self {
        Self { review_wait, ..self }
    }

    /// The verdict, whatever it is.
    pub fn inspect(&self, action: &Action) -> Result<Verdict, Error> {
        self.ask(action, action.usage.as_ref())
    }

    /// Fails unless the action may run.
    pub fn enforce(&self, action: &Action) -> Result<Verdict, Error> {
        let mut verdict = self.inspect(action)?;
        let start = Instant::now();
        loop {
            let left = self.review_wait.saturating_sub(start.elapsed());
            let id = match (verdict.decision, &verdict.review_request_id) {
                (Decision::Allow, _) => return Ok(verdict),
                (Decision::Block, _) => return Err(Error::Blocked(verdict.into())),
                (Decision::Review, Some(id)) if !left.is_zero() => id,
                (Decision::Review, _) => return Err(Error::NeedsReview(verdict.into())),
            };
            let next = self.review(id, left).and_then(|review| match review.status.as_str() {
                "pending" => Ok(verdict.clone()),
                // This spends the approval. The usage has been counted.
                "approved" => self.ask(action, None),
                _ => Err(Error::Rejected(verdict.clone().into())),
            });
            verdict = match next {
                // The guard has spoken, so a caller that fails open must not do so now.
                Err(Error::Unavailable(_)) => return Err(Error::NeedsReview(verdict.into())),
                other => other?,
            };
        }
    }

    /// The verdict on what the action returned.
    pub fn scan(&self, action: &Action, result: &Value) -> Result<Scan, Error> {
        let body = json!({
            // The server only echoes it.
            "requestId": action.tool_name,
            "agentId": self.agent_id,
            "toolName": action.tool_name,
            "action": action,
            "responsePayload": result,
            "metadata": self.metadata(action),
        });
        self.post("response/scan", &body)
    }

    fn ask(&self, action: &Action, usage: Option<&Usage>) -> Result<Verdict, Error> {
        let body = json!({
            "agentId": self.agent_id,
            "framework": self.framework,
            "action": action,
            "metadata": self.metadata(action),
            "usage": usage,
        });
        self.post("inspect", &body)
    }

    fn metadata(&self, action: &Action) -> Value {
        let mut metadata = json!({ "sessionId": self.session_id });
        if action.type_is_guessed {
            metadata["typeIsGuessed"] = true.into();
        }
        metadata
    }

    fn review(&self, id: &str, left: Duration) -> Result<Review, Error> {
        let wait = left.min(MAX_POLL).as_secs().max(1);
        let get = self.http.get(format!("{}/v1/reviews/{id}?wait={wait}", self.base_url));
        parse(self.prepared(get, Duration::from_secs(wait)).call()?)
    }

    fn post<T: DeserializeOwned>(&self, path: &str, body: &Value) -> Result<T, Error> {
        let body = body.to_string();
        // The server may hang up on a longer one, which would look like an outage.
        if body.len() > MAX_REQUEST_BYTES {
            let message = format!("it has {} bytes, and the limit is {MAX_REQUEST_BYTES}", body.len());
            return Err(Error::Request { status: Some(413), message });
        }
        let post = self.http.post(format!("{}/v1/{path}", self.base_url)).content_type("application/json");
        parse(self.prepared(post, Duration::ZERO).send(body)?)
    }

    fn prepared<B>(&self, request: RequestBuilder<B>, wait: Duration) -> RequestBuilder<B> {
        let request = request.config().timeout_global(Some(self.timeout.saturating_add(wait))).build();
        match &self.api_key {
            Some(key) => request.header("Authorization", format!("Bearer {key}")),
            None => request,
        }
    }
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

fn parse<T: DeserializeOwned>(mut response: Response<Body>) -> Result<T, Error> {
    // An answer that is cut off at a limit would look like an outage.
    let body = response.body_mut().with_config().read_to_vec()?;
    let status = response.status();
    if status == 200 {
        let foreign = |error| Error::request(format!("the server does not answer as iaga does: {error}"));
        return serde_json::from_slice(&body).map_err(foreign);
    }
    let said = serde_json::from_slice(&body).map_or_else(
        |_| String::from_utf8_lossy(&body[..body.len().min(300)]).into_owned(),
        |Refusal { message }| message,
    );
    let message = format!("{status}: {said:?}");
    if status.is_server_error() {
        return Err(Error::Unavailable(message));
    }
    Err(Error::Request { status: Some(status.as_u16()), message })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ActionType;

    #[test]
    fn only_a_guessed_type_is_flagged() {
        let client = Client::new("", "agent").session_id("s");
        let guessed = client.metadata(&Action::new("shell", json!("ls")));
        assert_eq!(guessed, json!({ "sessionId": "s", "typeIsGuessed": true }));
        let given = client.metadata(&Action::typed("shell", json!("ls"), ActionType::Shell));
        assert_eq!(given, json!({ "sessionId": "s" }));
    }
}
