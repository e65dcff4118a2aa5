//! What can still happen, part of the way through an input.

use std::cell::Cell;

use super::interval::Interval;
use super::steering::{Constraint, Role, Steering};
use crate::input::expr::{Expr, Fold, Op, QuantityId, Undefined};
use crate::input::schema::{Atom, BlockId, Column, Definition, Field, Part, SlotId};
use crate::input::walk::Walk;

/// How many ranges one question may look into. Past that, anything is taken to be possible.
const EFFORT: u32 = 300;

/// What is assumed of the values that are still to come.
#[derive(Debug, Clone, Copy, Default)]
pub struct Stance {
    /// No count is above this.
    pub cap: Option<i128>,
    /// The weight of the input is at most this.
    pub budget: Option<i128>,
    /// The repeats to come are like this one.
    pub even: bool,
    /// The counts to come are as large as they may be.
    pub full: bool,
    /// Limits must not be reached.
    pub strict: bool,
}

#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    walk: &'a Walk<'a>,
    steering: &'a Steering,
    stance: Stance,
    /// The items before this one have their values, as do its own lengths before `chosen`.
    horizon: SlotId,
    chosen: QuantityId,
    trial: &'a [(QuantityId, Interval)],
    effort: &'a Cell<u32>,
}

/// Whether every constraint on some quantities of one item might hold if each were in its interval.
pub fn is_possible(
    walk: &Walk,
    steering: &Steering,
    stance: Stance,
    trial: &[(QuantityId, Interval)],
) -> bool {
    let effort = &Cell::new(0);
    trial.iter().all(|&(id, _)| {
        let horizon = walk.schema.quantities[id].slot;
        let outlook = Outlook { walk, steering, stance, horizon, chosen: id, trial, effort };
        steering.watching[id].iter().all(|&constraint| {
            effort.set(EFFORT);
            outlook.allows(&steering.constraints[constraint])
        })
    })
}

/// What an expression may be, given only the items before `horizon` and its lengths before `chosen`.
pub fn foresee(
    walk: &Walk,
    steering: &Steering,
    (horizon, chosen): (SlotId, QuantityId),
    expr: &Expr,
) -> Interval {
    let (stance, effort) = (Stance::default(), &Cell::new(EFFORT));
    Outlook { walk, steering, stance, horizon, chosen, trial: &[], effort }.of(expr)
}

