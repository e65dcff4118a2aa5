//! Between a case and a pasted function: calls in, values out.

use super::{Judge, Ruling, Trial};
use crate::diagnostic::Result;
use crate::process::Blob;
use crate::program::Program;

/// What `program` gets on its standard input.
pub fn feed(_judge: &Judge<'_>, _program: &Program, trial: &Trial<'_>) -> Result<Blob> {
    Ok(trial.input.clone())
}

/// What `program` answered, in the problem's notation; or the ruling on a reply that is none.
pub fn read(
    _judge: &Judge<'_>,
    _program: &Program,
    _trial: &Trial<'_>,
    stdout: &Blob,
) -> Result<Result<Blob, Ruling>> {
    Ok(Ok(stdout.clone()))
}

/// The ruling where outputs are compared as values.
pub fn compare(
    _judge: &Judge<'_>,
    _trial: &Trial<'_>,
    _answer: &[u8],
    _output: &[u8],
) -> Result<Option<Ruling>> {
    Ok(None)
}
