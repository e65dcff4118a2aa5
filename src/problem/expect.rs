//! What a solution is expected to get.

use crate::verdict::Verdict;

/// The results that count as right for a solution.
#[derive(Debug, Clone, PartialEq)]
pub struct Expectation {
    /// The final verdict must be one of these.
    pub verdicts: Vec<Verdict>,
    /// No case may have a verdict outside these.
    pub permitted: Option<Vec<Verdict>>,
}

impl Expectation {
    pub fn one_of(verdicts: Vec<Verdict>) -> Self {
        Self { verdicts, permitted: None }
    }

    pub fn accepted() -> Self {
        Self::one_of(vec![Verdict::Accepted])
    }

    /// A brute force may run out of time or memory, but is never wrong.
    pub fn brute() -> Self {
        let verdicts = vec![Verdict::Accepted, Verdict::TimeLimit, Verdict::MemoryLimit];
        Self { permitted: Some(verdicts.clone()), ..Self::one_of(verdicts) }
    }
}
