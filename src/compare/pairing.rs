//! Pairs lines, or tokens, in any order under a tolerance.
//!
//! Being close is not transitive, so neither hashing nor sorting decides this alone. Each item
//! gets a key such that partners have near keys. Both sides are read in key order, in batches of
//! bounded size, and paired off. Only where that fails among items whose keys are too near to
//! tell apart is a full bipartite matching made, of just those items.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::ops::Range;

use super::multiset::Hasher;
use super::rules::Number;
use super::{Mode, Rules, ordered, scan};

/// The items of one side that are in memory at once: 10 MiB.
const BATCH: usize = if cfg!(test) { 8 } else { 640 << 10 };

/// What is paired.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Line,
    Token,
}

/// For each text, the offset of an item that has no partner. Both are none if all have one.
pub fn unpaired(rules: &Rules, unit: Unit, texts: [&[u8]; 2]) -> [Option<usize>; 2] {
    let tolerance = rules.tolerance.unwrap_or(0.0);
    let reach = if tolerance < 1.0 { tolerance / (1.0 - tolerance) + 1e-11 } else { f64::INFINITY };
    let pairing = Pairing { rules, hasher: Hasher::new(rules), unit, texts, reach };
    let outcome = pairing.in_key_order().and_then(|doubtful| pairing.by_matching(&doubtful));
    outcome.err().unwrap_or_default()
}

type Leftover = [Option<usize>; 2];

#[derive(Clone, Copy)]
struct Item {
    key: f64,
    at: usize,
}

impl Item {
    fn order(&self, other: &Self) -> Ordering {
        self.key.total_cmp(&other.key).then(self.at.cmp(&other.at))
    }
}

struct Pairing<'a> {
    rules: &'a Rules,
    hasher: Hasher,
    unit: Unit,
    texts: [&'a [u8]; 2],
    /// The keys of partners are at most this far apart.
    reach: f64,
}

