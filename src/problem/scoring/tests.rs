//! Scoring, checked on small made-up results.
