//! `tribunal judge --watch`.

use super::{Terminal, judge};
use crate::diagnostic::{Diagnostic, Result};

pub fn run(_args: &judge::Args, _terminal: &Terminal) -> Result<u8> {
    Err(Diagnostic::usage("this command is not built yet"))
}
