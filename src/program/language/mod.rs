//! The language table: the built-in one, with the user's and the workspace's on top.

mod read;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::imports::Imports;
use crate::diagnostic::{Diagnostic, Fault, Result, suggest};
use crate::text;
use crate::units::Bytes;
use crate::yaml::Document;

/// The name of the file that extends the table.
pub const CONFIG_FILE: &str = "tribunal.yaml";

/// Extensions of languages that contests use and the built-in table lacks.
#[rustfmt::skip]
const OTHER_LANGUAGES: &[&str] = &[
    "adb", "cl", "clj", "cob", "cr", "cs", "d", "dart", "dpr", "erl", "ex", "f90", "fs", "groovy", "hs", "jl", "kt",
    "lisp", "lua", "m", "ml", "nim", "pas", "php", "pl", "pm", "py2", "r", "rkt", "scala", "swift", "ts", "vb", "zig",
];

/// How to build and run one language. `docs/languages.md` describes each field.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Language {
    pub name: String,
    /// The built-in language that this one is `like`, else its own name.
    pub family: String,
    pub extensions: Vec<String>,
    /// The compiler or interpreter: the first of these that is installed.
    pub programs: Vec<String>,
    pub version: Vec<String>,
    pub locate: Vec<String>,
    pub locate_after: String,
    pub needs: Option<String>,
    pub reads: Vec<String>,
    pub standards: Vec<String>,
    pub flags: Vec<String>,
    pub static_flags: Vec<String>,
    pub linkers: Vec<String>,
    pub debug_flags: Vec<String>,
    pub environment: BTreeMap<String, String>,
    pub debug_environment: BTreeMap<String, String>,
    pub compile: Vec<String>,
    pub run: Vec<String>,
    pub fork_server: Vec<String>,
    pub header: String,
    pub precompile: Vec<String>,
    pub probe: String,
    pub imports: Imports,
    pub time_factor: f64,
    pub memory_allowance: Bytes,
    pub out_of_memory: Vec<String>,
}

impl Language {
    /// Whether a run needs the source, as opposed to what a compiler made of it.
    pub fn is_interpreted(&self) -> bool {
        self.run.iter().any(|word| word.contains("{source}"))
    }

    pub fn has_extension(&self, path: &Path) -> bool {
        path.extension()
            .is_some_and(|found| self.extensions.iter().any(|known| found == known.as_str()))
    }
}

/// All that `tribunal.yaml` files say.
#[derive(Debug, Clone, Default)]
pub struct Config {
    /// The last to be changed comes last, and wins an extension.
    languages: Vec<Arc<Language>>,
    pub allow_read: Vec<PathBuf>,
    /// The files that were read, the workspace's last.
    pub files: Vec<PathBuf>,
}

impl Config {
    /// The built-in table, then the user's file, then `workspace_file`.
    pub fn load(workspace_file: Option<&Path>) -> Result<Self> {
        let mut config = Self::default();
        let built_in = Document::parse(
            "the built-in languages".into(),
            include_str!("languages.yaml").into(),
        )?;
        read::apply(&mut config, built_in.root(), Path::new("/"))?;
        for file in user_file().as_deref().into_iter().chain(workspace_file) {
            read::apply(
                &mut config,
                Document::read(file)?.root(),
                file.parent().unwrap_or(Path::new("/")),
            )?;
            config.files.push(file.to_owned());
        }
        Ok(config)
    }

    /// The folder of the nearest file.
    pub fn folder(&self) -> Option<&Path> {
        self.files.last()?.parent()
    }

    pub fn languages(&self) -> &[Arc<Language>] {
        &self.languages
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Language>> {
        self.languages.iter().find(|language| language.name == name)
    }

    /// A language by its name, one of its extensions or one of its programs: `cpp`, `c++`, `node`.
    pub fn named(&self, name: &str) -> Result<&Arc<Language>> {
        let lower = name.to_lowercase();
        let known_as = |language: &&Arc<Language>| {
            language.extensions.contains(&lower) || language.programs.contains(&lower)
        };
        self.get(&lower).or_else(|| self.languages.iter().rev().find(known_as)).ok_or_else(|| {
            let names: Vec<&str> =
                self.languages.iter().map(|language| language.name.as_str()).collect();
            Diagnostic::usage(format!("unknown language `{}`", text::clip(name.as_bytes(), 40)))
                .with_help(format!(
                    "{}; {CONFIG_FILE} adds languages",
                    suggest(name, &names).trim_end_matches('?')
                ))
        })
    }

    /// The language of a file, by its extension as it is or else in lower case.
    pub fn of_file(&self, path: &Path) -> Option<&Arc<Language>> {
        let claims =
            |path: &Path| self.languages.iter().rev().find(|language| language.has_extension(path));
        claims(path)
            .or_else(|| claims(&path.with_extension(path.extension()?.to_ascii_lowercase())))
    }
}

/// The error for a file that is in a real language, but one that the table lacks.
pub(super) fn not_in_table(path: &Path) -> Option<Diagnostic> {
    let extension =
        path.extension()?.to_str().filter(|extension| OTHER_LANGUAGES.contains(extension))?;
    let error = Diagnostic::new(
        Fault::MissingToolchain,
        format!("no language is set up for `.{extension}` files"),
    );
    Some(error.with_help(format!(
        "add it under `languages:` in {CONFIG_FILE}; docs/languages.md has examples"
    )))
}

fn user_file() -> Option<PathBuf> {
    let variable =
        |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let folder = variable("XDG_CONFIG_HOME").or_else(|| Some(variable("HOME")?.join(".config")))?;
    [folder.join("tribunal").join(CONFIG_FILE), folder.join(CONFIG_FILE)]
        .into_iter()
        .find(|file| file.exists())
}
