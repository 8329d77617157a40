//! axum's extractors, with refusals in our format.

use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use iaga_types::{AuditFilter, Edge, MAX_REQUEST_BYTES, parse_json, parse_moment};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::auth::Caller;
use crate::error::{ApiError, Result};

const BODY_PATIENCE: Duration = Duration::from_secs(60);

pub struct Body<T>(pub T);

pub struct Query<T>(pub T);

/// The one variable part of the route's path.
pub struct Id(pub String);

/// The rows that a report covers, which for an agent key are its own agent's.
pub struct Scope(pub AuditFilter);

#[derive(Deserialize, JsonSchema)]
pub struct ScopeQuery {
    /// A date or a time, in UTC unless it has an offset. Also `fromDate`.
    #[serde(alias = "fromDate")]
    from_date: Option<String>,
    /// Inclusive, so a date means its whole day. Also `toDate`.
    #[serde(alias = "toDate")]
    to_date: Option<String>,
    #[serde(alias = "agentId")]
    agent_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Limit {
    pub limit: Option<u32>,
}

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Body<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        // A web page can send any other type to another origin without asking first.
        let kind = request.headers().get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let kind = kind.and_then(|kind| kind.split(';').next()).unwrap_or_default().trim().to_lowercase();
        if kind != "application/json" && !(kind.starts_with("application/") && kind.ends_with("+json")) {
            let message = "Content-Type must be application/json";
            return Err(ApiError::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "invalid_request", message));
        }
        let read =
            tokio::time::timeout(BODY_PATIENCE, Bytes::from_request(request, state)).await.map_err(|_| {
                let message = format!("the body did not arrive within {BODY_PATIENCE:?}");
                ApiError::new(StatusCode::REQUEST_TIMEOUT, "request_timeout", message)
            })?;
        let bytes = read.map_err(|refusal| match refusal.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => {
                let message = format!("the body is over the limit of {} MiB", MAX_REQUEST_BYTES >> 20);
                ApiError::new(status, "payload_too_large", message)
            }
            _ => ApiError::invalid(refusal.body_text()),
        })?;
        Ok(Self(parse_json(&bytes)?))
    }
}

impl<S: Send + Sync, T: DeserializeOwned> FromRequestParts<S> for Query<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        query.map(|query| Self(query.0)).map_err(|refusal| ApiError::invalid(refusal.body_text()))
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Id {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let path = Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0)).map_err(|refusal| ApiError::invalid(refusal.body_text()))
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Scope {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let ScopeQuery { from_date, to_date, agent_id } = Query::from_request_parts(parts, state).await?.0;
        let caller = Caller::from_request_parts(parts, state).await?;
        filled(&agent_id).map(|agent| caller.check_may_read(agent)).transpose()?;
        let moment = |name: &str, text: &Option<String>, edge| {
            let moment = filled(text).map(|text| parse_moment(text, edge)).transpose();
            moment.map_err(|error| ApiError::invalid(format!("{name}: {error}")))
        };
        Ok(Self(AuditFilter {
            from: moment("from_date (fromDate)", &from_date, Edge::Start)?,
            to: moment("to_date (toDate)", &to_date, Edge::End)?,
            agent_id: caller.confined_to().or(filled(&agent_id).map(str::to_owned)),
            ..AuditFilter::default()
        }))
    }
}

/// A form sends its empty fields too.
pub fn filled(parameter: &Option<String>) -> Option<&str> {
    parameter.as_deref().filter(|text| !text.is_empty())
}
