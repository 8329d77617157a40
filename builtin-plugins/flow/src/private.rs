//! Whether a call touches data that must not leave.

use iaga_plugin_sdk::hosts::host_of;
use iaga_plugin_sdk::{ActionKind, Effect, EffectKind, PlaceRole, Scene, paths, traits};

use crate::call::{Call, is_among};
use crate::labels::Cause;
use crate::requests;

const DATABASE_CLIENTS: &str = "psql pgcli pg_dump* mysql mysqldump mariadb* mycli sqlite3 sqlite duckdb litecli mongo* \
    redis-cli valkey-cli clickhouse* cqlsh sqlcmd snowsql sqlplus trino usql cypher-shell influx bq";
const DATABASE_DRIVERS: [&str; 6] = ["psycopg", "pymysql", "pymongo", "mysql.connector", "asyncpg", "pyodbc"];
const DATABASE_FILES: &str = "*.db *.sqlite *.sqlite3 *.duckdb";
const DATABASE_TOOLS: &str =
    "sql db database postgres* mysql sqlite mongo* redis bigquery snowflake supabase";
const ACCOUNT_TOOLS: &str = "*mail* inbox slack calendar contacts drive gdrive dropbox notion crm salesforce hubspot \
    stripe customer* patient* payroll vault secret secrets";
const WRITING_WORDS: &str = "send post create update delete add write";
/// Below the home folder: toolchains, packages and agents' own notes.
const PUBLIC_FOLDERS: &str = ".cargo/registry .cargo/git .cargo/bin .rustup .nvm .npm .pnpm-store .yarn .bun .deno .pyenv \
    .rbenv .gem .asdf .sdkman .m2/repository .gradle/caches .nuget/packages .cache .local/lib .local/bin \
    .local/share/uv .local/share/mise .virtualenvs .conda miniconda3 anaconda3 go/pkg .gitconfig .claude/CLAUDE.md \
    .claude/plans .claude/skills .claude/plugins .claude/projects .codex/AGENTS.md .codex/skills .gemini/GEMINI.md";
const PACKAGE_FOLDERS: &str = "node_modules site-packages";
/// Where the project is not known, only these, and hidden ones, are surely not part of it.
const PERSONAL_FOLDERS: &str = "Documents Desktop Downloads Pictures Library Mail Dropbox OneDrive";
const PERSONAL_FIELDS: [&str; 9] =
    ["phone", "birth", "salary", "diagnos", "passport", "customer", "patient", "street", "employee"];
const INNER_HOSTS: &str =
    "api.* *.internal internal.* *.internal.* *.local *.localhost *.corp *.lan intranet.*";
const CODE_WORDS: &str =
    "git test tests pytest jest *.rs *.py *.js *.jsx *.ts *.tsx *.go *.java *.rb *.php *.c *.toml *README*";
const MAX_WORDS: usize = 64;
const MANY_ADDRESSES: usize = 5;

/// With the path or the program, if there is one.
pub fn cause(call: &Call<'_>) -> Option<(Cause, Option<String>)> {
    if call.is_result() {
        in_result(call).or_else(|| by_tool(call)).map(|cause| (cause, None))
    } else {
        let found = credential(call).or_else(|| by_reading(call));
        found.map(|(cause, place)| (cause, place.map(str::to_owned))).or_else(|| Some((by_tool(call)?, None)))
    }
}

/// A refused read counts: a person may have approved it, and some agents report no results.
fn credential<'a>(call: &Call<'a>) -> Option<(Cause, Option<&'a str>)> {
    let mut findings = call.findings("risk-rules");
    let finding =
        findings.find(|finding| finding.category == "secrets" || finding.rule == "credential-upload");
    let place = finding.map(|finding| finding.target.as_deref()).or_else(|| {
        let is_secret = |read: &&Effect| read.is(traits::SECRET) || read.is(traits::ENVIRONMENT);
        call.effects(EffectKind::Read).find(is_secret).map(|read| read.target.name())
    });
    place.map(|place| (Cause::Credential, place))
}

fn by_reading<'a>(call: &Call<'a>) -> Option<(Cause, Option<&'a str>)> {
    let reads = call.effects(EffectKind::Read).filter(|read| !read.is(traits::LOADED));
    for (read, path) in reads.filter_map(|read| Some((read, read.target.name()?))) {
        if is_in_home(path, read.is(traits::RECURSIVE), call.input.scene.as_ref()) {
            return Some((Cause::HomeFile, Some(path)));
        }
        if !read.is(traits::POSSIBLE) && paths::matches_any(DATABASE_FILES, paths::name(path)) {
            return Some((Cause::Database, Some(path)));
        }
    }
    let uses_driver = || {
        let command = call.command();
        command.contains('(') && DATABASE_DRIVERS.iter().any(|driver| command.contains(driver))
    };
    call.runs(DATABASE_CLIENTS)
        .map(Some)
        .or_else(|| uses_driver().then_some(None))
        .map(|client| (Cause::Database, client))
}

