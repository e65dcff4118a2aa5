//! Files become a [`Problem`]. Nothing above this layer knows which format it came from.

mod case;
mod expect;
mod limits;
mod model;
mod package;
mod role;

pub use case::{Case, Data};
pub use expect::Expectation;
pub use limits::Limits;
pub use model::{Problem, Solution};
pub use role::{Protocol, Role};
