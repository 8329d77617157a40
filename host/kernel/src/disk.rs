//! The `files` import: a bounded, read-only look at this machine's disk.

use std::collections::VecDeque;
use std::fs::{self, FileType};
use std::io;
use std::path::{Component, Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::bindings::files::{self, Entry, Error, Listing};
use crate::host::Host;

const MAX_ENTRIES: usize = 4000;
const MAX_BYTES: u64 = 4 << 20;
const MAX_FILE_BYTES: u64 = 1 << 20;
/// As many as Linux follows.
const MAX_LINKS: usize = 40;
const MAX_PATH_BYTES: usize = 4096;

const AS_A_SHELL: MatchOptions =
    MatchOptions { case_sensitive: true, require_literal_separator: true, require_literal_leading_dot: true };

/// What is left of one call's budget. It counts no time, so that a slow disk changes no answer.
pub struct Disk {
    available: bool,
    entries: usize,
    bytes: u64,
}

impl files::Host for Host {
    fn resolve(&mut self, path: String) -> wasmtime::Result<Result<Entry, Error>> {
        self.ask(format_args!("resolve {path:?}"), |host| host.disk.resolve(&path))
    }

    fn glob(&mut self, pattern: String) -> wasmtime::Result<Result<Listing, Error>> {
        self.ask(format_args!("glob {pattern:?}"), |host| host.disk.glob(&pattern))
    }

    fn find(
        &mut self,
        root: String,
        names: Vec<String>,
        skip: Vec<String>,
    ) -> wasmtime::Result<Result<Listing, Error>> {
        self.ask(format_args!("find {root:?} {names:?} {skip:?}"), |host| {
            host.disk.find(&root, &names, &skip)
        })
    }

    fn read(&mut self, path: String) -> wasmtime::Result<Result<Vec<u8>, Error>> {
        self.ask(format_args!("read {path:?}"), |host| host.disk.read(&path))
    }
}

impl Disk {
    pub fn new(available: bool) -> Self {
        Self { available, entries: MAX_ENTRIES, bytes: MAX_BYTES }
    }

    /// Listings do not draw on the same budget, so that a large folder cannot hide a link.
    fn resolve(&self, path: &str) -> Result<Entry, Error> {
        let mut pending: Vec<_> = self.admit(path)?.iter().rev().map(ToOwned::to_owned).collect();
        let (mut resolved, mut links) = (PathBuf::new(), 0);
        while let Some(part) = pending.pop() {
            if part == ".." {
                resolved.pop();
            } else if part != "." {
                resolved.push(part);
                if let Ok(target) = fs::read_link(&resolved) {
                    links += 1;
                    if links > MAX_LINKS {
                        return Err(Error::Unreadable);
                    }
                    resolved.pop();
                    pending.extend(target.iter().rev().map(ToOwned::to_owned));
                }
            }
        }
        Ok(entry(&resolved, fs::symlink_metadata(&resolved).ok().map(|metadata| metadata.file_type())))
    }

    fn glob(&mut self, pattern: &str) -> Result<Listing, Error> {
        let mut paths = vec![PathBuf::new()];
        let mut complete = true;
        for part in self.admit(pattern)?.components() {
            let Some(matcher) = wildcard(part) else {
                paths.iter_mut().for_each(|path| path.push(part));
                continue;
            };
            let mut matched = Vec::new();
            for folder in paths {
                complete &= self.list(&folder, |name, _| {
                    if matcher.matches_with(name, AS_A_SHELL) {
                        matched.push(folder.join(name));
                    }
                });
            }
            paths = matched;
        }
        let existing =
            |path: PathBuf| Some(entry(&path, Some(fs::symlink_metadata(&path).ok()?.file_type())));
        Ok(Listing { entries: paths.into_iter().filter_map(existing).collect(), complete })
    }

    fn find(&mut self, root: &str, names: &[String], skip: &[String]) -> Result<Listing, Error> {
        let root = self.admit(root)?;
        fs::metadata(root).map_err(refusal)?;
        let (names, skip) = (patterns(names), patterns(skip));
        let mut listing = Listing { entries: Vec::new(), complete: true };
        let mut folders = VecDeque::from([root.to_owned()]);
        while listing.complete
            && let Some(folder) = folders.pop_front()
        {
            listing.complete = self.list(&folder, |name, kind| {
                if names.iter().any(|pattern| pattern.matches(name)) {
                    listing.entries.push(entry(&folder.join(name), Some(kind)));
                }
                if kind.is_dir() && !skip.iter().any(|pattern| pattern.matches(name)) {
                    folders.push_back(folder.join(name));
                }
            });
        }
        Ok(listing)
    }

    fn read(&mut self, path: &str) -> Result<Vec<u8>, Error> {
        let path = self.admit(path)?;
        let metadata = fs::metadata(path).map_err(refusal)?;
        // Opening a pipe or a device could wait for ever.
        if !metadata.is_file() {
            return Err(Error::Unreadable);
        }
        if metadata.len() > MAX_FILE_BYTES.min(self.bytes) {
            return Err(Error::Limit);
        }
        self.bytes -= metadata.len();
        let mut bytes = Vec::new();
        let file = fs::File::open(path).map_err(refusal)?;
        io::copy(&mut io::Read::take(file, metadata.len()), &mut bytes).map_err(refusal)?;
        Ok(bytes)
    }

    fn admit<'a>(&self, path: &'a str) -> Result<&'a Path, Error> {
        if !self.available {
            Err(Error::Unavailable)
        } else if path.len() > MAX_PATH_BYTES {
            Err(Error::Limit)
        } else if Path::new(path).is_absolute() {
            Ok(Path::new(path))
        } else {
            Err(Error::NotFound)
        }
    }

    /// Visits a folder's entries by name, and returns whether the budget covered them all.
    fn list(&mut self, folder: &Path, mut visit: impl FnMut(&str, FileType)) -> bool {
        if self.entries == 0 {
            return false;
        }
        let mut reader = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut found: Vec<_> = (reader.by_ref().take(self.entries))
            .filter_map(|entry| Some((entry.file_name(), entry.file_type().ok()?)))
            .collect();
        self.entries -= found.len();
        found.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        for (name, kind) in found {
            visit(&name.to_string_lossy(), kind);
        }
        reader.next().is_none()
    }
}

