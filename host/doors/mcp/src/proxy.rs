//! Pumps both directions at once, and hands calls and their answers to the gate.

use std::collections::HashMap;
use std::io::{self, BufReader, Write};
use std::path::PathBuf;
use std::process::{ChildStdin, ExitCode};
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use iaga_gate::Gate;
use iaga_hook::Whereabouts;
use iaga_types::{Action, Metadata, Protocol, Request};
use parking_lot::Mutex;
use serde_json::Value;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::cache::Cache;
use crate::calls::Call;
use crate::child::Server;
use crate::definitions::Definitions;
use crate::message::{self, INTERNAL_ERROR, INVALID_REQUEST, Message, PARSE_ERROR};

/// Some servers log to stdout and still answer, so rubbish fails only what is unanswered after this.
const AFTER_RUBBISH: Duration = Duration::from_secs(3);
/// Rubbish fails none of these. A launcher may print a line, and then take long to start the server.
const SLOW: [&str; 3] = ["initialize", "server/discover", "subscriptions/listen"];
/// For the answers that are under way when the client closes its end.
const AFTER_CLOSING: Duration = Duration::from_secs(5);
const TICK: Duration = Duration::from_millis(100);

pub struct Options {
    pub agent_id: String,
    pub session_id: Option<String>,
    pub program: String,
    pub arguments: Vec<String>,
    /// How long a call under review waits for a person.
    pub hold: Duration,
}

pub struct Proxy {
    pub gate: Gate,
    pub options: Options,
    pub definitions: Definitions,
    pub cache: Mutex<Cache>,
    /// The client's requests that have no answer yet, by their id as JSON.
    pub asked: Mutex<HashMap<String, Asked>>,
    /// The folders among the server's arguments, and the client's roots.
    folders: Vec<PathBuf>,
    roots: Mutex<Vec<PathBuf>>,
    to_server: Mutex<Option<ChildStdin>>,
}

pub enum Asked {
    /// It waits for a person, and the server has not seen it.
    Held,
    Call(Box<Call>),
    Method(String),
}

/// A thread's work, which returns when the proxy must stop.
type Watch = Box<dyn FnOnce(&Arc<Proxy>) -> End + Send>;

enum End {
    Client,
    Server,
    Signal,
}

pub fn run(gate: Gate, mut options: Options) -> Result<ExitCode> {
    gate.judge().plugins.warm()?;
    options.session_id.get_or_insert_with(|| uuid::Uuid::new_v4().to_string());
    let cache = Mutex::new(Cache::from_environment()?);
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM])?;
    let mut server = Server::start(&options.program, &options.arguments)
        .with_context(|| format!("cannot start {}", options.program))?;
    let from_server = BufReader::new(server.0.stdout.take().context("the server has no stdout")?);
    let proxy = Arc::new(Proxy {
        definitions: Definitions::of_server(&options),
        folders: options
            .arguments
            .iter()
            .map(|argument| iaga_config::resolve(".".as_ref(), argument.as_ref()))
            .filter(|path| path.is_dir())
            .collect(),
        to_server: Mutex::new(server.0.stdin.take()),
        asked: Mutex::default(),
        roots: Mutex::default(),
        gate,
        options,
        cache,
    });

    let (ended, end) = channel();
    let watch = |work: Watch| {
        let (proxy, ended) = (Arc::clone(&proxy), ended.clone());
        thread::spawn(move || {
            ended.send(
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&proxy)))
                    .unwrap_or(End::Server),
            )
        })
    };
    watch(Box::new(move |_| {
        signals.forever().next();
        End::Signal
    }));
    watch(Box::new(|proxy| {
        message::lines(io::stdin().lock()).for_each(|line| proxy.hear_client(&line));
        proxy.to_server.lock().take();
        End::Client
    }));
    let pump = watch(Box::new(|proxy| {
        message::lines(from_server).for_each(|line| proxy.hear_server(&line));
        End::Server
    }));

    let end = loop {
        match end.recv_timeout(TICK) {
            Ok(end) => break end,
            // What it started may hold its stdout open.
            Err(_) if server.wait(Duration::ZERO).is_some() => break End::Server,
            Err(_) => {}
        }
    };
    let status = server.wait(if matches!(end, End::Client) { AFTER_CLOSING } else { TICK });
    drop(server);
    (0..20).take_while(|_| !pump.is_finished()).for_each(|_| thread::sleep(TICK / 2));
    let cause = status.map_or_else(
        || "the MCP server was stopped".to_owned(),
        |status| format!("the MCP server ended ({status})"),
    );
    let unanswered: Vec<_> = proxy.asked.lock().keys().cloned().collect();
    proxy.fail(unanswered, &cause);
    let was_closed = proxy.to_server.try_lock().is_some_and(|input| input.is_none());
    anyhow::ensure!(was_closed || matches!(end, End::Signal), "{cause}");
    Ok(ExitCode::SUCCESS)
}

impl Proxy {
    pub fn tell_client(&self, line: &str) {
        // A client that has gone has closed stdin too, which ends the proxy.
        io::stdout().lock().write_all(message::framed(line).as_bytes()).ok();
    }

    /// A server that has gone is noticed by the main thread, which fails what it was asked.
    pub fn tell_server(&self, line: &str) {
        self.to_server.lock().as_mut().map(|input| input.write_all(message::framed(line).as_bytes()));
    }

