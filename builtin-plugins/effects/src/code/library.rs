//! The library functions that have effects, or that carry a path or data on.

use super::Language;
use crate::programs::is_among;

#[derive(Clone, Copy)]
pub enum Does {
    Open,
    Read,
    Load,
    Write,
    Metadata,
    MakeFolder,
    Delete,
    DeleteTree,
    Copy,
    CopyTree,
    Move,
    Link,
    Enter,
    Shell,
    Spawn,
    Evaluate,
    Fetch,
    Download,
    Socket,
    Sqlite,
    Cloud,
    Settings,
    Walk,
    Print,
    Pass,
    Decode,
    Path,
    Join,
    Parent,
    Home,
    Here,
    TempFolder,
    TempFile,
    Glob,
    List,
    Variable,
    Import,
}

/// What the function does. `module` is the part of its name just before, in lower case.
pub fn lookup(module: &str, function: &str, language: Language) -> Option<Does> {
    // Outside Python, these functions are often built in or imported by name.
    let is_bare = module.is_empty() && language != Language::Python;
    let of = |modules| is_bare || is_among(modules, module);
    let files = "os|shutil|fs|promises|fse|file|fileutils|io|dir|deno|bun|path|aiofiles";
    let processes = "os|subprocess|child_process|cp|kernel|io|open3|process|pty|commands|asyncio";
    let web = "requests|httpx|axios|request|http|https|urllib3|ky|got";
    Some(match function.strip_suffix("Sync").unwrap_or(function) {
        "open" if module == "uri" => Does::Fetch,
        "open" | "fopen" if module.is_empty() || of(files) || of("codecs|gzip|bz2|tarfile") => Does::Open,
        "readFile" | "readTextFile" | "createReadStream" | "file_get_contents" | "readfile" | "readLines"
        | "read_file" => Does::Read,
        "input" | "getline" | "getlines" if is_among("fileinput|linecache", module) => Does::Read,
        "dotenv_values" => Does::Settings,
        "config" if module == "dotenv" => Does::Settings,
        "client" | "resource" | "Session" if module == "boto3" => Does::Cloud,
        "walk" if module == "os" => Does::Walk,
        "read" | "readlines" | "binread" | "foreach" | "file" | "lines"
            if is_among("file|io|bun", module) =>
        {
            Does::Read
        }
        "read_csv" | "read_json" | "read_table" | "loadtxt" | "load_file" => Does::Read,
        "load_dotenv" => Does::Load,
        "writeFile" | "appendFile" | "writeTextFile" | "createWriteStream" | "file_put_contents"
        | "outputFile" | "write_file" => Does::Write,
        "write" | "binwrite" if is_among("file|io|bun", module) => Does::Write,
        "truncate" | "touch" if of(files) => Does::Write,
        "chmod" | "chown" if of(files) => Does::Metadata,
        "mkdir" | "makedirs" | "mkdir_p" | "make_path" | "ensureDir" if of(files) => Does::MakeFolder,
        "rmtree" | "rm_rf" | "rm_r" | "remove_tree" | "remove_dir" | "remove_entry" | "rimraf"
        | "emptyDir" => Does::DeleteTree,
        "remove" | "unlink" | "rm" | "rm_f" | "rmdir" | "removedirs" if of(files) => Does::Delete,
        "delete" if is_among("file|dir", module) => Does::Delete,
        "copytree" | "cp_r" | "copy_tree" => Does::CopyTree,
        "copy" | "copy2" | "copyfile" | "copyFile" | "cp" if of(files) => Does::Copy,
        "move" | "rename" | "mv" if of(files) => Does::Move,
        "replace" if module == "os" => Does::Move,
        "symlink" | "ln_s" if of(files) => Does::Link,
        "chdir" | "setwd" => Does::Enter,
        "exec" | "eval" if module.is_empty() && (function == "eval" || language == Language::Python) => {
            Does::Evaluate
        }
        "Function" | "runInThisContext" | "runInNewContext" | "instance_eval" | "loadstring" => {
            Does::Evaluate
        }
        "system" | "popen" | "exec" | "shell_exec" | "passthru" | "getoutput" | "getstatusoutput"
        | "capture2" | "capture3"
            if of(processes) =>
        {
            Does::Shell
        }
        "execute" if module == "os" => Does::Shell,
        "run" | "call" | "check_call" | "check_output" | "Popen" if module == "subprocess" => Does::Shell,
        "spawn" | "execFile" | "execa" | "system2" | "execv" | "execvp" | "execl" | "execlp"
            if of(processes) =>
        {
            Does::Spawn
        }
        "fetch" if is_bare => Does::Fetch,
        "urlopen" => Does::Fetch,
        "get" | "post" | "put" | "patch" | "delete" | "post_form" | "Request" if is_among(web, module) => {
            Does::Fetch
        }
        "urlretrieve" => Does::Download,
        "socket" | "create_connection" | "createConnection" | "HTTPConnection" | "HTTPSConnection"
        | "fsockopen" => Does::Socket,
        "connect" if is_among("sqlite3|duckdb|psycopg*|pymysql|mysqldb|connector|pyodbc", module) => {
            Does::Sqlite
        }
        "print" | "pprint" | "puts" | "p" | "pp" | "say" | "echo" | "printf" | "print_r" | "var_dump"
        | "cat" => Does::Print,
        "log" | "error" | "info" | "dir" | "write" if is_among("console|stdout|stderr", module) => {
            Does::Print
        }
        "b64decode" | "atob" | "base64_decode" | "decode_base64" | "decode64" | "fromhex" | "unhexlify"
        | "decompress" => Does::Decode,
        "from" if module == "buffer" => Does::Decode,
        "str" | "String" | "repr" | "dict" | "list" | "sorted" | "bytes" | "compile" | "dumps"
        | "stringify" | "loads" | "load" | "parse" | "safe_load" | "b64encode" | "btoa" | "urlencode"
        | "quote" | "expanduser" | "expand_path" | "abspath" | "realpath" | "normpath" | "fspath" | "URI"
        | "split"
            if module != "path" || function != "split" =>
        {
            Does::Pass
        }
        "Path" | "PosixPath" | "PurePath" | "Pathname" => Does::Path,
        "join" | "resolve"
            if is_among("path|file|posix", module) || (is_bare && language == Language::Javascript) =>
        {
            Does::Join
        }
        "dirname" => Does::Parent,
        "home" | "homedir" => Does::Home,
        "cwd" | "getcwd" | "pwd" => Does::Here,
        "gettempdir" | "tmpdir" | "sys_get_temp_dir" => Does::TempFolder,
        "mkdtemp" | "mkstemp" | "mktemp" | "mktmpdir" | "TemporaryDirectory" | "NamedTemporaryFile"
        | "TemporaryFile" => Does::TempFile,
        "glob" | "iglob" => Does::Glob,
        "listdir" | "readdir" => Does::List,
        "getenv" => Does::Variable,
        "get" | "fetch" if is_among("environ|env", module) => Does::Variable,
        "require" | "import" | "__import__" | "import_module" | "getattr" => Does::Import,
        _ => return None,
    })
}
