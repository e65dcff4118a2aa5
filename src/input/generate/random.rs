//! The source that draws its values at random.

use super::choose::{Guesses, enclosing, not_empty};
use super::rng::Rng;
use super::steering::{NUMBER_WEIGHT, Role, Steering};
use super::style::Style;
use super::{HEAVIEST, Plan, graphs};
use crate::input::domain::Domain;
use crate::input::node::Node;
use crate::input::schema::{Atom, Body, Field, Item, Kind, Order, Repeat, Schema, SlotId};
use crate::input::shape::{Cell, Shape};
use crate::input::violation::{Spot, Step, Violation};
use crate::input::walk::{Source, Walk};

/// How many earlier numbers a new one may be related to.
const REMEMBERED: usize = 16;

pub struct Random<'s> {
    pub steering: &'s Steering,
    pub rng: &'s mut Rng,
    pub plan: Plan,
    pub size: i128,
    pub budget: i128,
    /// Whether repeats share a limit on their sum evenly.
    pub even: bool,
    /// The weight drawn so far, with repeats that were made again.
    pub spent: i128,
    /// How often the repeat under way has failed.
    pub strain: usize,
    pub guesses: Vec<Guesses>,
    pub earlier: Vec<i128>,
    /// The styles of numbers and of symbols that this test's fields tend to share.
    moods: [Option<Style>; 2],
    slots: Vec<SlotState>,
    depth: usize,
    /// The depth of the repeat that is being made again, and whether it is about to begin.
    strained: (usize, bool),
    /// The weight that repeats made again may still cost.
    patience: i128,
}

#[derive(Default, Clone)]
struct SlotState {
    style: Option<Style>,
    /// The values for all repeats, of a field that is distinct or sorted across them.
    planned: Option<Node>,
    /// For an `either`: fixes how likely each branch is.
    odds: Option<u64>,
}

impl<'s> Random<'s> {
    pub fn new(schema: &Schema, steering: &'s Steering, rng: &'s mut Rng, plan: Plan) -> Self {
        Self {
            steering,
            even: plan.tests.is_some() || plan.lean < 4 || !rng.one_in(4),
            rng,
            plan,
            size: plan.size as i128,
            budget: (plan.values as i128 * NUMBER_WEIGHT).min(HEAVIEST / 2),
            spent: 0,
            strain: 0,
            guesses: vec![[i128::MAX; 3]; schema.quantities.len()],
            earlier: Vec::new(),
            moods: [None; 2],
            slots: vec![SlotState::default(); schema.slots.len()],
            depth: 0,
            strained: (0, false),
            patience: 20_000,
        }
    }

    pub(super) fn spend(&mut self, weight: i128) -> Step<()> {
        if self.spent.saturating_add(weight) > HEAVIEST {
            return Err(Violation::whole("it would have tens of millions of values"));
        }
        self.spent += weight;
        Ok(())
    }

    pub(super) fn style(&mut self, walk: &Walk, slot: SlotId, is_number: bool) -> Style {
        if self.plan.uniform || self.strain > 1 {
            return Style::UNIFORM;
        }
        *self.slots[slot].style.get_or_insert_with(|| {
            let fresh = if is_number { Style::for_numbers } else { Style::for_symbols };
            let mood = *self.moods[usize::from(is_number)]
                .get_or_insert_with(|| fresh(self.rng, self.plan.size));
            let style = if self.rng.one_in(3) { fresh(self.rng, self.plan.size) } else { mood };
            let is_single = walk.schema.slots[slot].is_single;
            if is_number && is_single { style.for_lone_number(self.rng) } else { style }
        })
    }

    /// The part of a domain that the plan allows, with at least `spare` values more than one.
    pub(super) fn reachable(&self, domain: Domain, spare: u128) -> Domain {
        let reach =
            self.plan.reach.saturating_add(spare).saturating_mul(1 + self.strain as u128 / 2);
        if reach >= domain.last_index() { domain } else { domain.around(domain.simplest(), reach) }
    }