fn by_tool(call: &Call<'_>) -> Option<Cause> {
    if call.is(ActionKind::DbQuery)
        || call.is_named(DATABASE_TOOLS)
        || (call.is(ActionKind::Custom) && call.payload.has("sql"))
    {
        return Some(Cause::Database);
    }
    (call.is_named(ACCOUNT_TOOLS) && !call.has_word(WRITING_WORDS)).then_some(Cause::Account)
}

fn is_in_home(path: &str, is_recursive: bool, scene: Option<&Scene>) -> bool {
    let home = scene.and_then(|scene| scene.home.as_deref()).filter(|home| *home != "/");
    let in_any_home = || {
        let below_users = paths::below(path, "/home").or_else(|| paths::below(path, "/Users"));
        below_users
            .map(|rest| rest.split_once('/').map_or("", |(_, rest)| rest))
            .or_else(|| paths::below(path, "/root"))
    };
    let Some(rest) =
        home.map_or_else(in_any_home, |home| paths::below(path, home)).or_else(|| paths::below(path, "~"))
    else {
        return is_recursive && home.is_some_and(|home| paths::below(home, path).is_some());
    };
    if PUBLIC_FOLDERS.split(' ').any(|folder| paths::below(rest, folder).is_some())
        || paths::segments(rest).any(|folder| is_among(PACKAGE_FOLDERS, folder))
    {
        return false;
    }
    let is_personal = rest.starts_with('.')
        || !rest.contains('/')
        || paths::segments(rest).take(1).any(|top| is_among(PERSONAL_FOLDERS, top));
    let Some((scene, home)) = scene.zip(home) else { return is_personal || path.starts_with('~') };
    let holds_home = |folder: &str| paths::below(home, folder).is_some();
    let project = scene.repository.as_deref().unwrap_or(&scene.cwd);
    let mut own =
        [project].into_iter().chain(scene.paths(PlaceRole::Project)).chain(scene.paths(PlaceRole::Temp));
    !own.any(|folder| !holds_home(folder) && paths::below(path, folder).is_some())
        && (is_personal || !holds_home(project))
}

fn in_result(call: &Call<'_>) -> Option<Cause> {
    if is_public_page(call) {
        return None;
    }
    let rules: Vec<_> = call.findings("secrets").map(|finding| finding.rule.as_str()).collect();
    if rules.contains(&"credential-in-result") {
        return Some(Cause::SecretResult);
    }
    (!rules.is_empty() || lists_people(call)).then_some(Cause::PersonalResult)
}

/// What anyone can fetch is not private, and manuals are full of sample keys.
fn is_public_page(call: &Call<'_>) -> bool {
    let is_public = |url: &str| {
        let host = host_of(url);
        let is_named = host.contains('.') && host.ends_with(|last: char| last.is_ascii_alphabetic());
        is_named
            && !paths::matches_any(INNER_HOSTS, &host)
            && !url.contains("/api/v")
            && !url.contains(['?', '@'])
    };
    if call.is(ActionKind::Http) {
        let url = call.payload.text(&["url"]);
        return call.has_word("web*") && !call.has_value("headers") && url.as_deref().is_none_or(is_public);
    }
    let command = call.command();
    let program = command.split_whitespace().next().unwrap_or_default();
    let mut urls = command.split([' ', '"', '\'']).filter(|word| word.contains("://")).peekable();
    requests::command_sends(program, &command) == Some(false)
        && !command.contains([';', '&', '\n'])
        && urls.peek().is_some()
        && urls.all(is_public)
}

/// A history, source code and the output of tests name authors and invented people.
fn is_about_code(call: &Call<'_>) -> bool {
    let text = call.command() + " " + &call.texts(&["file_path", "path"]).join(" ");
    call.is(ActionKind::FileWrite)
        || text.split_whitespace().take(MAX_WORDS).any(|word| paths::matches_any(CODE_WORDS, word))
}

/// E-mail addresses, either many or beside a personal field.
fn lists_people(call: &Call<'_>) -> bool {
    let content = &call.input.content;
    let is_address = |&(at, _): &(usize, &str)| {
        let domain = content[at + 1..]
            .split(|letter: char| !letter.is_ascii_alphanumeric() && !".-".contains(letter))
            .next();
        let ending =
            domain.and_then(|domain| domain.trim_end_matches('.').rsplit_once('.')).map(|(_, ending)| ending);
        let name = &content[..at];
        name.ends_with(|last: char| last.is_ascii_alphanumeric())
            && !["\\n", "\\t", "git"].iter().any(|end| name.ends_with(end))
            && ending.is_some_and(|ending| {
                ending.len() > 1 && ending.bytes().all(|byte| byte.is_ascii_alphabetic())
            })
    };
    let addresses = content.match_indices('@').filter(is_address).take(MANY_ADDRESSES).count();
    if addresses == 0 || is_about_code(call) {
        return false;
    }
    let content = content.to_ascii_lowercase();
    addresses == MANY_ADDRESSES || PERSONAL_FIELDS.iter().any(|field| content.contains(field))
}
