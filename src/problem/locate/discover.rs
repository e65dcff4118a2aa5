//! Which problems are below a folder.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::{Kind, Location, absolute, named};
use crate::diagnostic::Result;
use crate::problem::native::{self, layout};
use crate::problem::package;
use crate::text;

/// Every problem and package in or below `folder`, in natural order of their paths.
pub fn discover(folder: &Path) -> Result<Vec<Location>> {
    let top = absolute(folder)?;
    if top.is_file() {
        return named(&top).map(|location| vec![location]);
    }
    let found = without_holders(candidates(&top)?);
    let shown = |it: &Location| text::name(it.path.strip_prefix(&top).unwrap_or(&it.path));
    let mut found: Vec<_> = found.into_iter().map(|it| (shown(&it), it)).collect();
    found.sort_by(|a, b| text::natural_order(&a.0, &b.0));
    Ok(with_distinct_ids(found))
}

fn candidates(top: &Path) -> Result<Vec<Location>> {
    let mut found = Vec::new();
    let mut walk = walkdir::WalkDir::new(top).follow_links(true).into_iter();
    let mut links = HashSet::new();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            // A link that leads nowhere, or in a circle, holds no further problem.
            Err(error) if error.depth() > 0 && error.path().is_none_or(Path::is_symlink) => {
                continue;
            }
            Err(error) => return Err(layout::walk_error(error, top)),
        };
        let path = entry.path();
        if !entry.file_type().is_dir() {
            // An archive beside its unpacked folder is the same problem.
            if !layout::is_clutter(entry.file_name())
                && package::may_be_packed_in(path)
                && !package::detect(&path.with_extension(""))
            {
                found.push(Location::new(path.to_owned(), Kind::Package(path.to_owned())));
            }
            continue;
        }
        let seen = entry.path_is_symlink() && !links.insert(fs::canonicalize(path).ok());
        if seen || entry.depth() > 0 && layout::holds_no_problems(path) {
            walk.skip_current_dir();
        } else if let Some(location) = Location::described(path) {
            found.push(location);
            walk.skip_current_dir();
        } else {
            found.extend(without_spec(path));
        }
    }
    Ok(found)
}

/// A folder that holds problems, such as a contest's, seems to have their cases, but is no problem.
/// With solutions of its own it is one, unless a spec or a package is below it.
fn without_holders(mut found: Vec<Location>) -> Vec<Location> {
    let mut holders: HashMap<PathBuf, bool> = HashMap::new();
    for location in found.iter().filter(|it| it.path.is_dir()) {
        for above in location.path.ancestors().skip(1) {
            *holders.entry(above.to_owned()).or_default() |= location.kind != Kind::Plain;
        }
    }
    found.retain(|it| {
        let has_solutions = || it.path.join(layout::SOLUTIONS).is_dir();
        holders.get(&it.path).is_none_or(|holds_described| !holds_described && has_solutions())
    });
    found
}

/// A folder with no spec is a problem where its place or its solutions say that it is meant as one.
fn without_spec(folder: &Path) -> Option<Location> {
    let listed = folder.parent().is_some_and(|parent| parent.ends_with(layout::PROBLEMS));
    let meant = listed || folder.join(layout::SOLUTIONS).is_dir();
    (meant && native::has_cases(folder)).then(|| Location::new(folder.to_owned(), Kind::Plain))
}

/// Problems whose folders have the same name go by their paths.
fn with_distinct_ids(found: Vec<(String, Location)>) -> Vec<Location> {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for (_, location) in &found {
        *uses.entry(location.id.clone()).or_default() += 1;
    }
    let rename = |(path, location): (String, Location)| match uses[&location.id] {
        1 => location,
        _ => {
            Location { id: path.strip_prefix("problems/").unwrap_or(&path).to_owned(), ..location }
        }
    };
    found.into_iter().map(rename).collect()
}
