//! Whether a call brings in text that a stranger may have written.

use iaga_plugin_sdk::hosts::{host_of, is_loopback, normal};
use iaga_plugin_sdk::{ActionKind, EffectKind};

use crate::call::{Call, is_among};
use crate::hosts;
use crate::labels::Cause;

const WEB_TOOLS: &str =
    "web* fetch* brows* http* url scrape* *crawl* playwright puppeteer navigate tavily exa brave rss";
const MESSAGE_TOOLS: &str = "*mail* inbox slack discord telegram teams issue issues comment comments ticket tickets \
    jira zendesk linear discussion* tweet* reddit calendar pull";
const WRITING_WORDS: &str = "send post create update delete add merge write";
/// These bring back no text to speak of.
const SILENT_PROGRAMS: &str = "ping ping6 traceroute mail mailx sendmail ssh-keyscan";

/// With the host, if there is one.
pub fn cause(call: &Call<'_>) -> Option<(Cause, Option<String>)> {
    if call.findings("injection").next().is_some() {
        return Some((Cause::Injection, None));
    }
    let mut connections =
        call.effects(EffectKind::Network).filter(|effect| !is_among(SILENT_PROGRAMS, &effect.origin));
    let is_outside = |host: &str| !is_loopback(&normal(host));
    if let Some(effect) = connections.find(|effect| effect.target.name().is_none_or(is_outside))
        && !call.is(ActionKind::Email)
    {
        return Some((Cause::Web, effect.target.name().map(hosts::shown)));
    }
    // A search has no host, and a result comes without effects.
    if (call.is(ActionKind::Http) || call.is_named(WEB_TOOLS))
        && call.effects(EffectKind::Network).next().is_none()
    {
        let host = call.payload.text(&["url"]).map(|url| host_of(&url));
        return host
            .as_deref()
            .is_none_or(is_outside)
            .then(|| (Cause::Web, host.as_deref().map(hosts::shown)));
    }
    let reads_messages = call.is_named(MESSAGE_TOOLS) && !call.has_word(WRITING_WORDS);
    (reads_messages || reads_a_forge(call)).then_some((Cause::Messages, None))
}

fn reads_a_forge(call: &Call<'_>) -> bool {
    call.runs("gh glab").is_some() && {
        let command = call.command();
        let words: Vec<_> = command.split_whitespace().collect();
        words.windows(2).any(|pair| {
            (is_among("issue pr mr gist release repo", pair[0]) && is_among("view list diff", pair[1]))
                || pair == ["gh", "search"]
        })
    }
}
