//! The regression gate: every problem, case and solution is as its spec says.
