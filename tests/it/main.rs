//! Real programs through the real binary.

mod ci;
mod daily;
mod functions;
mod judging;
mod layers;
mod manual;
mod packages;
mod running;
mod scene;
mod search;
