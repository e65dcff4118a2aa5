//! Contest packages, unconverted: ICPC/Kattis and Polygon, as a folder or a zip.

use std::path::Path;

use super::Problem;
use crate::diagnostic::{Diagnostic, Result};

/// Whether `path` is a package: its folder, its `problem.yaml` or `problem.xml`, or an archive.
pub fn detect(path: &Path) -> bool {
    path.join("problem.yaml").is_file() || path.join("problem.xml").is_file()
}

/// Loads the package at `path`. An archive is unpacked below `unpack_dir`.
pub fn load(path: &Path, _unpack_dir: &Path) -> Result<Problem> {
    Err(Diagnostic::usage(format!("{}: packages cannot be read yet", path.display())))
}
