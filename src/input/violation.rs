//! A rule of the description that an input breaks.

use std::ops::Range;

use super::schema::{Schema, SlotId, Span};
use crate::diagnostic::{Diagnostic, Place};

/// The result of one step of a walk.
pub type Step<T> = Result<T, Box<Violation>>;

#[derive(Debug, Clone)]
pub struct Violation {
    pub slot: Option<SlotId>,
    pub spot: Spot,
    pub rule: String,
    /// The condition that was broken, where it is not part of the item.
    pub condition: Option<Span>,
    /// The repeat of the outermost block that it is in.
    pub row: Option<usize>,
    /// The bytes of the input, where the reader knows them.
    pub bytes: Option<Range<usize>>,
}

/// The part of a field that is at fault. Positions count from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spot {
    Whole,
    Value(usize),
    Cell { row: usize, column: usize },
    Edge(usize),
    Repeat(usize),
}

impl Violation {
    pub fn new(spot: Spot, rule: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            slot: None,
            spot,
            rule: rule.into(),
            condition: None,
            row: None,
            bytes: None,
        })
    }

    pub fn whole(rule: impl Into<String>) -> Box<Self> {
        Self::new(Spot::Whole, rule)
    }

    /// Names the item, unless one inside it is named already.
    pub fn of(mut self: Box<Self>, slot: SlotId) -> Box<Self> {
        self.slot.get_or_insert(slot);
        self
    }

    pub fn at(mut self: Box<Self>, bytes: Range<usize>) -> Box<Self> {
        self.bytes = Some(bytes);
        self
    }

    pub fn in_row(mut self: Box<Self>, row: usize) -> Box<Self> {
        self.row = Some(row);
        self
    }

    pub fn in_spot(mut self: Box<Self>, spot: Spot) -> Box<Self> {
        self.spot = spot;
        self
    }

    /// The field and the part of it, such as "value 7 of `a`".
    fn subject(&self, schema: &Schema) -> Option<String> {
        let label = schema.label(self.slot.filter(|_| self.condition.is_none())?);
        Some(match self.spot {
            Spot::Whole => label,
            Spot::Value(index) => format!("value {} of {label}", index + 1),
            Spot::Cell { row, column } => {
                format!("value {} in row {} of {label}", column + 1, row + 1)
            }
            Spot::Edge(index) => format!("edge {} of {label}", index + 1),
            Spot::Repeat(index) => format!("repeat {} of {label}", index + 1),
        })
    }

    /// The error for a case, placed at `bytes` of it.
    pub fn in_case(&self, schema: &Schema, place: Place) -> Diagnostic {
        let subject = self.subject(schema).map_or_else(String::new, |text| format!(", {text}"));
        Diagnostic::usage(format!("line {}{subject}: {}", place.line, self.rule))
            .at(place)
            .with_help("correct the input, or the description if the input is right")
    }

    /// The error for a description that was hard to meet. `what` came of that.
    pub fn in_description(&self, schema: &Schema, what: &str) -> Diagnostic {
        let item = self.slot.map(|slot| schema.slots[slot].span.clone());
        let span = self.condition.clone().or(item).unwrap_or(0..0);
        let subject = self.subject(schema).map_or_else(String::new, |text| format!("{text}: "));
        Diagnostic::usage(format!("{what}: {subject}{}", self.rule))
            .at(Place::new(&schema.origin, schema.text.as_bytes(), span))
            .with_help(
                "check that this can be met; if few inputs meet it, put it into the ranges, \
                 as in `r: int(l+1..n)`, or supply a generator",
            )
    }
}
