//! The programs that a problem brings to judge with: checkers, interactors and validators.

use crate::program::Source;

/// Such a program, and how to talk to it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Role {
    pub source: Source,
    pub protocol: Protocol,
}

impl Role {
    pub fn new(source: Source, protocol: Protocol) -> Self {
        Self { source, protocol }
    }
}

/// The arguments that a program takes and the meaning of its exit codes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}
