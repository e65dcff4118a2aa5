//! When no move helps, a simpler failing input may still lie elsewhere. This looks for one among
//! the very simplest inputs, and among random ones with fewer values.

use super::mend::Change;
use super::state::Key;
use super::{Purpose, Shrinker};
use crate::input::{Input, Plan, Rng};

/// The tries that each of the two searches may take, over a whole shrink.
pub const ALLOWANCE: [usize; 2] = [140, 80];
/// How many inputs are looked at: alone, and where a `tests` block lets one try hold many.
const CANDIDATES: [usize; 2] = [3_000, 12_000];

impl Shrinker<'_> {
    pub(super) fn explore(&mut self) {
        let (description, best) = (self.description, self.best.clone());
        if self.is_large() {
            return;
        }
        let count = CANDIDATES[usize::from(description.has_tests())];
        let key = |input: &Input| Key::of(&description.schema().root, &input.0);
        let simplest = description.enumerate(usize::MAX).take(count).flatten();
        let simplest = simplest.take_while(|input| key(input).values <= 64 * best.key.values + 64);
        if self.search(0, simplest.filter(|input| key(input) < best.key)) {
            return;
        }
        let extent =
            best.survey.dimensions.iter().map(|dimension| dimension.extent).max().unwrap_or(0);
        let mut rng = Rng::new(self.tries as u64, 0);
        let draw = |index: usize| {
            let size = extent.saturating_sub(index % 3).clamp(1, 100);
            let plan = Plan {
                tests: Some(1),
                values: 4 * best.key.values,
                ..Plan::up_to(size, index as u64)
            };
            description.draw_once(plan, &mut rng)
        };
        self.search(
            1,
            (0..count / 3).filter_map(draw).filter(|input| key(input).values < best.key.values),
        );
    }

    fn search(&mut self, which: usize, mut candidates: impl Iterator<Item = Input>) -> bool {
        let batch = if self.description.has_tests() { 1_000 } else { 1 };
        let (mut waiting, mut found) = (Vec::new(), false);
        while !found && self.allowance[which] > 0 && !self.is_stopped {
            waiting.extend(candidates.by_ref().take(batch - waiting.len()));
            let Some((_, count)) = self.description.pack(&waiting) else { break };
            let before = self.tries;
            found = self.first_failing(&waiting[..count]);
            self.allowance[which] = self.allowance[which].saturating_sub(self.tries - before);
            waiting.drain(..count);
        }
        found
    }

    /// Bisects inputs that fit into one, and takes the first that fails alone.
    fn first_failing(&mut self, inputs: &[Input]) -> bool {
        if let [only] = inputs {
            return self.consider(only.0.clone(), &Change::default());
        }
        if !self
            .description
            .pack(inputs)
            .is_some_and(|(packed, _)| self.ask(&packed, Purpose::Probe))
        {
            return false;
        }
        let (first, second) = inputs.split_at(inputs.len() / 2);
        let limit = self.tries + 40;
        self.first_failing(first) || (self.tries < limit && self.first_failing(second))
    }
}
