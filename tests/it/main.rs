//! Real programs through the real binary.

mod ci;
mod daily;
mod functions;
mod judging;
mod layers;
mod packages;
mod running;
mod scene;
mod search;
