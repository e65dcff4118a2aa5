//! Files become a [`Problem`]. Nothing above this layer knows which format it came from.

mod case;
mod expect;
mod limits;
mod model;
pub mod package;
mod role;
pub mod scoring;

pub use case::*;
pub use expect::*;
pub use limits::*;
pub use model::*;
pub use role::*;
