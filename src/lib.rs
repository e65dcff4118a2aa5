//! An online judge that runs on your own machine.

mod cache;
mod compare;
mod diagnostic;
mod file;
mod input;
mod notation;
mod problem;
mod process;
mod program;
mod report;
mod results;
mod text;
mod units;
mod verdict;
mod yaml;
