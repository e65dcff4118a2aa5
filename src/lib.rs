//! An online judge that runs on your own machine.

mod cache;
mod cli;
mod compare;
mod diagnostic;
mod file;
mod input;
mod judge;
mod notation;
mod problem;
mod process;
mod profile;
mod program;
mod report;
mod results;
mod stress;
mod suite;
mod text;
mod units;
mod verdict;
mod verify;
mod workers;
mod yaml;

pub use cli::run_command_line;
