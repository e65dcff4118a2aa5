//! Writing new workspaces and problems. Nothing that a person has written is ever replaced.

mod companion;
mod scaffold;

pub use companion::Task;
pub use scaffold::{init, new_problem};
