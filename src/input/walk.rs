//! The one walk over a description. Reading, generating, enumerating and shrinking differ only in
//! the source that supplies its values, so they cannot disagree on what is valid.

use std::collections::HashSet;

use super::check;
use super::domain::Domain;
use super::expr::{QuantityId, Undefined, Values};
use super::node::Node;
use super::number;
use super::schema::{Body, Definition, Field, Item, Kind, Order, Repeat, Require, Schema};
use super::shape::{Cell, Shape, check_length};
use super::violation::{Spot, Step, Violation};

/// Where a walk gets its values.
pub trait Source<'s> {
    /// A value for a field. The walk checks it.
    fn field(&mut self, walk: &mut Walk<'s>, item: &'s Item, shape: &Shape<'s>) -> Step<Node>;

    /// The number of repeats, or none to be asked `goes_on` before each.
    fn repeats(
        &mut self,
        walk: &mut Walk<'s>,
        item: &'s Item,
        repeat: &'s Repeat,
        allowed: Domain,
    ) -> Step<Option<usize>>;

    fn goes_on(&mut self, _walk: &mut Walk<'s>, _body: &'s Body) -> bool {
        false
    }

    fn branch(&mut self, walk: &mut Walk<'s>, item: &'s Item, branches: &'s [Body]) -> Step<usize>;

    /// One repeat or a branch of `item` begins.
    fn enter(&mut self, _item: &'s Item, _row: usize) -> Step<()> {
        Ok(())
    }

    fn leave(&mut self) {}

    /// Whether to make a repeat again after its failure number `failures`.
    fn retries(&mut self, _violation: &Violation, _failures: usize, _repeats: usize) -> bool {
        false
    }
}

/// The earlier values of a single value that is `distinct` or `sorted` across repeats.
#[derive(Default)]
pub struct History {
    pub previous: Option<Node>,
    pub seen: HashSet<Node>,
    /// The value in the repeat under way, which may yet be made again.
    pending: Option<(Node, Order)>,
}

pub struct Walk<'s> {
    pub schema: &'s Schema,
    pub values: Values,
    /// Whether the input is plain text, in which an empty string can only end a line.
    pub plain: bool,
    /// For each block, the repeat that is under way.
    pub rows: Vec<usize>,
    /// By slot; empty if no field needs one.
    pub histories: Vec<History>,
    /// Whether repeats are kept. Validation alone does not need them.
    pub keeps_rows: bool,
}

impl<'s> Walk<'s> {
    pub fn new(schema: &'s Schema, plain: bool) -> Self {
        let ordered = schema.blocks.iter().any(|block| !block.ordered.is_empty());
        let histories = if ordered { schema.slots.len() } else { 0 };
        Self {
            schema,
            values: Values {
                quantities: vec![Err(Undefined::NoValues); schema.quantities.len()],
                columns: vec![Vec::new(); schema.columns.len()],
            },
            plain,
            rows: vec![0; schema.blocks.len()],
            histories: std::iter::repeat_with(History::default).take(histories).collect(),
            keeps_rows: true,
        }
    }

    pub fn run(&mut self, source: &mut impl Source<'s>) -> Step<Node> {
        self.body(source, &self.schema.root).map(Node::List)
    }

    pub fn set(&mut self, quantity: QuantityId, value: i128) {
        self.values.quantities[quantity] = Ok(value);
    }

    fn body(&mut self, source: &mut impl Source<'s>, body: &'s Body) -> Step<Vec<Node>> {
        self.require(&body.checks)?;
        let mut nodes = Vec::with_capacity(body.items.len());
        for item in &body.items {
            nodes.push(self.item(source, item)?);
            self.require(&item.checks)?;
        }
        Ok(nodes)
    }

    pub fn item(&mut self, source: &mut impl Source<'s>, item: &'s Item) -> Step<Node> {
        let node = match &item.kind {
            Kind::Field(field) => self.field(source, item, field),
            Kind::Repeat(repeat) => self.repeat(source, item, repeat),
            Kind::Either(branches) => self.either(source, item, branches),
        };
        let node = node.map_err(|violation| violation.of(item.slot))?;
        self.derive(item.slot, &node);
        Ok(node)
    }

    fn field(
        &mut self,
        source: &mut impl Source<'s>,
        item: &'s Item,
        field: &'s Field,
    ) -> Step<Node> {
        let shape = self.shape(item, field)?;
        let node = source.field(self, item, &shape)?;
        check::field(&shape, &node)?;
        if let (Field::Single { order, .. }, Shape::Single { cell }) = (field, &shape)
            && *order != Order::default()
        {
            self.histories[item.slot].admits(cell, *order, &node).map_err(Violation::whole)?;
            self.histories[item.slot].pending = Some((node.clone(), *order));
        }
        self.measure(field, &shape, &node);
        Ok(node)
    }