impl Outlook<'_> {
    fn allows(&self, constraint: &Constraint) -> bool {
        let may_not_run = |block: &BlockId| {
            let block = &self.walk.schema.blocks[*block];
            !block.slots.contains(&self.horizon)
                && block.count.is_none_or(|count| self.quantity(count).low <= 0)
        };
        if constraint.is_weight {
            let spare = i128::from(self.stance.strict);
            return self
                .stance
                .budget
                .is_none_or(|most| self.of(&constraint.expr).low <= most - spare);
        }
        constraint.scope.iter().any(may_not_run) || self.of(&constraint.expr).high > 0
    }

    fn of(&self, expr: &Expr) -> Interval {
        match expr {
            Expr::Constant(value) => Interval::point(*value),
            Expr::Quantity(id) => self.quantity(*id),
            Expr::Element(column) => self.element(&self.walk.schema.columns[*column]),
            Expr::Not(inner) => self.of(inner).not(),
            Expr::Binary(op, operands) => {
                let (left, right) = (self.of(&operands[0]), self.of(&operands[1]));
                let is_limit = self.stance.strict && *op == Op::AtMost && left.low > 1;
                let compares = matches!(op, Op::Equal | Op::Unequal | Op::Less | Op::AtMost);
                let result = left.apply(if is_limit { Op::Less } else { *op }, right);
                // A condition on the least or greatest of no values holds.
                let is_vacuous = |side: &Expr, interval: Interval| {
                    compares && interval.is_unbounded() && self.is_extreme(side)
                };
                match is_vacuous(&operands[0], left) || is_vacuous(&operands[1], right) {
                    true => Interval::new(0, 1),
                    false => result,
                }
            }
            Expr::Combine(fold, operands) => operands
                .iter()
                .fold(Interval::neutral(*fold), |total, next| total.combine(*fold, self.of(next))),
        }
    }

    fn is_extreme(&self, expr: &Expr) -> bool {
        let definition = |id: QuantityId| &self.walk.schema.quantities[id].definition;
        expr.quantities().into_iter().any(|id| match definition(id) {
            Definition::Repeats { fold, .. } | Definition::Elements { fold, .. } => {
                *fold != Fold::Sum
            }
            Definition::Chosen(_) => false,
        })
    }

    fn quantity(&self, id: QuantityId) -> Interval {
        if let Some(&(_, trial)) = self.trial.iter().find(|(tried, _)| *tried == id) {
            return trial;
        }
        let quantity = &self.walk.schema.quantities[id];
        let is_past = self.walk.schema.slots[quantity.slot].end <= self.horizon;
        match (&quantity.definition, self.walk.values.quantities[id]) {
            (Definition::Chosen(_), Ok(value))
                if quantity.slot < self.horizon
                    || (quantity.slot == self.horizon && id < self.chosen) =>
            {
                Interval::point(value)
            }
            (Definition::Repeats { fold, .. } | Definition::Elements { fold, .. }, _)
                if is_past =>
            {
                self.so_far(id, *fold)
            }
            _ if self.effort.replace(self.effort.get().saturating_sub(1)) == 0 => Interval::ANY,
            (Definition::Chosen(bounds), _) => {
                let low = self.of(&bounds.low);
                let high = bounds.high.as_ref().map_or(low, |high| self.of(high));
                let range = Interval::new(low.low, high.high);
                if self.steering.roles[id] != Role::Count || bounds.high.is_none() {
                    return range;
                }
                let range = range.at_least(0);
                let high = range.high.min(self.stance.cap.unwrap_or(i128::MAX)).max(range.low);
                Interval::new(
                    if self.stance.full { high } else { range.low },
                    high.max(low.high.min(range.high)),
                )
            }
            (Definition::Repeats { fold, block, term }, _) => {
                self.over_repeats(id, *fold, *block, term)
            }
            (Definition::Elements { fold, columns, term }, _) => {
                self.over_elements(*fold, &self.walk.schema.columns[columns[0]], term)
            }
        }
    }

    fn so_far(&self, id: QuantityId, fold: Fold) -> Interval {
        match self.walk.values.quantities[id] {
            Ok(value) => Interval::point(value),
            Err(Undefined::NoValues) => Interval::neutral(fold),
            Err(_) => Interval::ANY,
        }
    }

    fn over_repeats(&self, id: QuantityId, fold: Fold, index: BlockId, term: &Expr) -> Interval {
        let block = &self.walk.schema.blocks[index];
        let count =
            block.count.map_or(Interval::new(0, 1), |count| self.quantity(count).at_least(0));
        if block.owner >= self.horizon {
            return self.of(term).repeated(fold, count);
        }
        if !block.slots.contains(&self.horizon) {
            return Interval::neutral(fold);
        }
        let current = self.of(term);
        let total = self.so_far(id, fold).combine(fold, current);
        let left = count.high - 1 - self.walk.rows[index] as i128;
        if left <= 0 {
            return total;
        }
        let stance = Stance { full: false, ..self.stance };
        let later = Self { horizon: block.slots.start, chosen: 0, trial: &[], stance, ..*self };
        let each = if self.stance.even { current } else { later.of(term) };
        total.combine(fold, each.repeated(fold, Interval::point(left)))
    }

    fn over_elements(&self, fold: Fold, column: &Column, term: &Expr) -> Interval {
        let count = column.extents.iter().map(|&id| self.quantity(id).at_least(0));
        let count = count.fold(Interval::point(1), Interval::times);
        let total = self.of(term).repeated(fold, count);
        let is_distinct = matches!(column.field, Field::Array { order, .. } if order.distinct);
        if is_distinct
            && fold == Fold::Sum
            && column.part == Part::Value
            && matches!(term, Expr::Element(_))
        {
            let spread = count.low.saturating_mul(count.low - 1) / 2;
            return Interval::new(
                total.low.saturating_add(spread),
                total.high.saturating_sub(spread),
            );
        }
        total
    }

    fn element(&self, column: &Column) -> Interval {
        match (&column.part, column.field.atom()) {
            (Part::Value, Some(Atom::Number { range: id, .. }))
            | (Part::Length, Some(Atom::Text { length: id, .. })) => self.quantity(*id),
            (Part::Occurrences(_), Some(Atom::Text { length, .. })) => {
                Interval::new(0, self.quantity(*length).high)
            }
            _ => Interval::new(0, 1),
        }
    }
}
