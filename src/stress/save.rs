//! Keeps a counterexample as a case.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::file;

/// The path of the input. Its name comes from its content, so one found again is saved once.
pub fn save(folder: &Path, input: &[u8], answer: Option<&[u8]>) -> Result<PathBuf> {
    let digest = blake3::hash(input).to_hex();
    for length in [6, 12, digest.len()] {
        let path = folder.join(&digest[..length]).with_extension("in");
        if file::create(&path, input)? || std::fs::read(&path).is_ok_and(|there| there == input) {
            if let Some(answer) = answer.filter(|_| !path.with_extension("ans").exists()) {
                file::create(&path.with_extension("out"), answer)?;
            }
            return Ok(path);
        }
    }
    Err(Diagnostic::usage(format!(
        "other files in {} have this input's name",
        crate::text::show_path(folder)
    )))
}
