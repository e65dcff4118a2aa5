//! The source that makes a valid input out of an edited one where it can: it carries a deletion
//! through to all that depends on it, and brings values back into their ranges.

use super::cut::{Cut, Gaps, Manner};
use super::state::{Along, Dimension, Meaning, Run, Survey};
use crate::input::Description;
use crate::input::domain::Domain;
use crate::input::expr::QuantityId;
use crate::input::generate::Role;
use crate::input::node::Node;
use crate::input::schema::{Atom, Body, Definition, Field, Item, Kind, Repeat, Schema, SlotId};
use crate::input::shape::Shape;
use crate::input::violation::{Step, Violation};
use crate::input::walk::{Source, Walk};

/// A change to the shape of an input.
#[derive(Debug, Clone, Default)]
pub struct Change {
    pub cut: Option<Cut>,
    /// The number of an `either` in the order that they are met, and the branch to take there.
    pub branch: Option<(usize, usize)>,
}

/// The input that comes of a draft and a change. At most `padding` values are made up.
pub fn mend(
    description: &Description,
    draft: Node,
    change: &Change,
    padding: usize,
) -> Option<(Node, Survey)> {
    let attempt = |draft, recount| {
        let schema = description.schema();
        let mut mender = Mender {
            schema,
            roles: &description.steering().roles,
            change,
            drafts: vec![draft],
            open: Vec::new(),
            survey: Survey::default(),
            leaves: 0,
            latest: vec![None; schema.quantities.len()],
            cutting: None,
            padding,
            recount,
        };
        let node = Walk::new(schema, description.is_plain()).run(&mut mender);
        node.map(|node| (node, mender.survey)).map_err(|_| mender.recount)
    };
    let is_graph = |item: &Item| matches!(item.kind, Kind::Field(Field::Graph { .. }));
    let mut has_graph = false;
    description.schema().root.each(&mut |item| has_graph |= is_graph(item));
    let copy = has_graph.then(|| draft.clone());
    attempt(draft, None)
        .or_else(|recount| attempt(copy.ok_or(None)?, Some(recount.ok_or(None)?)))
        .ok()
}

pub struct Mender<'a> {
    pub schema: &'a Schema,
    pub roles: &'a [Role],
    change: &'a Change,
    /// What is left of the draft of each open body.
    drafts: Vec<Node>,
    /// For each open body: its block's slot, its first leaf, and its dimension and position.
    open: Vec<(SlotId, usize, Option<Along>)>,
    pub survey: Survey,
    /// How many numbers the tree has so far.
    pub leaves: usize,
    /// By quantity, the dimension that it last was.
    latest: Vec<Option<usize>>,
    /// How many bodies were open when the cut began.
    cutting: Option<usize>,
    padding: usize,
    /// A number of edges comes before its graph, so a second walk sets this dimension to this value.
    pub recount: Option<(usize, usize)>,
}

pub fn unfit() -> Box<Violation> {
    Violation::whole("it cannot be mended")
}

impl<'a> Mender<'a> {
    /// The dimension that a length or an upper bound follows.
    pub fn driver(&self, id: QuantityId) -> Option<usize> {
        self.latest[id].or_else(|| self.bound_by(id))
    }

    pub fn bound_by(&self, id: QuantityId) -> Option<usize> {
        match &self.schema.quantities[id].definition {
            Definition::Chosen(bounds) => {
                bounds.high().quantities().into_iter().find_map(|named| self.driver(named))
            }
            _ => None,
        }
    }

