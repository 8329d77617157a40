//! Why a tool must not run.

use crate::Verdict;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("iaga blocked this call: {}", .0.causes())]
    Blocked(Box<Verdict>),
    #[error("this call needs a person's approval: {}", .0.causes())]
    NeedsReview(Box<Verdict>),
    #[error("a person rejected this call: {}", .0.causes())]
    Rejected(Box<Verdict>),
    /// No answer in time, or a 5xx. A caller that wants to fail open does so on this one alone.
    #[error("iaga gave no verdict: {0}")]
    Unavailable(String),
    /// A 4xx, a request that cannot be sent, or an answer that is not the guard's.
    #[error("iaga cannot judge this call: {message}")]
    Request { status: Option<u16>, message: String },
}

impl Error {
    pub(crate) fn request(message: impl Into<String>) -> Self {
        Self::Request { status: None, message: message.into() }
    }
}

impl From<ureq::Error> for Error {
    fn from(error: ureq::Error) -> Self {
        match error {
            ureq::Error::BadUri(_) | ureq::Error::Http(_) => {
                Self::request("the URL must look like http://localhost:4010, and the key be one line")
            }
            other => Self::Unavailable(other.to_string()),
        }
    }
}
