//! Writing new workspaces and problems. Nothing that a person has written is ever replaced.

mod companion;
mod scaffold;

pub use companion::{Arrival, Task};
pub use scaffold::{Written, init, new_problem};
