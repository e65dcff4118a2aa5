//! Comparing an output with the answer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A few lines around the first difference, escaped and bounded.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Diff {
    pub lines: Vec<DiffLine>,
}

/// One line of a [`Diff`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DiffLine {
    pub side: Side,
    /// The line's number in the output, or in the answer for `expected`; counted from 1.
    pub number: usize,
    pub spans: Vec<Span>,
}

/// Which text a line is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Both,
    Expected,
    Output,
}

/// A piece of a line, marked where it differs.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Span {
    pub text: String,
    pub marked: bool,
}
