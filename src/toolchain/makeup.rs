//! All that a built program's behaviour depends on, by content, so that its results can be reused.
//! That is not known of a program that seems to reach outside its working folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::cache::Key;
use super::reach::has_way_out;
use super::{customs, languages, platform};
use crate::files::{paths, read};

/// Of what a compiler has read, these are read again when the program runs.
const LOADED: [&str; 5] = [".so", ".dylib", ".dll", ".jar", ".class"];
/// An interpreter reads files of these kinds as a script runs.
const MODULES: [&str; 6] = ["py", "py3", "js", "mjs", "cjs", "json"];
/// These files of a build are the compiler's reports, and name temporary folders.
const REPORTS: [&str; 2] = ["d", "txt"];

/// Says whether all that a text loads as it runs is the language's own, or a file of the program. The
/// function that it is given says whether the program has a file or a folder of some name.
pub type ModuleCheck = fn(&[u8], &dyn Fn(&str) -> bool) -> bool;

#[derive(Clone, Debug)]
pub struct Makeup {
    /// The main source comes first.
    pub(super) sources: Vec<PathBuf>,
    /// The sources may name these, which need not exist.
    pub(super) named: BTreeSet<PathBuf>,
    /// Modules are looked for in these folders, besides that of the main source.
    pub(super) searched: Vec<PathBuf>,
    pub(super) flags: Vec<String>,
    pub(super) build: PathBuf,
    /// The compiler has read these.
    pub(super) inputs: BTreeSet<PathBuf>,
    pub(super) libraries: BTreeSet<PathBuf>,
    pub(super) interpreter: Option<PathBuf>,
    pub(super) module_check: ModuleCheck,
}

impl Makeup {
    /// Gives a hash of all of it, unless some is unknown. `command` runs the program, and `data` are files that it is given.
    pub(super) fn digest(&self, command: &str, data: &[&Path]) -> Option<String> {
        let own = self.own_files()?;
        let mut definitions = self.flags.iter().filter(|flag| flag.starts_with("-D"));
        if definitions.any(|flag| has_way_out(flag.as_bytes()))
            || !own.iter().all(|file| self.stays_within(file, &own))
        {
            return None;
        }
        let mut key = Key::new("program").with(command.replace(&*self.build.to_string_lossy(), ""));
        let mut built = customs::files_below(&self.build);
        built.retain(|file| !REPORTS.contains(&&*paths::extension(file)));
        for file in own
            .iter()
            .chain(&built)
            .map(PathBuf::as_path)
            .chain(data.iter().copied())
        {
            let name = file.strip_prefix(&self.build).unwrap_or(file);
            key = key
                .with(name.as_os_str().as_encoded_bytes())
                .with_stream(File::open(file).ok()?)
                .ok()?;
        }
        let below = self
            .libraries
            .iter()
            .flat_map(|root| customs::files_below(root));
        let is_loaded = |file: &PathBuf| {
            LOADED
                .iter()
                .any(|kind| paths::lossless(file.file_name().unwrap_or_default()).contains(kind))
        };
        let loaded = self.inputs.iter().cloned().chain(below).filter(is_loaded);
        for file in loaded.chain(self.runtime()?) {
            key = key
                .with(file.as_os_str().as_encoded_bytes())
                .with(digest_of_large(&file)?);
        }
        Some(key.finish())
    }

    /// A package can load any of its files, in more ways than a scan can follow, so each folder that a
    /// script names counts whole. Modules are looked for beside the target of a link, so with a link
    /// nothing is known.
    fn own_files(&self) -> Option<BTreeSet<PathBuf>> {
        let named = self.named.iter().filter(|path| path.is_file());
        let mut own: BTreeSet<_> = self.sources.iter().chain(named).cloned().collect();
        let main = &self.sources[0];
        let is_module = |file: &PathBuf| MODULES.contains(&&*paths::extension(file));
        if !is_module(main) {
            return Some(own);
        }
        let mut folders: BTreeSet<_> = self.named.iter().filter_map(|path| path.parent()).collect();
        folders.retain(|&folder| folder.is_dir() && self.roots().all(|root| root != folder));
        own.extend(
            folders
                .into_iter()
                .flat_map(customs::files_below)
                .filter(is_module),
        );
        // This says in which dialect node reads the files below it.
        let manifests = main.ancestors().map(|above| above.join("package.json"));
        own.extend(
            manifests.filter(|file| {
                file.is_file() && languages::builtin_name(main) == Some("javascript")
            }),
        );
        own.iter().all(|file| !file.is_symlink()).then_some(own)
    }

    /// Lists the folders in which a module is looked for by its name.
    fn roots(&self) -> impl Iterator<Item = PathBuf> {
        let beside = self.sources[0].parent();
        let searched = self.searched.iter().map(PathBuf::as_path);
        searched.chain(beside).map(paths::absolute)
    }

    /// A script in the interpreter's place could start anything. The program that starts a JVM is
    /// the same in many versions, so the file that names the version counts too.
    fn runtime(&self) -> Option<Vec<PathBuf>> {
        let Some(interpreter) = &self.interpreter else {
            return Some(Vec::new());
        };
        let real = interpreter
            .canonicalize()
            .ok()
            .filter(|real| !read::is_script(real))?;
        let release = real.ancestors().nth(2).map(|home| home.join("release"));
        Some(
            release
                .into_iter()
                .filter(|file| file.is_file())
                .chain([real])
                .collect(),
        )
    }

    fn stays_within(&self, file: &Path, own: &BTreeSet<PathBuf>) -> bool {
        // testlib names such things for features that a checker does not use.
        if file.ends_with("testlib.h") {
            return true;
        }
        let Ok(text) = read::document(file) else {
            return false;
        };
        let is_own = |name: &str| {
            let mut places = self.roots().map(|root| root.join(name));
            places.any(|place| {
                own.iter()
                    .any(|file| file.with_extension("").starts_with(&place))
            })
        };
        !has_way_out(&text) && (self.module_check)(&text, &is_own)
    }
}

/// An interpreter or a library serves many programs, so it is read only once while it stays as it is.
pub fn digest_of_large(file: &Path) -> Option<String> {
    static KNOWN: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());
    let facts = file.metadata().ok()?;
    let state = format!(
        "{file:?} {} {:?}",
        facts.len(),
        platform::last_change(&facts)
    );
    let mut known = KNOWN.lock();
    if !known.contains_key(&state) {
        let key = Key::new("file").with_stream(File::open(file).ok()?).ok()?;
        known.insert(state.clone(), key.finish());
    }
    known.get(&state).cloned()
}