fn wildcard(part: Component<'_>) -> Option<Pattern> {
    part.as_os_str().to_str().filter(|text| text.contains(['*', '?', '['])).and_then(pattern)
}

fn patterns(texts: &[String]) -> Vec<Pattern> {
    texts.iter().filter_map(|text| pattern(text)).collect()
}

/// The library gives `**` a meaning of its own, and spells a negated class only `[!...]`.
fn pattern(text: &str) -> Option<Pattern> {
    let mut characters: Vec<_> = text.replace("[^", "[!").chars().collect();
    characters.dedup_by(|a, b| *a == '*' && *b == '*');
    Pattern::new(&String::from_iter(characters)).ok()
}

fn entry(path: &Path, kind: Option<FileType>) -> Entry {
    let kind = match kind {
        None => "missing",
        Some(kind) if kind.is_file() => "file",
        Some(kind) if kind.is_dir() => "directory",
        Some(kind) if kind.is_symlink() => "symlink",
        Some(_) => "other",
    };
    Entry { path: path.to_string_lossy().into_owned(), kind: kind.to_owned() }
}

fn refusal(error: io::Error) -> Error {
    if error.kind() == io::ErrorKind::NotFound { Error::NotFound } else { Error::Unreadable }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    fn tree() -> (tempfile::TempDir, String) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        fs::create_dir_all(root.join("a/deep")).unwrap();
        fs::create_dir(root.join("skipped")).unwrap();
        for file in [".env", "x.txt", "a/y.txt", "a/deep/.env", "skipped/.env"] {
            fs::write(root.join(file), file).unwrap();
        }
        symlink("a/deep", root.join("link")).unwrap();
        symlink("/nowhere/new", root.join("dangling")).unwrap();
        symlink("circle", root.join("circle")).unwrap();
        (folder, root.to_str().unwrap().to_owned())
    }

    fn relative(listing: Listing, root: &str) -> Vec<String> {
        listing.entries.into_iter().map(|entry| entry.path[root.len() + 1..].to_owned()).collect()
    }

    #[test]
    fn links_resolve_as_the_system_would_even_to_what_does_not_exist() {
        let (_folder, root) = tree();
        let resolve =
            |path: &str| Disk::new(true).resolve(&format!("{root}/{path}")).map(|e| (e.path, e.kind));
        assert_eq!(resolve("link/../y.txt"), Ok((format!("{root}/a/y.txt"), "file".into())));
        assert_eq!(resolve("link/./new/file"), Ok((format!("{root}/a/deep/new/file"), "missing".into())));
        assert_eq!(resolve("dangling"), Ok(("/nowhere/new".into(), "missing".into())));
        assert_eq!(resolve("circle"), Err(Error::Unreadable));
    }

    #[test]
    fn globs_expand_as_in_a_shell() {
        let (_folder, root) = tree();
        let glob =
            |pattern: &str| relative(Disk::new(true).glob(&format!("{root}/{pattern}")).unwrap(), &root);
        assert_eq!(glob("*nv"), [""; 0]);
        assert_eq!(glob(".e**"), [".env"]);
        assert_eq!(glob("[^s]*/.env"), ["link/.env"]);
        assert_eq!(glob("**/?.txt"), ["a/y.txt"]);
    }

    #[test]
    fn a_search_goes_shallow_first_and_says_when_it_was_cut() {
        let (_folder, root) = tree();
        let (names, skip) = ([".env*".to_owned()], ["skip*".to_owned()]);
        assert_eq!(
            relative(Disk::new(true).find(&root, &names, &skip).unwrap(), &root),
            [".env", "a/deep/.env"]
        );
        let cut = Disk { entries: 8, ..Disk::new(true) }.find(&root, &names, &skip).unwrap();
        assert!(!cut.complete);
        assert_eq!(relative(cut, &root), [".env"]);
    }

    #[test]
    fn only_regular_files_within_the_budget_are_read() {
        let (_folder, root) = tree();
        let file = format!("{root}/x.txt");
        let mut disk = Disk { bytes: 9, ..Disk::new(true) };
        assert_eq!(disk.read(&file).unwrap(), b"x.txt");
        assert_eq!(disk.read(&file), Err(Error::Limit));
        assert_eq!(disk.read("/dev/null"), Err(Error::Unreadable));
        assert_eq!(Disk::new(false).read(&file), Err(Error::Unavailable));
    }
}
