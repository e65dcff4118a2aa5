//! `tribunal init`.

use super::Terminal;
use crate::diagnostic::{Diagnostic, Result};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: &Args, _terminal: &Terminal) -> Result<u8> {
    Err(Diagnostic::usage("this command is not built yet"))
}
