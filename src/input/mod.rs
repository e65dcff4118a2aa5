//! The description of an input.
