//! The commands that `ssh` and the programs built on it take in their options.

use super::{Call, is_among};
use crate::analysis::Analysis;
use crate::code::Language;
use crate::unknown::is_placeholder;

const LOCAL_SETTINGS: &str = "proxycommand|localcommand|knownhostscommand|ssh_command";

/// Each `-o` is `Name=value` or `Name value`, in any letter case.
pub fn settings(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    let is_gap = |character: char| character == '=' || character.is_whitespace();
    let mut output = String::new();
    for setting in
        call.values("-o").iter().flat_map(|text| analysis.unknowns.alternatives(text)).collect::<Vec<_>>()
    {
        let Some((name, value)) = setting.trim_start().split_once(is_gap) else { continue };
        let (name, command) = (name.trim_matches('"').to_ascii_lowercase(), value.trim_start_matches(is_gap));
        if command.eq_ignore_ascii_case("none") {
            continue;
        }
        if is_among(LOCAL_SETTINGS, &name) {
            let command =
                command.replace("%d", analysis.home()).replace("%h", &analysis.unknowns.plain("%h"));
            output += &analysis.run_code(Language::Shell, &command, &[], "");
        } else if name == "remotecommand" {
            output += &run_remotely(analysis, command);
        }
    }
    output
}

/// The shell that `rsync` connects with, and the command that it starts at the other end.
pub fn rsync_commands(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    let variables =
        ["RSYNC_RSH", "RSYNC_CONNECT_PROG"].map(|name| analysis.shell.get(name)?.first().cloned());
    let mut output = String::new();
    for command in call.values("-e|--rsh").into_iter().chain(variables.into_iter().flatten()) {
        // As in `-e "$SSH"`, which is no more than a program that cannot be named.
        if command.starts_with(is_placeholder) {
            let argv: Vec<_> = command.split_whitespace().map(str::to_owned).collect();
            output += &analysis.apart(|this| {
                this.context.evaluated = false;
                this.run(&argv, "")
            });
        } else {
            output += &analysis.run_code(Language::Shell, &command, &[], "");
        }
    }
    for command in call.values("--rsync-path").iter().filter(|command| command.contains(' ')) {
        output += &run_remotely(analysis, command);
    }
    output
}

fn run_remotely(analysis: &mut Analysis<'_>, command: &str) -> String {
    analysis.apart(|this| {
        this.go_remote();
        this.run_code(Language::Shell, command, &[], "")
    })
}