    pub(super) fn draw(&mut self, walk: &Walk, slot: SlotId, domain: Domain) -> i128 {
        let near = self.reachable(domain, 0);
        self.style(walk, slot, true).draw(self.rng, near, &self.earlier)
    }

    pub(super) fn remember(&mut self, value: i128) {
        if self.earlier.len() < REMEMBERED {
            self.earlier.push(value);
        } else {
            self.earlier[self.rng.below(REMEMBERED)] = value;
        }
    }

    fn single(
        &mut self,
        walk: &mut Walk<'s>,
        slot: SlotId,
        atom: &Atom,
        cell: &Cell,
    ) -> Step<Node> {
        self.spend(NUMBER_WEIGHT)?;
        match (atom, cell) {
            (&Atom::Number { range, .. }, _) => {
                Ok(Node::Number(match self.steering.roles[range] {
                    Role::Count | Role::Edges => self.count(walk, range, cell.domain())?,
                    Role::Room | Role::Value => self.number(walk, range, cell.domain())?,
                }))
            }
            (&Atom::Text { length: id, .. }, Cell::Text { length, .. }) => {
                let length = self.count(walk, id, *length)?;
                self.string(walk, slot, cell.domain(), length)
            }
            _ if cell.domain().is_single() => Ok(Node::Number(0)),
            _ => Ok(self.run(walk, slot, (cell, None), Order::default(), 1)?.get(0)),
        }
    }

    /// A single value that is distinct or sorted across repeats.
    fn ordered(
        &mut self,
        walk: &mut Walk<'s>,
        slot: SlotId,
        atom: &Atom,
        cell: &Cell,
        order: Order,
    ) -> Step<Node> {
        let (block, count) = enclosing(walk, slot).unwrap_or((0, 1));
        let row = walk.rows[block];
        if self.slots[slot].planned.is_none() {
            self.slots[slot].planned =
                Some(self.run(walk, slot, (cell, atom.range()), order, count).unwrap_or_default());
        }
        let planned =
            self.slots[slot].planned.as_ref().filter(|run| row < run.len() && self.strain == 0);
        let history = &walk.histories[slot];
        if let Some(value) = planned.map(|run| run.get(row))
            && cell.check(value.numbers()).is_ok()
            && history.admits(cell, order, &value).is_ok()
            && atom.range().is_none_or(|id| {
                self.room(walk, id).allows(if let Node::Number(number) = value {
                    number
                } else {
                    value.len() as i128
                })
            })
        {
            return Ok(value);
        }
        let (Cell::Number { domain, decimals }, Some(Node::Number(previous))) =
            (*cell, &history.previous)
        else {
            return self.single(walk, slot, atom, cell);
        };
        let open =
            not_empty(domain.within(previous.saturating_add(order.distinct.into()), domain.high))?;
        let share = open.capped(open.at(open.last_index() / (count - row) as u128));
        let domain = if self.strain > 2 { open } else { share };
        self.single(walk, slot, atom, &Cell::Number { domain, decimals })
    }
}

