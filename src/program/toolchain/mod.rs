//! Finding a language's compiler or interpreter, past any shim, and what it needs to read.

mod ask;
mod reach;

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Language;
use super::language::CONFIG_FILE;
use crate::cache::{Cache, Key};
use crate::diagnostic::{Diagnostic, Fault, Result};
pub use reach::{installation_of, is_executable, on_path};

/// What version managers decide by, besides the current folder.
#[rustfmt::skip]
const SELECTING_VARIABLES: &[&str] = &[
    "HOME", "PATH", "PYENV_VERSION", "RUSTUP_TOOLCHAIN", "RUSTUP_HOME", "NODENV_VERSION", "GOENV_VERSION", "GOROOT",
    "GOTOOLCHAIN", "JENV_VERSION", "JAVA_HOME", "RBENV_VERSION", "PYTHONUSERBASE", "DEVELOPER_DIR",
];
#[rustfmt::skip]
const SELECTING_FILES: &[&str] = &[
    ".python-version", "rust-toolchain", "rust-toolchain.toml", ".tool-versions", "mise.toml", ".mise.toml",
    ".node-version", ".go-version", ".java-version", ".ruby-version",
];
#[rustfmt::skip]
const SELECTING_FILES_AT_HOME: &[&str] = &[
    ".pyenv/version", ".rustup/settings.toml", ".tool-versions", ".config/mise/config.toml", ".nodenv/version",
    ".goenv/version", ".jenv/version", ".rbenv/version", ".volta/tools/user/platform.json",
];

/// An installed compiler or interpreter.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Toolchain {
    /// The real program, not a shim that picks one.
    pub program: OsString,
    /// One line.
    pub version: String,
    /// Its version and content, but not its place: the same on another machine that has the same.
    pub identity: Key,
    /// The folders that it is installed in.
    pub prefixes: Vec<OsString>,
    /// `NAME=value` entries that it asked for.
    pub environment: Vec<String>,
    /// The state of `program` when all this was learned.
    stamp: Option<Key>,
}

impl Toolchain {
    /// Asking takes tens of milliseconds, so the answer is cached until anything that it rests on changes.
    pub fn find(language: &Language, cache: &Cache, selection: Key) -> Result<Self> {
        let mut cause = None;
        for found in language.programs.iter().filter_map(|name| on_path(name.as_ref())) {
            let key = Key::of("toolchain")
                .part(found.as_os_str().as_encoded_bytes())
                .value(&(
                    stamp(&found),
                    &language.version,
                    &language.locate,
                    &language.locate_after,
                ))
                .part(selection)
                .finish();
            let known = cache
                .read("toolchains", key)
                .and_then(|bytes| postcard::from_bytes::<Self>(&bytes).ok());
            if let Some(known) = known.filter(|known| known.stamp == stamp(known.program.as_ref()))
            {
                return Ok(known);
            }
            match ask::toolchain(language, &found) {
                Ok(toolchain) => {
                    cache.write(
                        "toolchains",
                        key,
                        &postcard::to_stdvec(&toolchain).unwrap_or_default(),
                    )?;
                    return Ok(toolchain);
                }
                Err(_) if crate::process::interrupted() => return Err(Diagnostic::interrupted()),
                Err(error) => cause = cause.or(Some(error)),
            }
        }
        let name = &language.name;
        let cause = cause
            .unwrap_or_else(|| format!("`{}` is not on PATH", language.programs.join("` or `")));
        Err(Diagnostic::new(Fault::MissingToolchain, format!("no toolchain for {name}: {cause}"))
            .with_help(format!("install it, or name another as `languages: {{ {name}: {{ compiler: PATH }} }}` in {CONFIG_FILE}")))
    }

    /// The folder that holds the program.
    pub fn bin(&self) -> &Path {
        Path::new(&self.program).parent().unwrap_or(Path::new("/"))
    }

    /// What a sandbox must show for it to work.
    pub fn reads(&self, language: &Language) -> Vec<PathBuf> {
        let installed = self.prefixes.iter().flat_map(|prefix| reach::parts_of(prefix.as_ref()));
        let named = language.reads.iter().flat_map(|pattern| reach::matching(pattern));
        std::iter::once(PathBuf::from(&self.program)).chain(installed).chain(named).collect()
    }
}

/// Changes when the file is replaced or written to.
fn stamp(path: &Path) -> Option<Key> {
    let file = fs::metadata(path).ok()?;
    Some(
        Key::of("stamp").value(&(file.ino(), file.len(), file.ctime(), file.ctime_nsec())).finish(),
    )
}

/// Everything that can make a shim pick another version.
pub fn selection() -> Key {
    let variables: Vec<_> = SELECTING_VARIABLES.iter().map(std::env::var_os).collect();
    let current = std::env::current_dir().unwrap_or_default();
    let home = PathBuf::from(std::env::var_os("HOME").unwrap_or_default());
    let local = current
        .ancestors()
        .flat_map(|folder| SELECTING_FILES.iter().map(move |name| folder.join(name)));
    let files = local.chain(SELECTING_FILES_AT_HOME.iter().map(|name| home.join(name)));
    Key::of("selection").value(&variables).parts(files.filter_map(|file| stamp(&file))).finish()
}