    fn repeat(
        &mut self,
        source: &mut impl Source<'s>,
        item: &'s Item,
        repeat: &'s Repeat,
    ) -> Step<Node> {
        let allowed = self.length(repeat.count)?;
        let planned = source.repeats(self, item, repeat, allowed)?;
        if let Some(count) = planned {
            check_length(count, allowed, "repeat").map_err(Violation::whole)?;
            self.set(repeat.count, count as i128);
        }
        self.open(&repeat.body);
        let (mut rows, mut seen, mut done) = (Vec::new(), HashSet::new(), 0);
        while match planned {
            Some(count) => done < count,
            None if (done as i128) < allowed.low => true,
            None => (done as i128) < allowed.high && source.goes_on(self, &repeat.body),
        } {
            self.rows[repeat.body.block] = done;
            let mut failures = 0;
            let row = loop {
                match self.row(source, item, repeat, &mut seen) {
                    Ok(row) => break row,
                    Err(violation) if source.retries(&violation, failures, done) => failures += 1,
                    Err(violation) => return Err(violation.in_row(done)),
                }
            };
            self.close(&repeat.body);
            if self.keeps_rows {
                rows.push(row);
            }
            done += 1;
        }
        check_length(done, allowed, "repeat").map_err(Violation::whole)?;
        self.set(repeat.count, done as i128);
        Ok(Node::List(rows))
    }

    fn row(
        &mut self,
        source: &mut impl Source<'s>,
        item: &'s Item,
        repeat: &'s Repeat,
        seen: &mut HashSet<Node>,
    ) -> Step<Node> {
        let index = self.rows[repeat.body.block];
        for &slot in &self.schema.blocks[repeat.body.block].ordered {
            self.histories[slot].pending = None;
        }
        source.enter(item, index)?;
        let kept = self.keeps_rows;
        self.keeps_rows |= repeat.distinct;
        let row = self.body(source, &repeat.body).map(Node::List);
        self.keeps_rows = kept;
        source.leave();
        let row = row?;
        if repeat.distinct && !seen.insert(row.clone()) {
            let rule = "it equals an earlier one, but the repeats are `distinct`";
            return Err(Violation::new(Spot::Repeat(index), rule));
        }
        Ok(row)
    }

    fn either(
        &mut self,
        source: &mut impl Source<'s>,
        item: &'s Item,
        branches: &'s [Body],
    ) -> Step<Node> {
        let chosen = source.branch(self, item, branches)?;
        branches.iter().for_each(|branch| self.open(branch));
        source.enter(item, 0)?;
        let nodes = self.body(source, &branches[chosen]);
        source.leave();
        let node = Node::Branch(chosen, nodes?);
        self.close(&branches[chosen]);
        Ok(node)
    }

    /// Starts a block's folds and histories afresh.
    pub fn open(&mut self, body: &Body) {
        let block = &self.schema.blocks[body.block];
        for &id in &block.folds {
            if let Definition::Repeats { fold, .. } = self.schema.quantities[id].definition {
                self.values.quantities[id] = fold.start();
            }
        }
        block.ordered.iter().for_each(|&slot| self.histories[slot] = History::default());
    }

    /// Drops what a look at the first line of `body` left behind.
    pub fn forget(&mut self, body: &Body) {
        let slots = self.schema.blocks[body.block].slots.clone();
        self.histories.get_mut(slots).into_iter().flatten().for_each(|seen| seen.pending = None);
    }

    /// Adds a finished repeat to its block's folds and histories.
    fn close(&mut self, body: &Body) {
        let block = &self.schema.blocks[body.block];
        for &id in &block.folds {
            if let Definition::Repeats { fold, term, .. } = &self.schema.quantities[id].definition {
                let total = fold.absorb(self.values.quantities[id], term.evaluate(&self.values));
                self.values.quantities[id] = total;
            }
        }
        block.ordered.iter().for_each(|&slot| self.histories[slot].commit());
    }

    pub fn require(&self, checks: &[Require]) -> Step<()> {
        for require in checks {
            let rule = match require.condition.evaluate(&self.values) {
                Ok(0) => format!("does not hold{}", self.operands(require)),
                Ok(_) | Err(Undefined::NoValues) => continue,
                Err(undefined) => undefined.to_string(),
            };
            let mut violation =
                Violation::whole(format!("{} {rule}", self.schema.quote(&require.span)));
            violation.condition = Some(require.span.clone());
            let named = require.condition.quantities().into_iter();
            violation.slot = named.map(|id| self.schema.quantities[id].slot).max();
            return Err(violation);
        }
        Ok(())
    }

    fn operands(&self, require: &Require) -> String {
        let known = require.operands.iter().filter_map(|(span, expr, decimals)| {
            let value = number::show(expr.evaluate(&self.values).ok()?, *decimals);
            Some(format!("{} is {value}", self.schema.quote(span)))
        });
        let known: Vec<String> = known.collect();
        if known.is_empty() { String::new() } else { format!(" ({})", known.join(", ")) }
    }
}

impl History {
    /// Checks that `node` may be the next value.
    pub fn admits(&self, cell: &Cell, order: Order, node: &Node) -> Result<(), String> {
        match &self.previous {
            Some(previous) => check::follows(cell, order, previous.numbers(), node.numbers()),
            None if self.seen.contains(node) => Err(check::repeats(cell, node.numbers())),
            None => Ok(()),
        }
    }

    fn commit(&mut self) {
        match self.pending.take() {
            Some((node, order)) if order.sorted => self.previous = Some(node),
            Some((node, _)) => drop(self.seen.insert(node)),
            None => {}
        }
    }
}
