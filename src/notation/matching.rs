//! Giving each item of an answer a partner in a result, where an item may fit several.

use std::collections::{BTreeSet, HashMap, VecDeque};

/// Items on both sides go by their positions.
pub struct Matching {
    /// For each item of the result, its partner in the answer.
    partners: Vec<Option<usize>>,
    free: BTreeSet<usize>,
}

impl Matching {
    pub fn new(results: usize) -> Self {
        Self { partners: vec![None; results], free: (0..results).collect() }
    }

    pub fn pair(&mut self, expected: usize, got: usize) {
        self.partners[got] = Some(expected);
        self.free.remove(&got);
    }

    pub fn last_free(&self) -> Option<usize> {
        self.free.last().copied()
    }

    /// Finds `lone` a partner, moving others along where it must. False if no pairing has room.
    pub fn place(&mut self, lone: usize, fits: impl Fn(usize, usize) -> bool) -> bool {
        // For each item of the result that was reached: who wants it, and what that one holds now.
        let mut wanted = HashMap::new();
        let mut unreached: Option<Vec<usize>> = None;
        let mut queue = VecDeque::from([(lone, None)]);
        while let Some((seeker, held)) = queue.pop_front() {
            if let Some(&end) = self.free.iter().rev().find(|&&got| fits(seeker, got)) {
                let (mut got, mut step) = (end, (seeker, held));
                loop {
                    self.pair(step.0, got);
                    let Some(released) = step.1 else { return true };
                    (got, step) = (released, wanted[&released]);
                }
            }
            unreached.get_or_insert_with(|| (0..self.partners.len()).collect()).retain(|&got| {
                let holder = self.partners[got].filter(|_| fits(seeker, got));
                if let Some(holder) = holder {
                    wanted.insert(got, (seeker, held));
                    queue.push_back((holder, Some(got)));
                }
                holder.is_none()
            });
        }
        false
    }
}