    pub fn request(&self, action: Action) -> Request {
        let roots = [self.roots.lock().as_slice(), &self.folders].concat();
        let cwd = roots.first().cloned().unwrap_or_else(|| ".".into());
        let own_files = self.gate.setup.own_files(Some(&self.gate.judge().plugins));
        Request {
            protocol: Some(Protocol::Mcp),
            metadata: Some(Metadata {
                session_id: self.options.session_id.clone(),
                type_is_guessed: Some(true),
                ..Metadata::default()
            }),
            scene: Some(Whereabouts { cwd, roots, ..Whereabouts::default() }.scene(None, &own_files)),
            ..Request::new(self.options.agent_id.clone(), "mcp".to_owned(), action)
        }
    }

    fn hear_client(self: &Arc<Self>, line: &[u8]) {
        let messages = match message::parse(line) {
            Ok(messages) => messages,
            Err(error) => {
                return self.tell_client(&message::error(&Value::Null, PARSE_ERROR, &error.to_string()));
            }
        };
        let is_call = |message: &Message<'_>| message.method.as_deref() == Some("tools/call");
        if message::is_batch(line) && messages.iter().any(|(_, message)| is_call(message)) {
            let requests =
                messages.iter().filter(|(_, message)| message.method.is_some() && !message.id.is_null());
            let errors: Vec<_> = requests
                .map(|(_, one)| {
                    message::error(&one.id, INVALID_REQUEST, "iaga takes no tools/call in a batch")
                })
                .collect();
            return errors.first().map_or((), |_| self.tell_client(&format!("[{}]", errors.join(","))));
        }
        let mut passed = Vec::new();
        for (text, message) in messages {
            match (message.method.as_deref(), &message.id) {
                (Some("tools/call"), Value::Null) => {}
                (Some(_), id) if self.asked.lock().contains_key(&id.to_string()) => {
                    self.tell_client(&message::error(
                        id,
                        INVALID_REQUEST,
                        "a request with this id is under way",
                    ));
                }
                (Some("tools/call"), _) => self.call(text, &message),
                (Some("notifications/cancelled"), _) => passed.extend(self.cancel(&message).then_some(text)),
                (method, id) => {
                    self.asked.lock().extend(
                        method
                            .filter(|_| !id.is_null())
                            .map(|method| (id.to_string(), Asked::Method(method.to_owned()))),
                    );
                    message.result.inspect(|result| self.note_roots(result.get()));
                    passed.push(text);
                }
            }
        }
        rejoined(line, &passed).inspect(|line| self.tell_server(line));
    }

    /// Returns whether the server must be told.
    fn cancel(&self, message: &Message<'_>) -> bool {
        let params: Value =
            message.params.and_then(|params| serde_json::from_str(params.get()).ok()).unwrap_or_default();
        !matches!(self.asked.lock().remove(&params["requestId"].to_string()), Some(Asked::Held))
    }

    /// `result` is the client's answer to something, which may be `roots/list`.
    pub fn note_roots(&self, result: &str) {
        let result: Value = serde_json::from_str(result).unwrap_or_default();
        let folder = |root: &Value| url::Url::parse(root["uri"].as_str()?).ok()?.to_file_path().ok();
        if let Some(roots) = result["roots"].as_array() {
            *self.roots.lock() = roots.iter().filter_map(folder).collect();
        }
    }

    fn hear_server(self: &Arc<Self>, line: &[u8]) {
        let is_rubbish =
            |(_, one): &(_, Message<'_>)| one.method.is_none() && one.error.is_none() && one.id.is_null();
        let Some(messages) = message::parse(line).ok().filter(|messages| !messages.iter().any(is_rubbish))
        else {
            return self.doubt("the MCP server printed a line that is not JSON-RPC");
        };
        let passed = messages.into_iter().filter_map(|(text, message)| {
            if message.method.is_some() || message.id.is_null() {
                return Some(text.to_owned());
            }
            // An answer to nothing, or to a call that was cancelled, has not been judged.
            let mut asked = self.asked.lock();
            let key =
                Some(message.id.to_string()).filter(|key| !matches!(asked.get(key), Some(Asked::Held)))?;
            let question = asked.remove(&key)?;
            drop(asked);
            Some(self.answer(question, &message).unwrap_or_else(|| text.to_owned()))
        });
        rejoined(line, &passed.collect::<Vec<_>>()).inspect(|line| self.tell_client(line));
    }

    fn doubt(self: &Arc<Self>, cause: &'static str) {
        tracing::warn!("{cause}");
        let waits = |asked: &Asked| match asked {
            Asked::Held => false,
            Asked::Call(_) => true,
            Asked::Method(method) => !SLOW.contains(&method.as_str()),
        };
        let unanswered: Vec<_> =
            self.asked.lock().iter().filter(|(_, asked)| waits(asked)).map(|(id, _)| id.clone()).collect();
        // A flood of lines must not become a flood of threads.
        if !unanswered.is_empty() && Arc::strong_count(self) < 100 {
            let proxy = Arc::clone(self);
            thread::spawn(move || {
                thread::sleep(AFTER_RUBBISH);
                proxy.fail(unanswered, cause);
            });
        }
    }

    fn fail(&self, ids: Vec<String>, cause: &str) {
        for id in ids.iter().filter(|id| self.asked.lock().remove(*id).is_some()) {
            self.tell_client(&message::error(
                &serde_json::from_str(id).unwrap_or_default(),
                INTERNAL_ERROR,
                cause,
            ));
        }
    }
}

/// In the form in which they came.
fn rejoined<S: std::borrow::Borrow<str>>(line: &[u8], messages: &[S]) -> Option<String> {
    let joined = messages.first().map(|_| messages.join(","))?;
    Some(if message::is_batch(line) { format!("[{joined}]") } else { joined })
}
