//! An online judge that runs on your own machine.

mod compare;
mod diagnostic;
mod input;
mod notation;
mod problem;
mod program;
mod report;
mod results;
mod text;
mod units;
mod verdict;
mod yaml;
