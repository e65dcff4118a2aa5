//! Languages, toolchains and builds: a source becomes something that can run.

pub mod driver;
mod source;

pub use source::{Code, Setting, Source};
