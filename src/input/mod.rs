//! The description of an input, from which inputs are validated, generated, enumerated and shrunk.

mod bintree;
mod check;
mod domain;
mod enumerate;
mod expr;
mod extent;
mod generate;
mod given;
mod graph;
mod json;
mod measure;
mod node;
mod number;
mod pack;
mod plain;
mod schema;
mod shape;
mod shrink;
mod syntax;
#[cfg(test)]
mod tests;
mod violation;
mod walk;

use std::sync::{Arc, OnceLock};

use crate::diagnostic::{Diagnostic, Place, Result};
use crate::notation::{Notation, Param, Value};
pub use enumerate::Enumeration;
use generate::Steering;
pub use generate::{Plan, Rng, Size};
use json::Binding;
use node::Node;
use schema::Schema;
pub use shrink::{Answer, Purpose, shrink_text};
use violation::{Step, Violation};

/// What a problem's inputs look like. Cheap to clone.
#[derive(Debug, Clone)]
pub struct Description {
    parsed: Arc<Parsed>,
    binding: Arc<Binding>,
    /// No input was found below this size. Worked out when generating first fails.
    least_size: OnceLock<usize>,
    shortfall: OnceLock<Diagnostic>,
}

#[derive(Debug)]
struct Parsed {
    schema: Schema,
    steering: Steering,
    /// Why it can only be used in LeetCode's notation.
    not_plain: Option<Diagnostic>,
}

/// One valid input, as values. It has a meaning only with the description that it came from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Input(Node);

impl Description {
    /// Reads a description, for plain notation and no function until it is bound. Errors have
    /// their place in `text`, which came from `origin`.
    pub fn parse(origin: &str, text: &str) -> Result<Self> {
        let (mut schema, not_plain) = syntax::parse(origin, text)?;
        let steering = Steering::new(&mut schema);
        Ok(Self {
            parsed: Arc::new(Parsed { schema, steering, not_plain }),
            binding: Arc::default(),
            least_size: OnceLock::new(),
            shortfall: OnceLock::new(),
        })
    }

    /// Fixes the notation, and checks the fields against it and against a function's parameters.
    pub fn bind(self, notation: Notation, params: Option<&[Param]>) -> Result<Self> {
        let bound =
            Self { binding: Arc::new(Binding::new(self.schema(), notation, params)?), ..self };
        bound.check_notation()?;
        Ok(bound)
    }

    /// The description as it was written.
    pub fn text(&self) -> &str {
        &self.schema().text
    }

    /// Checks a case, which came from `origin`.
    pub fn validate(&self, origin: &str, input: &[u8]) -> Result<()> {
        self.read_nodes(origin, input, false).map(drop)
    }

    /// Checks a case and keeps its values.
    pub fn read(&self, origin: &str, input: &[u8]) -> Result<Input> {
        self.read_nodes(origin, input, true).map(Input)
    }

    pub fn write(&self, input: &Input) -> Vec<u8> {
        match self.binding.notation {
            Notation::Plain => plain::write(&self.schema().root, &input.0),
            Notation::Leetcode => json::write(self.schema(), &self.binding, &input.0),
        }
    }

    /// The arguments in a case, in the order of the function's parameters and each of its type.
    pub fn arguments(&self, input: &[u8]) -> Result<Vec<Value>> {
        let arguments = self.arguments_of(&self.read("input", input)?);
        for (param, value) in self.binding.params.iter().flatten().zip(&arguments) {
            param.kind.check(value).map_err(|misfit| {
                Diagnostic::usage(misfit.describe(&param.name))
                    .with_help("narrow the field's range, or widen the parameter's type")
            })?;
        }
        Ok(arguments)
    }

    pub fn arguments_of(&self, input: &Input) -> Vec<Value> {
        json::arguments(self.schema(), &self.binding, &input.0)
    }

    /// Input number `index` of the series that `seed` starts, as text.
    pub fn generate(&self, seed: u64, index: u64, size: Size) -> Result<Vec<u8>> {
        Ok(self.write(&self.draw(Plan::of(size, index), &mut Rng::new(seed, index))?))
    }

    /// A random input. The same plan and stream give the same one on every machine.
    pub fn draw(&self, plan: Plan, rng: &mut Rng) -> Result<Input> {
        self.check_notation()?;
        let explain = |what, why: Box<Violation>| why.in_description(self.schema(), what);
        let (node, shortfall) = generate::generate(self, plan, rng)
            .map_err(|why| explain("cannot generate a valid input", why))?;
        if let Some(why) = shortfall.filter(|_| plan.size == usize::MAX) {
            self.shortfall
                .get_or_init(|| explain("an input may fall short of the largest size", why));
        }
        Ok(Input(node))
    }

    /// A warning, if an input that was drawn at the largest size had to be made smaller.
    pub fn shortfall(&self) -> Option<&Diagnostic> {
        self.shortfall.get()
    }

    /// Every input in which each count and length is at most `size`, and each number is within
    /// `size` of its simplest value.
    pub fn enumerate(&self, size: usize) -> Enumeration {
        Enumeration::new(self.clone(), size)
    }

    /// A random input if the first attempt gives one.
    fn draw_once(&self, plan: Plan, rng: &mut Rng) -> Option<Input> {
        generate::attempt(self, plan, rng).0.ok().map(Input)
    }

    fn reads_as_itself(&self, node: &Node) -> bool {
        !self.schema().looks_ahead || self.read_back(node.clone()).is_ok_and(|read| read == *node)
    }

    fn schema(&self) -> &Schema {
        &self.parsed.schema
    }

    fn steering(&self) -> &Steering {
        &self.parsed.steering
    }

    fn is_plain(&self) -> bool {
        self.binding.notation == Notation::Plain
    }

    fn check_notation(&self) -> Result<()> {
        self.parsed.not_plain.clone().filter(|_| self.is_plain()).map_or(Ok(()), Err)
    }

    fn read_nodes(&self, origin: &str, input: &[u8], keeps_rows: bool) -> Result<Node> {
        self.check_notation()?;
        if !self.is_plain() {
            return json::read(self.schema(), &self.binding, origin, input);
        }
        plain::read(self.schema(), input, keeps_rows).map_err(|violation| {
            let bytes = violation.bytes.clone().unwrap_or(0..0);
            violation.in_case(self.schema(), Place::new(origin, input, bytes))
        })
    }

    /// What a tree's text is read as, which can differ where reading has to look ahead.
    fn read_back(&self, node: Node) -> Step<Node> {
        if !self.schema().looks_ahead {
            return Ok(node);
        }
        let text = self.write(&Input(node));
        let read = match self.binding.notation {
            Notation::Plain => plain::read(self.schema(), &text, true).map_err(|why| why.rule),
            Notation::Leetcode => {
                self.read_nodes("", &text, true).map_err(|why| why.message().to_owned())
            }
        };
        read.map_err(|why| {
            Violation::whole(format!("its text would be read as something else ({why})"))
        })
    }
}