impl<'a> Pairing<'a> {
    fn text_at(&self, side: usize, at: usize) -> &'a [u8] {
        let rest = &self.texts[side][at..];
        match self.unit {
            Unit::Line => scan::lines(rest).next().unwrap_or_default(),
            Unit::Token => &rest[..scan::token_end(rest, 0)],
        }
    }

    fn same(&self, expected: Item, output: Item) -> bool {
        let texts = [self.text_at(0, expected.at), self.text_at(1, output.at)];
        ordered::first_difference(self.rules, texts[0], texts[1]).is_none()
            || self.unit == Unit::Line
                && self.rules.mode == Mode::UnorderedDeep
                && unpaired(self.rules, Unit::Token, texts) == [None, None]
    }

    /// A weighted mean of the numbers, on a scale that turns relative error into absolute
    /// error, moved aside by a hash of the other tokens.
    fn key(&self, text: &[u8]) -> f64 {
        let (mut shape, mut sum, mut weights, mut weight) = (0, 0.0, 0.0, 1.0f64);
        for token in scan::tokens(text) {
            let Some(Number { value, .. }) = Number::read(token) else {
                shape = self.hasher.extend(shape, self.hasher.token(token));
                continue;
            };
            let size = value.abs();
            let scaled = if size <= 1.0 { value } else { (1.0 + size.ln()).copysign(value) };
            weights += weight;
            if self.rules.mode == Mode::UnorderedDeep {
                // No weight can follow a number's place, so a bend that stretches no distance
                // keeps apart the lines that have one sum or one product.
                sum += scaled.midpoint((scaled + 1.0).sin());
            } else {
                sum += weight * scaled;
                weight = 1.0 + (weight + std::f64::consts::FRAC_1_PI).fract();
            }
        }
        let aside = f64::from(shape as u32) / f64::from(1 << 22);
        aside + if weights > 0.0 { sum / weights } else { 0.0 }
    }

    /// The smallest items that come after `last`, in order, and whether there are more.
    fn batch(&self, side: usize, last: Option<Item>) -> (Vec<Item>, bool) {
        let text = self.texts[side];
        let (mut batch, mut bound): (Vec<Item>, Option<Item>) = (Vec::new(), None);
        let mut at = scan::gap_end(text, 0);
        while at < text.len() {
            let piece = self.text_at(side, at);
            let item = Item { key: self.key(piece), at };
            at = scan::gap_end(text, at + piece.len());
            if last.is_some_and(|last| item.order(&last).is_le())
                || bound.is_some_and(|bound| item.order(&bound).is_ge())
            {
                continue;
            }
            if batch.len() == BATCH / 8 {
                batch.reserve_exact(BATCH - batch.len());
            }
            batch.push(item);
            if batch.len() == BATCH {
                bound = Some(*batch.select_nth_unstable_by(BATCH / 4 * 3, Item::order).1);
                batch.truncate(BATCH / 4 * 3);
            }
        }
        batch.sort_unstable_by(Item::order);
        (batch, bound.is_some())
    }

    fn sorted(&self, side: usize) -> impl Iterator<Item = Item> {
        let (mut items, mut last, mut more) = (Vec::new().into_iter(), None, true);
        std::iter::from_fn(move || {
            if items.len() == 0 && more {
                // Frees the spent batch before the next is filled.
                items = Vec::new().into_iter();
                let batch;
                (batch, more) = self.batch(side, last);
                items = batch.into_iter();
            }
            last = items.next();
            last
        })
    }

    /// Pairs items of equal rank. Gives the runs of near keys in which that did not work.
    fn in_key_order(&self) -> Result<Vec<Range<usize>>, Leftover> {
        let (mut expected, mut output) = (self.sorted(0), self.sorted(1));
        let mut doubtful: Vec<Range<usize>> = Vec::new();
        let (mut run_start, mut highest, mut rank) = (0, f64::NEG_INFINITY, 0);
        loop {
            let (want, got) = match (expected.next(), output.next()) {
                (None, None) => return Ok(doubtful),
                (Some(want), Some(got)) if (want.key - got.key).abs() <= self.reach => (want, got),
                // No pairing keeps keys nearer than this one does, so the lower has no partner.
                (Some(want), Some(got)) if want.key < got.key => return Err([Some(want.at), None]),
                (_, Some(got)) => return Err([None, Some(got.at)]),
                (Some(want), None) => return Err([Some(want.at), None]),
            };
            if want.key.min(got.key) - highest > self.reach {
                run_start = rank;
            }
            highest = want.key.max(got.key);
            rank += 1;
            match doubtful.last_mut() {
                Some(run) if run.end > run_start => run.end = rank,
                _ if self.same(want, got) => {}
                _ => doubtful.push(run_start..rank),
            }
        }
    }

    fn by_matching(&self, runs: &[Range<usize>]) -> Result<(), Leftover> {
        let mut pairs = self.sorted(0).zip(self.sorted(1));
        let mut done = 0;
        for run in runs {
            let (expected, output): (Vec<_>, Vec<_>) =
                pairs.by_ref().skip(run.start - done).take(run.len()).unzip();
            self.match_run(&expected, &output)?;
            done = run.end;
        }
        Ok(())
    }

    fn match_run(&self, expected: &[Item], output: &[Item]) -> Result<(), Leftover> {
        // For each item of the output, its partner in the answer.
        let mut partners: Vec<_> = (0..expected.len())
            .map(|rank| self.same(expected[rank], output[rank]).then_some(rank))
            .collect();
        let mut free: BTreeSet<_> =
            (0..output.len()).filter(|&it| partners[it].is_none()).collect();
        for lone in free.clone() {
            match self.augment(lone, expected, output, &free, &mut partners) {
                Some(taken) => free.remove(&taken),
                None => return Err([Some(expected[lone].at), None]),
            };
        }
        Ok(())
    }

    /// Finds `lone` a partner, moving others along where it must. Gives the free item it used.
    fn augment(
        &self,
        lone: usize,
        expected: &[Item],
        output: &[Item],
        free: &BTreeSet<usize>,
        partners: &mut [Option<usize>],
    ) -> Option<usize> {
        // For each output item reached: who wants it, and which item that one holds now.
        let mut wanted: HashMap<usize, (usize, Option<usize>)> = HashMap::new();
        // From an output item that was reached, a later one that may not have been.
        let mut skips: HashMap<usize, usize> = HashMap::new();
        let mut queue = VecDeque::from([(lone, None)]);
        while let Some((seeker, held)) = queue.pop_front() {
            let want = expected[seeker];
            let near = output.partition_point(|got| want.key - got.key > self.reach)
                ..output.partition_point(|got| got.key - want.key <= self.reach);
            if let Some(&end) = free.range(near.clone()).find(|&&it| self.same(want, output[it])) {
                let (mut item, mut step) = (end, (seeker, held));
                loop {
                    partners[item] = Some(step.0);
                    let Some(released) = step.1 else { return Some(end) };
                    (item, step) = (released, wanted[&released]);
                }
            }
            let mut item = first_unreached(&mut skips, near.start);
            while item < near.end {
                if let Some(holder) = partners[item].filter(|_| self.same(want, output[item])) {
                    wanted.insert(item, (seeker, held));
                    skips.insert(item, item + 1);
                    queue.push_back((holder, Some(item)));
                }
                item = first_unreached(&mut skips, item + 1);
            }
        }
        None
    }
}

/// Follows the skips from `start`, and shortens them, so that equal lines take linear time.
fn first_unreached(skips: &mut HashMap<usize, usize>, mut start: usize) -> usize {
    let mut end = start;
    while let Some(&next) = skips.get(&end) {
        end = next;
    }
    while start != end {
        start = skips.insert(start, end).unwrap_or(end);
    }
    end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_with_one_sum_or_one_product_have_keys_apart() {
        let rules = &Rules { mode: Mode::UnorderedDeep, ..Rules::default() };
        let (hasher, texts) = (Hasher::new(rules), [&b""[..]; 2]);
        let pairing = Pairing { rules, hasher, unit: Unit::Line, texts, reach: 0.0 };
        for (a, b) in [("0.1 0.9", "0.3 0.7"), ("2.5 -2.5", "-7.0 7.0"), ("2.0 6.0", "3.0 4.0")] {
            assert!((pairing.key(a.as_bytes()) - pairing.key(b.as_bytes())).abs() > 1e-3, "{a}");
        }
    }
}