    /// The cut, if it is under way and is along this dimension.
    pub fn cut_along(&self, dimension: Option<usize>) -> Option<&'a Cut> {
        self.change
            .cut
            .as_ref()
            .filter(|cut| self.cutting.is_some() && Some(cut.dimension) == dimension)
    }

    /// Notes a dimension, and gives its extent after the change.
    pub fn dimension(&mut self, id: QuantityId, extent: usize, allowed: Domain) -> Step<usize> {
        let ordinal = self.survey.dimensions.len();
        let mut wanted =
            self.recount.filter(|recount| recount.0 == ordinal).map_or(extent, |recount| recount.1);
        if let Some(cut) = self.change.cut.as_ref().filter(|cut| cut.dimension == ordinal) {
            wanted = extent
                .checked_sub(cut.gaps.len())
                .filter(|&left| allowed.contains(left as i128))
                .ok_or_else(unfit)?;
            self.cutting = Some(self.open.len());
        }
        let extent = usize::try_from(allowed.clamp(wanted as i128)).map_err(|_| unfit())?;
        let spare = extent.saturating_sub(allowed.low.max(0) as usize);
        let step = usize::try_from(allowed.step).unwrap_or(usize::MAX);
        self.survey.dimensions.push(Dimension {
            extent,
            spare,
            step,
            has_indices: false,
            has_graph: false,
            has_rows: false,
        });
        self.latest[id] = Some(ordinal);
        Ok(extent)
    }

    /// How long a list should be, and what to delete from it if it is longer.
    pub fn resize(
        &mut self,
        id: QuantityId,
        length: usize,
        allowed: Domain,
    ) -> Step<(usize, Gaps)> {
        let wanted = match self.schema.is_ranged(id) {
            true => self.dimension(id, length, allowed)?,
            false => allowed.low as usize,
        };
        if allowed.is_empty() {
            return Err(unfit());
        }
        self.padding = self.padding.checked_sub(wanted.saturating_sub(length)).ok_or_else(unfit)?;
        let cut = self.change.cut.as_ref().filter(|_| self.cutting.is_some());
        let gaps = match length.saturating_sub(wanted) {
            0 => Gaps::default(),
            excess => {
                cut.map_or_else(|| Gaps::one(wanted..length), |cut| cut.gaps.fitted(length, excess))
            }
        };
        Ok((wanted, gaps))
    }

    /// Notes that `count` numbers come next in the tree.
    pub fn note(
        &mut self,
        slot: SlotId,
        count: usize,
        domain: Domain,
        meaning: Meaning,
        along: Option<Along>,
    ) {
        let leaves = self.leaves..self.leaves + count;
        self.leaves += count;
        if count > 0 {
            self.survey.runs.push(Run { leaves, slot, domain, meaning, along });
        }
    }

    /// The dimension and the position of the repeat under way.
    pub fn row(&self) -> Option<Along> {
        self.open.iter().rev().find_map(|open| open.2)
    }

    fn draft(&mut self, item: &Item) -> &mut Node {
        let last = self.drafts.len() - 1;
        let body = &mut self.drafts[last];
        if body.children().len() <= item.index {
            let mut items = body.children().to_vec();
            items.resize(item.index + 1, Node::Missing);
            *body = Node::List(items);
        }
        &mut body.children_mut()[item.index]
    }

    /// Adds the lists of one repeat to those of another.
    fn merge(&self, body: &Body, into: &mut Node, from: &Node) {
        for (item, into) in body.items.iter().zip(into.children_mut()) {
            let (from, is_count) = (
                from.child(item.index),
                item.number().is_some_and(|id| self.roles[id] == Role::Count),
            );
            match (&item.kind, &mut *into) {
                (_, Node::Number(count)) if is_count => {
                    *count = count.saturating_add(from.numbers().iter().sum())
                }
                (
                    Kind::Repeat(_)
                    | Kind::Field(
                        Field::Array { .. } | Field::Single { atom: Atom::Text { .. }, .. },
                    ),
                    _,
                ) => into.append(from),
                _ => {}
            }
        }
    }
}

impl<'s> Source<'s> for Mender<'_> {
    fn field(&mut self, _: &mut Walk<'s>, item: &'s Item, shape: &Shape<'s>) -> Step<Node> {
        let draft = std::mem::take(self.draft(item));
        let Kind::Field(field) = &item.kind else { return Err(unfit()) };
        self.mend_field(item.slot, field, shape, draft)
    }

    fn repeats(
        &mut self,
        _: &mut Walk<'s>,
        item: &'s Item,
        repeat: &'s Repeat,
        allowed: Domain,
    ) -> Step<Option<usize>> {
        let mut rows = match std::mem::take(self.draft(item)) {
            rows @ Node::List(_) => rows,
            _ => Node::List(Vec::new()),
        };
        let (count, gaps) = self.resize(repeat.count, rows.len(), allowed)?;
        let dimension = self.driver(repeat.count);
        dimension
            .into_iter()
            .for_each(|dimension| self.survey.dimensions[dimension].has_rows = true);
        if self.cut_along(dimension).is_some_and(|cut| cut.manner == Manner::Merge) {
            for gap in gaps.0.iter().filter(|gap| gap.start > 0) {
                let (kept, gone) = rows.children_mut().split_at_mut(gap.start);
                gone[..gap.len()]
                    .iter()
                    .for_each(|row| self.merge(&repeat.body, &mut kept[gap.start - 1], row));
            }
        }
        gaps.delete_from(&mut rows);
        *self.draft(item) = rows;
        Ok(Some(count))
    }

    fn branch(&mut self, _: &mut Walk<'s>, item: &'s Item, branches: &'s [Body]) -> Step<usize> {
        let fork = self.survey.forks.len();
        self.survey.forks.push(branches.len());
        let changed = self.change.branch.filter(|change| change.0 == fork);
        Ok(changed.map_or(self.draft(item).branch(), |change| change.1).min(branches.len() - 1))
    }

    fn enter(&mut self, item: &'s Item, row: usize) -> Step<()> {
        let (draft, along) = match &item.kind {
            Kind::Repeat(repeat) => {
                let draft = self.draft(item).children_mut().get_mut(row).map(std::mem::take);
                (
                    draft.unwrap_or_default(),
                    self.driver(repeat.count).map(|dimension| (dimension, row)),
                )
            }
            _ => (std::mem::take(self.draft(item)), None),
        };
        self.drafts.push(draft);
        self.open.push((item.slot, self.leaves, along));
        Ok(())
    }

    fn leave(&mut self) {
        self.drafts.pop();
        if let Some((slot, first, Some(_))) = self.open.pop() {
            self.survey.rows.push((slot, first..self.leaves));
        }
        self.cutting.take_if(|depth| *depth > self.open.len());
    }
}
