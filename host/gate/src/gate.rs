//! Holds the ledger, the signing key and the current judge, and keeps that judge current.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use iaga_kernel::Kernel;
use iaga_ledger::{Ledger, LedgerError, Reload, StoredRules};
use iaga_receipts::Signer;
use iaga_types::ActionType;
use parking_lot::{Mutex, RwLock};

use crate::advisor::Advisor;
use crate::rate_limit::RateLimiter;
use crate::sessions::Sessions;
use crate::{Door, GateError, Judge, PluginSet, Setup};

pub struct Gate {
    pub setup: Setup,
    pub ledger: Ledger,
    signer: RwLock<Arc<Signer>>,
    kernel: Arc<Kernel>,
    judge: RwLock<Arc<Judge>>,
    /// Held while the next judge is made, so that an older one never replaces a newer.
    replacing: Mutex<()>,
    reloading: Mutex<()>,
    pub(crate) sessions: Sessions,
    pub(crate) limiter: RateLimiter,
    pub(crate) advisor: Advisor,
    /// A receipt could not be stored, and no probe has succeeded since.
    pub(crate) doubts_ledger: AtomicBool,
}

/// What a reload reads from the disk.
type Files = (Arc<PluginSet>, Arc<Signer>);

impl Gate {
    pub fn open(setup: Setup) -> Result<Self, GateError> {
        let (ledger, kernel) = (setup.open_ledger()?, setup.kernel()?);
        // The rules come first, so that a reload in between is noticed.
        let stored = ledger.rules()?;
        let plugins = Arc::new(PluginSet::load_into(&kernel, &setup)?);
        Self::of_parts(setup, ledger, stored, kernel, plugins)
    }

    /// For a process that judges one action and ends, and so has no reload to follow. A second thread
    /// prepares the action's plugins while the ledger is opened.
    pub fn open_for_action(setup: Setup, kind: ActionType) -> Result<Self, GateError> {
        let kernel = setup.kernel()?;
        let plugins = Arc::new(PluginSet::load_into(&kernel, &setup)?);
        let ahead = Arc::clone(&plugins);
        thread::Builder::new().spawn(move || ahead.prepare_ahead(kind)).ok();
        let ledger = setup.open_ledger()?;
        let stored = ledger.rules()?;
        Self::of_parts(setup, ledger, stored, kernel, plugins)
    }

    fn of_parts(
        setup: Setup,
        ledger: Ledger,
        stored: StoredRules,
        kernel: Arc<Kernel>,
        plugins: Arc<PluginSet>,
    ) -> Result<Self, GateError> {
        let signer = setup.signer()?;
        if setup.door != Door::Hook
            && let Some(other) = ledger.stray_key(signer.public())?
        {
            tracing::warn!(
                "warning: the key {other} has signed in this ledger and never handed over to {}, so the ledger \
                 will not verify as a whole. With the old key in place, run `iaga keys rotate --to NEW-KEY-FILE`",
                signer.public().id()
            );
        }
        plugins.keep_for_replay(&setup, &ledger)?;
        Ok(Self {
            judge: RwLock::new(Arc::new(Judge::new(&setup, Some(&ledger), plugins, stored)?)),
            signer: RwLock::new(Arc::new(signer)),
            setup,
            ledger,
            kernel,
            replacing: Mutex::default(),
            reloading: Mutex::default(),
            sessions: Sessions::default(),
            limiter: RateLimiter::new(),
            advisor: Advisor::default(),
            doubts_ledger: AtomicBool::new(false),
        })
    }

    pub fn signer(&self) -> Arc<Signer> {
        Arc::clone(&self.signer.read())
    }

    /// It may be behind the ledger, which a commit would notice.
    pub fn judge(&self) -> Arc<Judge> {
        Arc::clone(&self.judge.read())
    }

    /// The judge, with every change that any process has stored.
    pub fn catch_up(&self) -> Result<Arc<Judge>, LedgerError> {
        let generation = self.ledger.generation()?;
        let if_current = || Some(self.judge()).filter(|judge| judge.rulebook.stored.generation == generation);
        if let Some(judge) = if_current() {
            return Ok(judge);
        }
        let _replacing = self.replacing.lock();
        if let Some(judge) = if_current() {
            return Ok(judge);
        }
        let stored = self.ledger.rules()?;
        let files = (stored.reload != self.judge().rulebook.stored.reload).then(|| self.read_files());
        self.replace(stored, files)
    }

    /// Fails while the ledger takes no receipts. It writes only once one has been lost.
    pub fn check_ledger(&self) -> Result<(), LedgerError> {
        if self.doubts_ledger.load(Relaxed) {
            self.ledger.probe()?;
            self.doubts_ledger.store(false, Relaxed);
        }
        Ok(())
    }

    /// Tries again to follow a reload that this process could not.
    pub fn mend(&self) -> Result<(), LedgerError> {
        if self.judge().outdated.is_some() {
            let _replacing = self.replacing.lock();
            self.replace(self.ledger.rules()?, Some(self.read_files()))?;
        }
        Ok(())
    }

    /// Reads plugins, policy, models and the signing key again, and swaps in all of them or none.
    /// Every other process on the ledger follows.
    pub fn reload(&self) -> Result<(), GateError> {
        let _reloading = self.reloading.lock();
        let files = self.read_files()?;
        let _replacing = self.replacing.lock();
        let reload = Reload(uuid::Uuid::new_v4().to_string());
        self.ledger.change(|change| change.put(&reload))?;
        let stored = self.ledger.rules()?;
        let files = if stored.reload == Some(reload) { Ok(files) } else { self.read_files() };
        self.replace(stored, Some(files))?;
        Ok(())
    }

    fn read_files(&self) -> Result<Files, GateError> {
        let plugins = PluginSet::load_into(&self.kernel, &self.setup)?;
        plugins.keep_for_replay(&self.setup, &self.ledger)?;
        Ok((Arc::new(plugins), Arc::new(Signer::load(&self.setup.environment.signer_key)?)))
    }

    fn replace(
        &self,
        stored: StoredRules,
        files: Option<Result<Files, GateError>>,
    ) -> Result<Arc<Judge>, LedgerError> {
        let old = self.judge();
        let renew = |plugins| Judge::new(&self.setup, Some(&self.ledger), plugins, stored.clone());
        let next = match files {
            Some(files) => {
                files.and_then(|(plugins, signer)| renew(plugins).inspect(|_| *self.signer.write() = signer))
            }
            None if old.outdated.is_none() && stored.feed != old.rulebook.stored.feed => {
                renew(Arc::clone(&old.without_feed))
            }
            None => Ok(old.with_rules(&self.setup, stored.clone())),
        };
        let judge = Arc::new(match next {
            Ok(judge) => judge,
            Err(GateError::Ledger(error)) => return Err(error),
            Err(error) => {
                let outdated = Some(format!("it could not follow a reload: {error}"));
                if old.outdated != outdated {
                    tracing::error!(
                        "every action is blocked, because this process could not follow a reload: {error}"
                    );
                }
                Judge { outdated, ..old.with_rules(&self.setup, stored) }
            }
        });
        *self.judge.write() = Arc::clone(&judge);
        Ok(judge)
    }
}
