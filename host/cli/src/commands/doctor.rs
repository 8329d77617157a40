//! `iaga doctor`. It makes no key and no ledger.

use anyhow::{Result, bail, ensure};
use iaga_gate::{Door, Models, PluginSet, Setup};
use iaga_hook::Agent;
use iaga_hook::install::Settings;
use iaga_receipts::Signer;

use crate::context::{Context, Rules};
use crate::exit::{DONE, Outcome, fail};
use crate::output;

const CHECKED_RECEIPTS: u64 = 1000;

type Check = fn(&Setup) -> Result<String>;

const CHECKS: [(&str, Check, &str); 6] = [
    ("key", key, "restore it from a backup with mode 600, or point IAGA_SENTINEL_SIGNER_KEY_PATH at it"),
    (
        "database",
        database,
        "check DATABASE_URL and the folder's permissions. If it has diverged, keep a copy as evidence and run `iaga audit verify`",
    ),
    ("models", models, "correct or remove the model, in IAGA_SENTINEL_REASONING_MODELS or the config"),
    (
        "plugins",
        plugins,
        "correct what is named. `iaga plugins verify FILE` shows a plugin's checks, and `iaga plugins remove NAME` removes it",
    ),
    ("cache", cache, "point IAGA_SENTINEL_CACHE_DIR at a folder that lasts and can be written"),
    ("hooks", hooks, "mend the settings file that is named, then run `iaga hooks install`"),
];

pub fn run(rules: Rules, context: &Context) -> Outcome {
    let setup = context.setup(Door::Command, rules)?;
    let mut failed = 0;
    for (name, check, fix) in CHECKS {
        output::lines(&match check(&setup) {
            Ok(found) => format!("ok    {name}: {found}"),
            Err(error) => {
                failed += 1;
                format!("FAIL  {name}: {error:#}\n      fix: {fix}")
            }
        });
    }
    if failed == 0 { DONE } else { fail(1, format!("{failed} of {} checks failed", CHECKS.len())) }
}

fn key(setup: &Setup) -> Result<String> {
    let path = &setup.environment.signer_key;
    if !path.exists()
        && !setup
            .existing_ledger()
            .is_ok_and(|ledger| ledger.is_some_and(|ledger| ledger.head().is_ok_and(|head| head > 0)))
    {
        return Ok(format!("none yet. The first verdict makes {}", path.display()));
    }
    let signer = Signer::load(path)?;
    if let Ok(Some(ledger)) = setup.existing_ledger()
        && let Ok(Some(other)) = ledger.stray_key(signer.public())
    {
        bail!(
            "{other} has signed here too: with that key in place, run `iaga keys rotate --to {}`",
            path.display()
        );
    }
    ensure!(!setup.is_key_exposed(), "other users can open {}", path.display());
    Ok(signer.public().id().to_owned())
}

fn database(setup: &Setup) -> Result<String> {
    let location = setup.environment.ledger()?;
    let Some(ledger) = setup.existing_ledger()? else {
        return Ok(format!("none yet. The first verdict makes {location}"));
    };
    ledger.probe()?;
    if let Ok(signer) = Signer::load(&setup.environment.signer_key) {
        ledger
            .audit(&signer, Some(CHECKED_RECEIPTS), None)?
            .problem
            .map_or(Ok(()), |problem| Err(anyhow::Error::msg(problem)))?;
    }
    Ok(format!("{} receipts in {location}", ledger.head()?))
}

fn models(setup: &Setup) -> Result<String> {
    let configs = setup.configs().unwrap_or_default();
    Ok(format!("{} loaded", Models::load(Models::wanted(setup, &configs))?.digests().len()))
}

fn plugins(setup: &Setup) -> Result<String> {
    Ok(format!(
        "{} loaded, with their config and policy",
        PluginSet::load(setup)?.listing(setup).loaded_count
    ))
}

fn cache(setup: &Setup) -> Result<String> {
    setup.check_cache()?;
    // Plugins that do not load have failed their own check.
    PluginSet::load(setup).map_or(Ok(()), |plugins| plugins.warm())?;
    Ok(setup.environment.cache_folder.display().to_string())
}

fn hooks(_: &Setup) -> Result<String> {
    let (project, mut installed) = (std::env::current_dir()?, Vec::new());
    for file in Agent::ALL.into_iter().flat_map(|agent| Settings::all(agent, &project)) {
        let status = file.status()?;
        if !status.commands.is_empty() {
            ensure!(status.problems.is_empty(), "{}: {}", file.path.display(), status.problems.join("; "));
            installed.push(file.agent.name());
        }
    }
    Ok(if installed.is_empty() {
        "none installed. `iaga hooks install` adds one".to_owned()
    } else {
        installed.join(", ")
    })
}
