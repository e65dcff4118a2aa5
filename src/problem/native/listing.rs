//! The cases in a folder. Pairs of files are only listed here, not read.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::case_file::{self, Quoting};
use super::layout;
use crate::diagnostic::{Diagnostic, Result};
use crate::problem::{Case, Data};
use crate::text::{self, show_path};

/// The extensions, as they are spelled, of the files that share a name.
#[derive(Default)]
struct Pair {
    /// Their path without an extension.
    stem: PathBuf,
    /// For `.in`, `.ans` and `.out`.
    extensions: [Option<Box<str>>; 3],
}

impl Pair {
    fn path(&self, slot: usize) -> Option<PathBuf> {
        let extension = self.extensions[slot].as_deref()?;
        let mut path = std::ffi::OsString::with_capacity(self.stem.as_os_str().len() + 4);
        path.extend([self.stem.as_os_str(), ".".as_ref(), extension.as_ref()]);
        Some(path.into())
    }
}

/// The case files in a folder, by name.
#[derive(Default)]
pub struct Listing {
    pub folder: PathBuf,
    pairs: HashMap<String, Pair>,
    lists: Vec<(String, PathBuf)>,
    /// Files such as `1.in.txt`.
    misnamed: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

impl Listing {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..Self::default() }
    }

    /// In a `mixed` folder, which is not for cases alone, YAML of other kinds is passed over.
    pub fn of(folder: &Path, depth: usize, mixed: bool) -> Result<Self> {
        let mut listing = Self::new(folder);
        listing.add_all(folder, depth, mixed)?;
        Ok(listing)
    }

    /// Adds the pairs in `part` of another folder, where their names are free.
    pub fn adopt(&mut self, folder: &Path, part: &Path) -> Result<()> {
        let mut other = Self::new(folder);
        other.add_all(part, usize::MAX, true)?;
        for (name, pair) in other.pairs {
            self.pairs.entry(name).or_insert(pair);
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.lists.is_empty() && self.pairs.values().all(|pair| pair.extensions[0].is_none())
    }

    pub fn add_all(&mut self, top: &Path, depth: usize, mixed: bool) -> Result<()> {
        let mut warnings = Vec::new();
        layout::walk(top, depth, &mut warnings, |path, kind| {
            if let Some(slot) = slot_of(&path) {
                layout::require_file(&path, kind)?;
                return self.add_to_pair(&path, slot);
            }
            if case_file::is_one(&path, mixed) {
                layout::require_file(&path, kind)?;
                self.lists.push((self.name_of(&path.with_extension("")), path));
            } else if path.extension().is_some_and(|it| it == "txt")
                && slot_of(&path.with_extension("")).is_some()
            {
                self.misnamed.push(path);
            }
            Ok(())
        })?;
        self.warnings.append(&mut warnings);
        Ok(())
    }

    fn name_of(&self, stem: &Path) -> String {
        // Every path that is walked starts with the folder's, so bytes can stand in for parts.
        let inside = &stem.as_os_str().as_bytes()[self.folder.as_os_str().len()..];
        text::name(OsStr::from_bytes(inside.strip_prefix(b"/").unwrap_or(inside)).as_ref())
    }

    fn add_to_pair(&mut self, path: &Path, slot: usize) -> Result<()> {
        let stem = path.with_extension("");
        let pair = match self.pairs.entry(self.name_of(&stem)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Pair { stem, ..Pair::default() }),
        };
        if let Some(other) = pair.path(slot) {
            let (first, second) = (show_path(&other), show_path(path));
            let message = format!("{first} and {second} are the same file of one case");
            return Err(Diagnostic::usage(message).with_help("rename or remove one of them"));
        }
        pair.extensions[slot] = path.extension().and_then(|it| it.to_str()).map(Box::from);
        Ok(())
    }

    /// Samples first, then natural order. The cases of a YAML file keep their order.
    pub fn into_cases(
        mut self,
        quoting: Quoting,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<Case>> {
        self.lists.sort_by(|a, b| run_order(&a.0, &b.0).then(a.1.cmp(&b.1)));
        let mut taken = HashMap::new();
        let mut lists = Vec::new();
        for (stem, path) in &self.lists {
            let owner = |name: &str| {
                let pair = self.pairs.get(name).and_then(|pair| pair.path(0));
                pair.or_else(|| taken.get(name).map(|path: &&PathBuf| path.to_path_buf()))
            };
            let beside_pair = self.pairs.contains_key(stem);
            let cases = case_file::read(path, stem, beside_pair, quoting, owner)?;
            taken.extend(cases.iter().map(|case| (case.name.clone(), path)));
            lists.push((stem, cases));
        }
        let mut pairs = pairs_to_cases(self.pairs, warnings);
        pairs.sort_unstable_by(|a, b| text::natural_order(&a.name, &b.name));
        pairs.sort_by_key(|case| !is_sample(&case.name));
        for (stem, cases) in lists.into_iter().rev() {
            let at = pairs.partition_point(|case| run_order(&case.name, stem).is_lt());
            pairs.splice(at..at, cases);
        }
        let help = "remove the `.txt`: a case is NAME.in with NAME.out or NAME.ans";
        warnings.extend(notice(&self.misnamed, "is not read as a case", help));
        warnings.append(&mut self.warnings);
        Ok(pairs)
    }
}

