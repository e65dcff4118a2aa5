//! One test case.

use std::path::PathBuf;
use std::sync::Arc;

/// An input, and its answer where one is stored.
#[derive(Debug, Clone)]
pub struct Case {
    pub name: String,
    pub input: Data,
    pub answer: Option<Data>,
}

impl Case {
    pub fn new(name: String, input: Data, answer: Option<Data>) -> Self {
        Self { name, input, answer }
    }
}

/// Where an input or an answer is.
#[derive(Debug, Clone)]
pub enum Data {
    /// A file as it was saved; it is normalized when it is read.
    File(PathBuf),
    Inline(Arc<[u8]>),
}
