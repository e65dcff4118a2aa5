//! An input as a function's arguments, and so in LeetCode's notation.

mod binding;
mod decode;
mod encode;
mod sink;

pub use binding::Binding;
pub use decode::read;
pub use encode::{arguments, write};
