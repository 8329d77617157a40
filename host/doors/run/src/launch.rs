//! The child takes this process's place, and so has its terminal, input, signals and exit code.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use iaga_gate::{Decision, Gate};
use iaga_hook::Whereabouts;
use iaga_types::{Action, ActionType, Notes, Request, Verdict};
use rustix::process::{Resource, Rlimit, setrlimit};
use serde_json::json;

use crate::confinement::Confinement;
use crate::{environment, kernel};

pub struct Launch {
    pub agent_id: String,
    pub program: String,
    pub arguments: Vec<String>,
    pub cwd: Option<PathBuf>,
    /// The names of further variables to pass.
    pub passed: Vec<String>,
    pub confine: bool,
    /// The only ports that a confined child may connect to.
    pub tcp_ports: Option<Vec<u16>>,
}

/// A launch that has been allowed.
pub struct Ready {
    command: Command,
    confinement: Option<Confinement>,
}

impl Launch {
    /// Whatever would keep the child from starting as asked fails before it is judged.
    pub fn judge(&self, gate: &Gate) -> Result<(Decision, Option<Ready>)> {
        let cwd = self.cwd.clone().unwrap_or_else(|| ".".into());
        let cwd = cwd.canonicalize().with_context(|| format!("--cwd {}", cwd.display()))?;
        ensure!(
            !self.confine || kernel::can_confine(self.tcp_ports.is_some()),
            "this kernel cannot enforce that: see `iaga kernel status`"
        );
        let judge = gate.judge();
        let mut command = Command::new(&self.program);
        command
            .args(&self.arguments)
            .current_dir(&cwd)
            .env_clear()
            .envs(environment::scrubbed(&self.passed, &judge.plugins)?);

        let scene = Whereabouts { cwd: cwd.clone(), ..Whereabouts::default() }
            .scene(None, &gate.setup.own_files(Some(&judge.plugins)));
        let confinement = self
            .confine
            .then(|| Confinement::new(gate, &self.agent_id, &scene, self.tcp_ports.clone()))
            .transpose()?;
        let mut payload = json!({ "program": self.program, "args": self.arguments });
        if self.cwd.is_some() {
            payload["cwd"] = json!(scene.cwd);
        }
        let action = Action {
            kind: ActionType::Shell,
            tool_name: self.program.clone(),
            payload: serde_json::from_value(payload)?,
        };
        let request = Request {
            scene: Some(scene),
            notes: Notes { environment_is_scrubbed: true, ..Notes::default() },
            ..Request::new(self.agent_id.clone(), "iaga-sentinel-kernel".to_owned(), action)
        };
        request.check()?;
        let decision = gate.inspect(request)?;
        let ready = (decision.judgement.verdict == Verdict::Allow).then_some(Ready { command, confinement });
        Ok((decision, ready))
    }
}

impl Ready {
    /// Returns only if it fails. The gate must have been closed.
    pub fn become_child(mut self) -> Result<std::convert::Infallible> {
        setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
        kernel::forbid_new_privileges()?;
        if let Some(mut confinement) = self.confinement {
            self.command.envs(confinement.own_temp_folder()?.map(|folder| ("TMPDIR", folder)));
            kernel::confine(&confinement)?;
        }
        Err(self.command.exec())
            .with_context(|| format!("cannot start {}", self.command.get_program().display()))
    }
}
