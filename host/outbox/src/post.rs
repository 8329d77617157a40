//! One attempt to deliver one event.

use std::io;
use std::time::Duration;

use iaga_gate::PluginSet;
use iaga_kernel::{Endpoint, HttpRequest};
use iaga_types::Webhook;
use jiff::Timestamp;
use serde_json::json;
use ureq::config::Config;
use ureq::tls::{PemItem, RootCerts, TlsConfig};
use ureq::unversioned::transport::DefaultConnector;

use crate::Event;
use crate::resolver::Guarded;

const TIMEOUT: Duration = Duration::from_secs(15);
const MAX_ANSWER_BYTES: u64 = 64 << 10;
/// These decide where a request goes and where it ends, which is not for a plugin to say.
const OWN_HEADERS: [&str; 4] = ["host", "content-length", "transfer-encoding", "connection"];

pub struct Post {
    client: ureq::Agent,
    pub(crate) allows_private: bool,
}

#[derive(Debug, Default)]
pub struct Undelivered {
    pub error: String,
    /// The endpoint has asked for no more events.
    pub(crate) is_gone: bool,
    pub(crate) retry_after: Option<Duration>,
}

impl Post {
    pub(crate) fn new(allows_private: bool) -> io::Result<Self> {
        let config = Config::builder()
            .timeout_global(Some(TIMEOUT))
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None);
        let config = config
            .tls_config(tls(iaga_config::variable("SSL_CERT_FILE"))?)
            .max_idle_connections(100)
            .user_agent("iaga")
            .build();
        Ok(Self {
            client: ureq::Agent::with_parts(
                config,
                DefaultConnector::default(),
                Guarded::new(allows_private),
            ),
            allows_private,
        })
    }

    /// An event that the endpoint does not want counts as delivered.
    pub fn send(&self, plugins: &PluginSet, webhook: &Webhook, event: &Event) -> Result<(), Undelivered> {
        let Some(HttpRequest { headers, body, .. }) = render(plugins, webhook, event).map_err(failed)? else {
            return Ok(());
        };

        let headers =
            headers.into_iter().filter(|(name, _)| !OWN_HEADERS.contains(&name.to_lowercase().as_str()));
        let request = headers
            .fold(self.client.post(&webhook.url), |request, (name, value)| request.header(name, value));
        let mut answer = request.send(body).map_err(failed)?;
        // A connection is used again only once its answer has been read.
        answer.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec().ok();
        if answer.status().is_success() {
            return Ok(());
        }
        let retry_after = answer.headers().get("retry-after").and_then(|value| delay(value.to_str().ok()?));
        Err(Undelivered {
            is_gone: answer.status() == 410,
            retry_after,
            ..failed(format!("the endpoint answered {}", answer.status()))
        })
    }
}

pub(crate) fn render(
    plugins: &PluginSet,
    webhook: &Webhook,
    event: &Event,
) -> Result<Option<HttpRequest>, iaga_gate::ToolError> {
    let endpoint = Endpoint {
        url: webhook.url.clone(),
        secret: webhook.secret.clone(),
        filter: webhook.event_filter.iter().map(ToString::to_string).collect(),
        extra: json!({ "format": webhook.format, "decisions": webhook.decisions }).to_string(),
    };
    let time_ms = Timestamp::now().as_millisecond().unsigned_abs();
    let event = iaga_kernel::Event {
        id: event.id.clone(),
        kind: event.kind.to_string(),
        body: event.body.clone(),
        time_ms,
        extra: String::new(),
    };
    plugins.render(&webhook.sink, &event, &endpoint)
}

/// Trusts the certificates in `file`, or else the web's.
pub(crate) fn tls(file: Option<String>) -> io::Result<TlsConfig> {
    let Some(file) = file else { return Ok(TlsConfig::default()) };
    let text = std::fs::read(&file).map_err(|error| io::Error::other(format!("{file}: {error}")))?;
    let certificates = ureq::tls::parse_pem(&text).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    Ok(TlsConfig::builder().root_certs(RootCerts::from(certificates)).build())
}

/// Seconds, or a date.
fn delay(text: &str) -> Option<Duration> {
    let until =
        || Timestamp::now().duration_until(jiff::fmt::rfc2822::parse(text).ok()?.timestamp()).try_into().ok();
    text.parse().ok().map(Duration::from_secs).or_else(until)
}

fn failed(error: impl ToString) -> Undelivered {
    Undelivered { error: error.to_string(), ..Undelivered::default() }
}
