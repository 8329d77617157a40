//! Runs the black-box suite again, on a throwaway PostgreSQL.

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::process::{cargo_test, is_root, run, show};
use crate::tools::install_packages;

/// It listens on loopback, and stops when it is dropped.
pub struct Cluster {
    folder: TempDir,
    programs: PathBuf,
    port: u16,
}

pub fn test() -> Result<()> {
    test_on_a_new_cluster(&[])?;
    // These crash the database. Its recovery syncs every file, so it must not hold the suite's databases.
    test_on_a_new_cluster(&["--ignored", "--test-threads=1", "replicas::"])
}

fn test_on_a_new_cluster(filter: &[&str]) -> Result<()> {
    let cluster = Cluster::start()?;
    let control = cluster.control();
    let words = [control.get_program()].into_iter().chain(control.get_args());
    let control = words.map(|word| format!("'{}'", word.display())).collect::<Vec<_>>().join(" ");
    let mut cargo = cargo_test("suite");
    cargo.arg("--").args(filter);
    cargo.env("IAGA_TEST_POSTGRES", cluster.url()).env("IAGA_TEST_POSTGRES_CONTROL", &control);
    show(cargo.env("IAGA_TEST_POSTGRES_ROOT", cluster.path("server.crt")))
}

impl Cluster {
    pub fn start() -> Result<Self> {
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let cluster = Self { folder: tempfile::tempdir()?, programs: programs()?, port };
        if is_root() {
            run(Command::new("chown").arg("postgres").arg(cluster.folder.path()))?;
        }
        run(cluster
            .command(&cluster.programs.join("initdb"))
            .args(["--auth=trust", "--username=iaga", "--encoding=UTF8", "--no-sync"])
            .arg(cluster.path("data")))?;
        let certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test -keyout server.key -out server.crt \
            -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
        run(cluster.command("openssl".as_ref()).args(certificate.split_whitespace()))?;
        let settings = format!(
            "listen_addresses = '127.0.0.1'\nport = {port}\nunix_socket_directories = ''\nmax_connections = 300\n\
             ssl = on\nssl_cert_file = '../server.crt'\nssl_key_file = '../server.key'\n"
        );
        fs::write(cluster.path("data/postgresql.auto.conf"), settings)?;
        run(cluster.control().arg("start"))?;
        Ok(cluster)
    }

    /// Without a database's name.
    pub fn url(&self) -> String {
        format!("postgres://iaga@127.0.0.1:{}", self.port)
    }

    /// Takes `start` or `stop`. A stop is as abrupt as a crash.
    fn control(&self) -> Command {
        let mut command = self.command(&self.programs.join("pg_ctl"));
        command
            .args(["--wait", "--silent", "--mode=immediate", "--pgdata"])
            .arg(self.path("data"))
            .arg("--log")
            .arg(self.path("log"));
        command
    }

    /// PostgreSQL refuses to run as root.
    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new("env");
        command.arg("--chdir").arg(self.folder.path());
        if is_root() {
            command.args(["setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"]);
        }
        command.arg(program);
        command
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        run(self.control().arg("stop")).ok();
    }
}

/// From Debian's package, which is installed if it is missing.
fn programs() -> Result<PathBuf> {
    let find = || {
        fs::read_dir("/usr/lib/postgresql")
            .ok()?
            .flatten()
            .map(|version| version.path().join("bin"))
            .find(|bin| bin.join("initdb").exists())
    };
    if find().is_none() {
        install_packages(&["postgresql"])?;
    }
    find().context("install PostgreSQL: apt-get install postgresql")
}
