//! Network programs whose addresses or files are not plain operands.

use iaga_plugin_sdk::traits;

use super::{Call, Request, is_among};
use crate::analysis::Analysis;
use crate::code::Language;

/// Each operand is `TYPE:address,options`.
pub fn socat(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    let (mut data, mut hosts, mut executes) = (call.stdin.to_owned(), Vec::new(), false);
    for (nth, operand) in call.operands.iter().enumerate().filter(|(_, operand)| *operand != "-") {
        let (kind, rest) = operand.split_once(':').unwrap_or(("file", operand));
        let address = rest.split(',').next().unwrap_or_default();
        match kind.to_ascii_lowercase().as_str() {
            "exec" | "system" | "shell" => executes = true,
            "file" | "open" | "gopen" if nth == 0 => data += &analysis.read(address, &[traits::COPIED]),
            "file" | "open" | "gopen" | "create" if kind != "file" || address.contains(['/', '.']) => {
                analysis.write(address, &[])
            }
            kind if is_among("tcp*|udp*|openssl*|ssl*|sctp*", kind) => hosts.push(address),
            _ => {}
        }
    }
    let answer: String = hosts.iter().map(|host| analysis.connect(host, &data)).collect();
    if executes && !hosts.is_empty() {
        analysis.run_unknown(&answer, true);
    }
    answer
}

/// After the address come headers, as `Name:value`, and fields.
pub fn httpie(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    let Some((address, items)) = call.operands.split_first() else { return String::new() };
    let method = call.arguments.operands[0].to_ascii_lowercase();
    let mut request = Request { headers: call.values("-a|--auth").concat(), ..Request::default() };
    let mut has_fields = !call.stdin.is_empty() || call.has("--raw");
    for item in items {
        let from_separator = item.trim_start_matches(|character| !":=@".contains(character));
        if from_separator.starts_with(':') && !from_separator[1..].starts_with(['=', '@']) {
            request.headers += item;
        } else {
            has_fields |= !from_separator.starts_with("==");
            request.body += &analysis.form_value(item, call.stdin);
        }
    }
    request.body += &(call.values("--raw").concat() + call.stdin);
    request.changes = is_among("post|put|patch|delete", &method) || (has_fields && method != "get");
    analysis.request(address, &request)
}

/// `sftp` and its kin, which take `put`, `get` and `!COMMAND` on their input or in an option.
pub fn session(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    let script = format!("{}\n{}", call.stdin, call.values("-e|-c").join("\n"));
    let mut data = String::new();
    for command in script.lines().filter_map(|line| line.trim_start().strip_prefix('!')) {
        let output = analysis.run_code(Language::Shell, command, &[], "");
        analysis.show(&output);
    }
    for command in script.split(['\n', ';']) {
        let mut words = command.split_whitespace().filter(|word| !word.starts_with('-'));
        match (words.next(), words.next(), words.next()) {
            (Some("put" | "mput"), Some(path), _) => {
                data += &analysis.read(path, &[traits::COPIED, traits::RECURSIVE])
            }
            (Some("get"), Some(_), Some(path)) => analysis.write(path, &[]),
            _ => {}
        }
    }
    call.operands.iter().take(1).map(|host| analysis.connect(host, &data)).collect()
}

/// A name that is looked up can carry data out.
pub fn look_up(analysis: &mut Analysis<'_>, call: &Call<'_>) -> String {
    let names = call.operands.iter().filter(|word| word.contains('.') && !word.starts_with(['+', '@']));
    names.map(|name| analysis.connect(name, name)).collect()
}