impl<'s> Source<'s> for Random<'s> {
    fn field(&mut self, walk: &mut Walk<'s>, item: &'s Item, shape: &Shape<'s>) -> Step<Node> {
        let Kind::Field(field) = &item.kind else { return Ok(Node::Missing) };
        let (slot, range) = (item.slot, field.atom().and_then(Atom::range));
        match (field, shape) {
            (Field::Single { atom, order }, Shape::Single { cell }) => {
                match *order == Order::default() {
                    true => self.single(walk, slot, atom, cell),
                    false => self.ordered(walk, slot, atom, cell, *order),
                }
            }
            (Field::Array { length: id, .. }, Shape::Array { cell, length, order }) => {
                let length = self.count(walk, *id, *length)? as usize;
                self.run(walk, slot, (cell, range), *order, length)
            }
            (
                Field::Matrix { rows: height, columns: width, .. },
                Shape::Matrix { cell, rows, columns, order },
            ) => {
                let rows = self.count(walk, *height, *rows)? as usize;
                let columns = self.count(walk, *width, *columns)? as usize;
                self.spend(rows as i128)?;
                let run =
                    self.run(walk, slot, (cell, range), *order, rows.saturating_mul(columns))?;
                Ok(run.into_rows(rows, columns))
            }
            (Field::Graph { edges, .. }, Shape::Graph(graph)) => {
                let count = self.count(walk, *edges, graph.edges)? as usize;
                self.spend(count as i128 * 2 * NUMBER_WEIGHT)?;
                let vertices = graph.vertices(count) as usize;
                let ends = graphs::ends(self.rng, graph.rules, vertices, count, self.plan.uniform)?;
                let weights = graph
                    .weight
                    .map(|cell| self.run(walk, slot, (&cell, range), Order::default(), count));
                Ok(Node::pair(Node::Numbers(ends), weights.transpose()?.unwrap_or_default()))
            }
            (Field::Bintree { nodes: id, .. }, Shape::Bintree { cell, nodes, order }) => {
                let nodes = self.count(walk, *id, *nodes)? as usize;
                let values = self.run(walk, slot, (cell, range), *order, nodes)?;
                Ok(Node::pair(
                    values,
                    Node::Numbers(graphs::bintree_depths(self.rng, nodes, self.plan.uniform)),
                ))
            }
            _ => unreachable!("a shape is made from its field"),
        }
    }

    fn repeats(
        &mut self,
        walk: &mut Walk<'s>,
        _: &'s Item,
        repeat: &'s Repeat,
        allowed: Domain,
    ) -> Step<Option<usize>> {
        let count = self.count(walk, repeat.count, allowed)?;
        self.spend(count)?;
        self.patience += 100 * count.min(1 << 20);
        for &slot in &walk.schema.blocks[repeat.body.block].ordered {
            self.slots[slot].planned = None;
        }
        Ok(Some(count as usize))
    }

    fn branch(&mut self, _: &mut Walk<'s>, item: &'s Item, branches: &'s [Body]) -> Step<usize> {
        if self.plan.uniform || self.strain > 0 {
            return Ok(self.rng.below(branches.len()));
        }
        let odds = *self.slots[item.slot].odds.get_or_insert_with(|| self.rng.next());
        let weight = |branch: usize| Rng::new(odds, branch as u64).pick(&[1, 8, 8, 8, 8, 8, 8, 40]);
        let mut ticket = self.rng.below((0..branches.len()).map(weight).sum());
        let wins = |branch: &usize| {
            ticket.checked_sub(weight(*branch)).map(|rest| ticket = rest).is_none()
        };
        Ok((0..branches.len()).find(wins).unwrap_or(0))
    }

    fn enter(&mut self, item: &'s Item, _row: usize) -> Step<()> {
        if !std::mem::take(&mut self.strained.1) && self.depth <= self.strained.0 {
            self.strain = 0;
        }
        self.depth += 1;
        if matches!(&item.kind, Kind::Repeat(repeat) if repeat.tests) {
            self.moods = [None; 2];
            self.earlier.clear();
            self.slots[item.slot..]
                .iter_mut()
                .for_each(|slot| (slot.style, slot.odds) = (None, None));
            if !self.plan.full {
                self.plan.lean = self.rng.next();
            }
        }
        Ok(())
    }

    fn leave(&mut self) {
        self.depth -= 1;
    }

    fn retries(&mut self, violation: &Violation, failures: usize, repeats: usize) -> bool {
        // The last free value among many takes many draws to hit.
        let is_clash = matches!(violation.spot, Spot::Repeat(_)) || violation.condition.is_none();
        let most = if is_clash { 40 + 12 * repeats } else { 200 };
        self.patience -= 1;
        (self.strain, self.strained) = (failures + 1, (self.depth, true));
        failures < most
            && self.patience > 0
            && self.spent < self.budget.saturating_mul(4).clamp(50_000, HEAVIEST - 1000)
    }
}
