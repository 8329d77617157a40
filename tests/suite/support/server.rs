//! `iaga serve` on a free loopback port.

use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::process::{Child, Stdio};
use std::thread::{self, JoinHandle};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{Client, Sandbox};

pub struct Server {
    child: Child,
    client: Client,
    log: Option<JoinHandle<String>>,
}

impl Sandbox {
    #[track_caller]
    pub fn serve(&self, arguments: &str) -> Server {
        let mut command = self.command(&format!("serve --port 0 {arguments}"));
        let mut child = command.stdin(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(|line| line.unwrap() + "\n");
        let mut log = String::new();
        let address =
            lines.by_ref().inspect(|line| log.push_str(line)).find_map(|line| Server::address_in(&line));
        let client = Client::new(&address.unwrap_or_else(|| panic!("the server did not start:\n{log}")));
        Server { child, client, log: Some(thread::spawn(move || log + &lines.collect::<String>())) }
    }
}

impl Server {
    pub fn address_in(line: &str) -> Option<String> {
        Some(line.split_once("IAGA Sentinel listening on ")?.1.trim().to_owned())
    }

    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.child.id().try_into().unwrap()), signal).unwrap();
    }

    /// Asserts a clean shutdown, and returns the log.
    pub fn stop(mut self) -> String {
        self.signal(Signal::SIGTERM);
        assert!(self.child.wait().unwrap().success());
        self.log.take().unwrap().join().unwrap()
    }
}

impl Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
