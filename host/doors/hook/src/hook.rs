//! One run of the hook. Agents let a call through when their hook fails, so every failure is a refusal.

use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::{Command, Stdio, exit};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;
use std::{env, thread};

use iaga_config::variable;
use iaga_gate::{Decision, Gate, Setup};
use iaga_types::Verdict;
use serde_json::Value;

use crate::answer::{self, Ruling};
use crate::call::Caller;
use crate::{Agent, Call, remote, tools};

const MAX_INPUT_BYTES: u64 = 16 << 20;
/// Well below the time-out that `hooks install` sets, and below the common 10 seconds.
const DEADLINE: Duration = Duration::from_secs(8);

pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The one answer, from the judging thread or the one that watches the deadline.
struct Reply {
    agent: Agent,
    /// Known once the input has been read.
    caller: OnceLock<Caller>,
    giving: Mutex<()>,
}

/// Reads a call from stdin, answers on stdout, and ends the process.
pub fn run(agent: Agent, setup: Setup) -> ! {
    let reply = Arc::new(Reply { agent, caller: OnceLock::new(), giving: Mutex::default() });
    let ruled = || watch_deadline(Arc::clone(&reply)).and_then(|()| rule(agent, setup, &reply.caller));
    let ruling = catch_unwind(AssertUnwindSafe(ruled));
    reply.give(|| ruling.unwrap_or_else(|_| Err("the guard failed while it judged".into())))
}

/// For a failure before the hook could start.
pub fn refuse(agent: Agent, cause: &str) -> ! {
    exit(print(&answer::of_failure(Caller::presumed(agent), cause)))
}

impl Reply {
    /// Whoever comes second waits here until the process ends.
    fn give(&self, ruling: impl FnOnce() -> Result<Ruling, Failure>) -> ! {
        let _alone = self.giving.lock();
        let caller = self.caller.get().copied().unwrap_or(Caller::presumed(self.agent));
        exit(match ruling() {
            Ok(ruling) => answer::of_ruling(caller, &ruling).map_or(0, |answer| print(&answer)),
            Err(failure) => print(&answer::of_failure(caller, &failure.to_string())),
        })
    }
}

/// The main thread judges, so that a verdict never waits for another thread to wake.
fn watch_deadline(reply: Arc<Reply>) -> Result<(), Failure> {
    let deadline = deadline()?;
    thread::Builder::new().spawn(move || {
        thread::sleep(deadline);
        reply.give(|| {
            compile_detached();
            let advice = "A first run compiles plugins, so try once more, and then run `iaga doctor`";
            Err(format!("it missed its deadline of {deadline:?}. {advice}").into())
        })
    })?;
    Ok(())
}

fn rule(agent: Agent, setup: Setup, caller: &OnceLock<Caller>) -> Result<Ruling, Failure> {
    let call = Call::parse(agent, &read_input()?).map_err(|error| format!("unreadable input: {error}"))?;
    caller.get_or_init(|| call.caller);
    if let Some(base_url) = remote::base_url() {
        if setup.config.is_some() || setup.policy.is_some() || setup.observe {
            return Err(
                "--config, --policy and --observe have no effect with IAGA_BASE_URL: set them on the server"
                    .into(),
            );
        }
        return remote::ask(&base_url, &call.into_request(&setup.own_files(None))?);
    }
    let gate = match call.result {
        Some(_) => Gate::open(setup)?,
        None => Gate::open_for_action(setup, tools::action_type(&call.tool))?,
    };
    // The process ends with the ruling, and unmapping plugins one by one would only delay that.
    let gate = ManuallyDrop::new(gate);
    let request = call.into_request(&gate.setup.own_files(Some(&gate.judge().plugins)))?;
    let decision =
        if request.result.is_some() { gate.screen(request)? } else { Some(gate.inspect(request)?) };
    let (decision, findings) = decision
        .map_or((Verdict::Allow, Vec::new()), |Decision { judgement, .. }| {
            (judgement.verdict, judgement.findings)
        });
    Ok(Ruling { decision, findings })
}

fn read_input() -> Result<Vec<u8>, Failure> {
    let mut input = Vec::new();
    if io::stdin().take(MAX_INPUT_BYTES + 1).read_to_end(&mut input)? as u64 > MAX_INPUT_BYTES {
        return Err(format!("the call is over the limit of {} MiB", MAX_INPUT_BYTES >> 20).into());
    }
    Ok(input)
}

fn deadline() -> Result<Duration, Failure> {
    let Some(text) = variable("IAGA_TIMEOUT") else { return Ok(DEADLINE) };
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    Ok(seconds
        .filter(|seconds| !seconds.is_zero())
        .ok_or("IAGA_TIMEOUT must be a positive number of seconds")?)
}

/// A first compile would otherwise start over, and miss the deadline, at every call.
fn compile_detached() {
    let Some(program) = env::current_exe().ok().filter(|_| remote::base_url().is_none()) else { return };
    let mut command = Command::new(program);
    command.args(["hooks", "warm"]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.spawn().ok();
}

/// If the answer cannot be printed, exit code 2 with a text on stderr blocks in every agent.
fn print(answer: &Value) -> i32 {
    writeln!(io::stdout(), "{answer}").map_or_else(
        |error| {
            writeln!(io::stderr(), "iaga could not give its answer: {error}").ok();
            2
        },
        |()| 0,
    )
}
