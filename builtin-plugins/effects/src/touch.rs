//! Effects on files: from a path as it was written to the path that would be touched.

use iaga_plugin_sdk::{Details, EffectKind, Target, files, paths, traits};

use crate::analysis::{Analysis, Machine};
use crate::found::Draft;
use crate::unknown::{ANY_NAME, EVERY_LISTED, Origin, SOME, Shape, admit, is_known, is_placeholder, tidy};

const MAX_PATH_BYTES: usize = 4096;
const MAX_MATCHES: usize = 100;
const MAX_LINKS: usize = 8;
const PATH_WORK: usize = 512;
/// Devices that hold nothing.
const STREAMS: &str = "null zero random urandom full tty stdin stdout stderr";
const BULKY_FOLDERS: [&str; 5] = [".git", "node_modules", "target", ".venv", "venv"];

/// A way to touch a path.
#[derive(Clone)]
pub struct Touch {
    pub kind: EffectKind,
    pub traits: Vec<&'static str>,
    pub details: Details,
    /// No shell is involved, so `*` and `[` are ordinary characters.
    pub literal: bool,
    /// A symbolic link at the path is replaced, not followed.
    pub keeps_link: bool,
}

impl Touch {
    pub fn new(kind: EffectKind, traits: &[&'static str]) -> Self {
        Self {
            kind,
            traits: traits.to_vec(),
            details: Details::default(),
            literal: false,
            keeps_link: kind == EffectKind::Delete,
        }
    }

    pub fn literal(kind: EffectKind, traits: &[&'static str]) -> Self {
        Self { literal: true, ..Self::new(kind, traits) }
    }

    fn draft(&self, target: Target) -> Draft {
        Draft { kind: self.kind, target, traits: self.traits.clone(), details: self.details.clone() }
    }
}

impl Analysis<'_> {
    /// Returns the file's content, as far as it is known.
    pub fn read(&mut self, path: &str, traits: &[&'static str]) -> String {
        self.read_as(&Touch::new(EffectKind::Read, traits), path)
    }

    pub fn read_as(&mut self, touch: &Touch, path: &str) -> String {
        let reads = self.touch(touch, path);
        let location = self.locate(path);
        if let Some(content) = self.content_written(&location) {
            return content;
        }
        let origin = Origin { reads, generated: true, ..Origin::default() };
        self.unknowns.add(&format!("$(< {path})"), Shape::File(location), origin)
    }

    pub fn write(&mut self, path: &str, traits: &[&'static str]) {
        self.touch(&Touch::new(EffectKind::Write, traits), path);
    }

    /// Writes, and remembers the content for whoever reads or runs the file later.
    pub fn save(&mut self, path: &str, content: &str, append: bool) {
        self.write(path, &[]);
        self.remember(path, content, append);
    }

    pub fn remember(&mut self, path: &str, content: &str, append: bool) {
        if !is_stream(path) && self.spend(content.len()) {
            self.unknowns.origin(content).reads.into_iter().for_each(|read| self.found.settle(read));
            let known = self.written.entry(self.locate(path)).or_default();
            known.truncate(if append { known.len() } else { 0 });
            known.push_str(content);
        }
    }

    pub fn delete(&mut self, path: &str, traits: &[&'static str]) {
        self.touch(&Touch::new(EffectKind::Delete, traits), path);
    }

    /// Reports the effects, and returns their indexes.
    pub fn touch(&mut self, touch: &Touch, path: &str) -> Vec<usize> {
        if path.len() > MAX_PATH_BYTES {
            return vec![self.report(touch.draft(Target::Unnamed(self.unknowns.spell(path))))];
        }
        let mut indexes = Vec::new();
        for path in self.unknowns.alternatives(path).iter().filter(|path| !path.is_empty()) {
            for joined in self.unknowns.alternatives(&self.join(path)) {
                if self.spend(PATH_WORK + joined.len()) {
                    self.touch_one(touch, &joined, &mut indexes);
                }
            }
        }
        indexes
    }

    /// `path` from the working directory, without a look at the disk.
    pub fn locate(&self, path: &str) -> String {
        let joined = self.join(path);
        if joined.contains(is_placeholder) { joined } else { paths::normalize(&joined) }
    }

    pub fn is_folder(&self, path: &str) -> bool {
        let location = self.locate(path);
        path.ends_with('/')
            || matches!(paths::name(path), "." | "..")
            || [self.home(), self.repository(), "/tmp", "/var/tmp"].contains(&location.as_str())
            || self.written.contains_key(&format!("{location}/"))
            || self.on_disk(&location).is_some_and(|entry| entry.is_directory())
    }

    /// Whether it is not known to be a file.
    pub fn may_be_folder(&self, path: &str) -> bool {
        let location = self.locate(path);
        !self.written.contains_key(&location) && !self.on_disk(&location).is_some_and(|entry| entry.is_file())
            || self.is_folder(path)
    }

    /// What the action has put at `location`. A new file in a downloaded folder is downloaded.
    pub fn content_written(&mut self, location: &str) -> Option<String> {
        let downloaded = || {
            let folders =
                location.match_indices('/').filter_map(|(end, _)| self.written.get(&location[..end]));
            let download = folders
                .into_iter()
                .find(|content| content.len() < 64 && self.unknowns.origin(content).downloaded);
            download.filter(|_| !self.on_disk(location).is_some_and(|entry| entry.exists()))
        };
        let content = self.written.get(location).or_else(downloaded)?.clone();
        self.spend(content.len()).then_some(content)
    }

    /// The text of a file that is on disk now.
    pub fn content_on_disk(&self, location: &str) -> Result<String, files::Error> {
        if !self.can_look_at(location) {
            return Err(files::Error::Unavailable);
        }
        Ok(admit(tidy(&String::from_utf8_lossy(&files::read(location)?))))
    }

    fn on_disk(&self, location: &str) -> Option<files::Entry> {
        self.can_look_at(location).then(|| files::resolve(location).ok()).flatten()
    }

    /// `/proc` and `/dev` would describe the guard's own process.
    fn can_look_at(&self, location: &str) -> bool {
        self.context.machine == Machine::Local
            && location.starts_with('/')
            && !(location.starts_with("/proc/") || location.starts_with("/dev/"))
            && is_known(location)
    }

    fn join(&self, path: &str) -> String {
        let from_home = path == "~" || path.starts_with("~/");
        if path.starts_with('/')
            || path.starts_with(is_placeholder)
            || (from_home && (self.home() == "~" || self.context.machine == Machine::Remote))
        {
            path.to_owned()
        } else {
            format!("{}/{path}", self.shell.cwd)
        }
    }

    fn touch_one(&mut self, touch: &Touch, joined: &str, indexes: &mut Vec<usize>) {
        let Some(joined) = self.outside_container(touch, joined) else { return };
        if let Some(unknown_from) = joined.find(is_placeholder) {
            let mut draft = touch.draft(Target::Unnamed(self.unknowns.spell(&joined)));
            let stays_below = !paths::segments(&joined[unknown_from..]).any(|segment| segment == "..");
            let folder = joined[..unknown_from].rfind('/').filter(|_| stays_below);
            draft.details.within = folder.map(|end| self.follow(&joined[..=end].replace(SOME, ""), true));
            return indexes.push(self.report(draft));
        }
        let emptied = joined.strip_suffix(EVERY_LISTED).filter(|_| touch.kind == EffectKind::Delete);
        let (partial, joined) = (emptied.unwrap_or(&joined).contains(SOME), joined.replace(SOME, ""));
        let spelled = paths::normalize(&joined);
        if is_stream(&spelled) {
            return;
        }
        let is_pattern = !touch.literal && paths::is_glob(&joined);
        let mut draft = self.followed(touch, &joined);
        draft.traits.extend(is_pattern.then_some(traits::GLOB));
        draft.traits.extend(partial.then_some(traits::PARTIAL));
        indexes.push(self.report(draft));
        if is_pattern && !partial && self.has_room_for_detail() {
            for path in self.matches(&spelled) {
                let mut draft = self.followed(touch, &path);
                draft.traits.push(traits::MATCHED);
                indexes.push(self.report(draft));
            }
        }
    }

    fn followed(&self, touch: &Touch, joined: &str) -> Draft {
        let target = self.follow(joined, !touch.keeps_link || joined.ends_with('/'));
        let spelled = Some(paths::normalize(joined)).filter(|spelled| *spelled != target);
        let mut draft = touch.draft(Target::Named(target));
        draft.details.spelled = spelled;
        draft
    }

    /// Follows the links that the action made, then those on disk.
    fn follow(&self, path: &str, last_too: bool) -> String {
        let name = paths::name(path);
        if !last_too && !matches!(name, "." | ".." | "/") && path.contains('/') {
            return paths::normalize(&format!("{}/{name}", self.follow(paths::parent(path), true)));
        }
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            let normal = paths::normalize(&path);
            let link = self.links.iter().find_map(|(link, to)| Some((to, paths::below(&normal, link)?)));
            let Some((to, rest)) = link else { break };
            path = format!("{to}/{rest}");
        }
        self.on_disk(&path).map_or_else(|| paths::normalize(&path), |entry| entry.path)
    }

    /// The matches that say more than the pattern does come first: links, and names with a leading dot.
    fn matches(&self, pattern: &str) -> Vec<String> {
        if !self.can_look_at(pattern) {
            return Vec::new();
        }
        let listing = match pattern.split_once("/**/") {
            Some((_, "*")) => return Vec::new(),
            Some((root, name)) => files::find(root, &[name.to_owned()], &BULKY_FOLDERS.map(str::to_owned)),
            None => files::glob(pattern),
        };
        let entries = listing.map(|listing| listing.entries).unwrap_or_default();
        let (telling, others): (Vec<_>, Vec<_>) = entries
            .into_iter()
            .partition(|entry| entry.is_symlink() || paths::name(&entry.path).starts_with('.'));
        telling.into_iter().chain(others).take(MAX_MATCHES).map(|entry| entry.path).collect()
    }

    /// What a path in a container is outside it. `None` when the effect ends with the container.
    pub fn outside_container(&self, touch: &Touch, path: &str) -> Option<String> {
        let Machine::Container(mounts) = &self.context.machine else { return Some(path.to_owned()) };
        let path = paths::normalize(path);
        mounts.iter().find_map(|(inner, outer)| match paths::below(&path, inner) {
            Some(rest) => Some(format!("{outer}/{rest}")),
            None if touch.traits.contains(&traits::RECURSIVE) && touch.kind != EffectKind::Read => {
                paths::below(inner, path.trim_end_matches('*')).map(|_| format!("{outer}/*"))
            }
            None => None,
        })
    }
}

/// A pattern for files under `folder` that a program picks by itself.
pub fn somewhere_in(folder: &str) -> String {
    format!("{}/**/{ANY_NAME}", folder.trim_end_matches('/'))
}

/// A pattern for all the files under `folder` that git does not ignore.
pub fn listed_in(folder: &str) -> String {
    format!("{}/{EVERY_LISTED}", folder.trim_end_matches('/'))
}

pub fn is_stream(path: &str) -> bool {
    let Some(device) = path.strip_prefix("/dev/").or_else(|| path.strip_prefix("/proc/self/")) else {
        return false;
    };
    device.starts_with("fd/") || device.starts_with("pts/") || paths::matches_any(STREAMS, device)
}
