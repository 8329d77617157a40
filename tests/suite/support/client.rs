//! Requests to a server that a test has started.

use serde_json::Value;
use ureq::http::{HeaderMap, Request};

#[derive(Clone)]
pub struct Client {
    pub url: String,
    headers: Vec<(&'static str, String)>,
    agent: ureq::Agent,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Client {
    pub fn new(address: &str) -> Self {
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        let headers = vec![("content-type", "application/json".to_owned())];
        Self { url: format!("http://{address}"), headers, agent }
    }

    pub fn with_header(&self, name: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.retain(|(other, _)| *other != name);
        client.headers.push((name, value.to_owned()));
        client
    }

    /// The same caller, at another server.
    pub fn at(&self, other: &Self) -> Self {
        Self { url: other.url.clone(), ..self.clone() }
    }

    pub fn with_key(&self, key: &str) -> Self {
        self.with_header("authorization", &format!("Bearer {key}"))
    }

    #[track_caller]
    pub fn inspect(&self, request: &Value) -> Value {
        self.post("/v1/inspect", request).json(200)
    }

    #[track_caller]
    pub fn fetch(&self, path: &str) -> Value {
        self.send("GET", path, "").json(200)
    }

    #[track_caller]
    pub fn reload(&self, status: u16) -> Value {
        self.send("POST", "/v1/plugins/reload", "").json(status)
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        self.send("POST", path, body.to_string())
    }

    pub fn send(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Reply {
        self.try_send(method, path, body.as_ref()).unwrap()
    }

    /// The body, as it comes.
    pub fn open(&self, path: &str) -> impl std::io::Read + use<> {
        let request = self
            .headers
            .iter()
            .fold(self.agent.get(format!("{}{path}", self.url)), |request, (name, value)| {
                request.header(*name, value)
            });
        request.call().unwrap().into_body().into_reader()
    }

    /// With a new key. `request` is the body that makes it.
    pub fn as_new_key(&self, request: Value) -> Self {
        self.with_key(self.post("/v1/auth/keys", &request).json(201)["key"].as_str().unwrap())
    }

    pub fn try_send(&self, method: &str, path: &str, body: &[u8]) -> Result<Reply, ureq::Error> {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request =
            self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let (head, mut body) = self.agent.run(request.body(body)?)?.into_parts();
        Ok(Reply { status: head.status.as_u16(), headers: head.headers, text: body.read_to_string()? })
    }
}

impl Reply {
    #[track_caller]
    pub fn json(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        serde_json::from_str(&self.text).unwrap()
    }

    /// The message of a refusal.
    #[track_caller]
    pub fn refusal(self, status: u16) -> String {
        self.json(status)["message"].as_str().unwrap().to_owned()
    }
}
