//! A throwaway home folder with one repository, and commands that run in it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const IAGA: &str = env!("CARGO_BIN_EXE_iaga");
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");
/// Compiling the built-ins takes seconds, so all tests share the result.
pub const CODE_CACHE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/compiled-plugins");

pub struct Sandbox {
    pub home: PathBuf,
    /// The working directory.
    pub project: PathBuf,
    pub data: PathBuf,
    variables: Vec<(String, String)>,
    _folder: TempDir,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let folder = tempfile::tempdir_in(SCRATCH).unwrap();
        let home = folder.path().canonicalize().unwrap();
        let (project, data) = (home.join("app"), home.join(".iaga-sentinel"));
        let sandbox = Self { home, project, data, variables: Vec::new(), _folder: folder };
        sandbox.write(".git/HEAD", "ref: refs/heads/feature/x\n");
        let sandbox = sandbox.with("IAGA_SENTINEL_CACHE_DIR", CODE_CACHE);
        match super::new_postgres_database() {
            Some(url) => sandbox.with("DATABASE_URL", url),
            None => sandbox,
        }
    }

    /// For a test of the ledger's file, when the suite runs on PostgreSQL.
    pub fn on_sqlite(self) -> Self {
        self.with("DATABASE_URL", "")
    }

    pub fn postgres_url(&self) -> Option<&str> {
        self.variables
            .iter()
            .rfind(|(name, _)| name == "DATABASE_URL")
            .map(|(_, url)| url.as_str())
            .filter(|url| url.starts_with("postgres"))
    }

    /// One whose server needs no key.
    pub fn open() -> Self {
        Self::new().with("IAGA_SENTINEL_OPEN_MODE", "true")
    }

    pub fn with(mut self, variable: &str, value: impl Into<String>) -> Self {
        self.variables.push((variable.to_owned(), value.into()));
        self
    }

    /// A relative path starts in the project.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.project.join(path)).unwrap()
    }

    /// Writes the data folder's config.
    pub fn configure(&self, config: impl ToString) {
        self.write(self.data.join("config.yaml"), config.to_string());
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        Ran::of(&mut self.command(arguments), input.as_ref())
    }

    pub fn verify(&self, arguments: &str) -> Ran {
        let verifier = Path::new(IAGA).with_file_name("iaga-verify");
        assert!(verifier.exists(), "iaga-verify is not built: run `cargo test --workspace`");
        Ran::of(&mut self.program(&verifier, arguments), b"")
    }

    /// `arguments` are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        self.program(IAGA.as_ref(), arguments)
    }

    pub fn program(&self, program: &Path, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.project);
        command.env_clear().env("HOME", &self.home).env("IAGA_SENTINEL_HOST", "127.0.0.1");
        // A test that finds the shared cache cold waits for the others' compiling.
        command.env("IAGA_TIMEOUT", "600").envs(self.variables.iter().cloned());
        command
    }
}

impl Ran {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A command may refuse its input before it has read all of it.
        child.stdin.take().unwrap().write_all(input).ok();
        let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        self.exits(0).stdout
    }

    /// Returns what it said on stderr.
    #[track_caller]
    pub fn fails(self, code: i32) -> String {
        self.exits(code).stderr
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }
}
