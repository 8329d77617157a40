//! Black-box tests: they run the built binaries, each under a throwaway home folder.
#![allow(clippy::unwrap_used, reason = "a helper's panic fails the test that called it")]

mod support;

mod api;
mod bad_input;
mod batches;
mod clock;
mod config;
mod cost;
mod defences;
mod docs;
mod durability;
mod events;
mod evidence;
mod faults;
mod hook_agents;
mod hook_exceptions;
mod hook_faults;
mod hook_install;
mod hook_scene;
mod identities;
mod journey;
mod keys;
mod launch;
#[cfg(feature = "ml")]
mod models;
mod plugin_core_modules;
mod plugin_failures;
mod plugin_install;
mod plugin_loading;
mod plugin_merge;
mod plugin_trust;
mod policies;
mod profiles;
mod receipts;
mod replay;
mod replicas;
mod report;
mod reviews;
mod routes;
mod secrets;
#[cfg(feature = "sigstore")]
mod sigstore;
mod statistics;
mod tutorial;
mod upkeep;
mod workspaces;