/// 0 for `.in`, 1 for `.ans` and 2 for `.out`.
pub fn slot_of(path: &Path) -> Option<usize> {
    let extension = path.extension()?;
    ["in", "ans", "out"].iter().position(|known| extension.eq_ignore_ascii_case(known))
}

/// Whether a file is an answer with its input beside it.
pub fn is_answer(path: &Path) -> bool {
    let has_input = || ["in", "IN"].iter().any(|it| path.with_extension(it).exists());
    slot_of(path) > Some(0) && has_input() && !is_compiled(path)
}

fn is_sample(name: &str) -> bool {
    let starts = |part: &[u8]| part.get(..6).is_some_and(|it| it.eq_ignore_ascii_case(b"sample"));
    name.as_bytes().split(|&byte| byte == b'/').any(starts)
}

fn run_order(a: &str, b: &str) -> std::cmp::Ordering {
    is_sample(b).cmp(&is_sample(a)).then_with(|| text::natural_order(a, b))
}

fn pairs_to_cases(pairs: HashMap<String, Pair>, warnings: &mut Vec<Diagnostic>) -> Vec<Case> {
    let mut cases = Vec::with_capacity(pairs.len());
    let (mut orphans, mut rivals) = (Vec::new(), Vec::new());
    for (name, pair) in pairs {
        let [input, ans, out] = [0, 1, 2].map(|slot| pair.path(slot));
        let out = out.filter(|out| !is_compiled(out));
        let Some(input) = input else {
            orphans.extend(ans.or(out));
            continue;
        };
        if let (Some(ans), Some(out)) = (&ans, &out)
            && !same_contents(ans, out)
        {
            rivals.push(out.clone());
        }
        cases.push(Case::new(name, Data::File(input), ans.or(out).map(Data::File)));
    }
    let help = "add its .in file, or remove it; until then it is not judged";
    warnings.extend(notice(&orphans, "has no input beside it", help));
    let help = "the .ans file is taken as the answer; remove the one that is wrong";
    warnings.extend(notice(&rivals, "differs from the .ans file beside it", help));
    cases
}

/// A compiler's `a.out` is no answer, even beside an `a.in`.
fn is_compiled(path: &Path) -> bool {
    let mut magic = [0; 4];
    path.ends_with("a.out")
        && path.is_file()
        && fs::File::open(path)
            .and_then(|mut file| std::io::Read::read_exact(&mut file, &mut magic))
            .is_ok()
        && matches!(&magic, b"\x7fELF" | b"\xCF\xFA\xED\xFE" | b"\xCA\xFE\xBA\xBE")
}

/// Large files of one size are taken to be copies: reading them would cost more than the warning.
fn same_contents(a: &Path, b: &Path) -> bool {
    let size = |path: &Path| fs::metadata(path).map(|it| it.len()).ok();
    size(a) == size(b) && (size(a) > Some(1 << 20) || fs::read(a).ok() == fs::read(b).ok())
}

/// One warning for any number of files with the same fault.
fn notice(files: &[PathBuf], fault: &str, help: &str) -> Option<Diagnostic> {
    let first = files.iter().min()?;
    let more = match files.len() - 1 {
        0 => String::new(),
        count => format!(" (and {})", text::count(count as u64, "more such file")),
    };
    Some(Diagnostic::usage(format!("{} {fault}{more}", show_path(first))).with_help(help))
}
