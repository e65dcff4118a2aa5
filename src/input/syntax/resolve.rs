//! Gives the names in a formula their meaning, and checks that its parts fit together.

use super::Parser;
use super::formula::{Form, Formula};
use crate::diagnostic::{self, Diagnostic, Result};
use crate::input::expr::{Expr, Fold, Op, Values};
use crate::input::schema::{Atom, BlockId, Field, Part, Require, Span};

/// A resolved formula.
pub struct Typed {
    pub expr: Expr,
    pub sort: Sort,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    /// A number multiplied by ten to this power.
    Number(u32),
    Condition,
}

pub enum Unresolved {
    /// This part stands for many values where one is needed.
    Many(Span),
    Wrong(Diagnostic),
}

impl From<Diagnostic> for Unresolved {
    fn from(error: Diagnostic) -> Self {
        Self::Wrong(error)
    }
}

pub type Resolved = Result<Typed, Unresolved>;

/// From where a formula is seen.
#[derive(Clone, Default)]
pub struct View {
    /// The blocks whose names have one value each.
    pub open: Vec<BlockId>,
    /// Whether this is inside a fold, which will take care of names with many values.
    pub folding: bool,
    /// Whether an array stands for its current element.
    pub elements: bool,
}

impl Typed {
    pub fn integer(expr: Expr) -> Self {
        Self { expr, sort: Sort::Number(0) }
    }
}

/// `expr` with `extra` more decimals.
pub fn widen(expr: Expr, extra: u32) -> Expr {
    let factor = Expr::binary(Op::Power, Expr::Constant(10), Expr::Constant(extra.into()));
    if extra == 0 { expr } else { Expr::binary(Op::Multiply, expr, factor) }
}

impl<'t> Parser<'t> {
    fn view(&self) -> View {
        View { open: self.scope.clone(), ..View::default() }
    }

    fn settle(&self, resolved: Resolved) -> Result<Typed> {
        resolved.map_err(|unresolved| match unresolved {
            Unresolved::Wrong(error) => error,
            Unresolved::Many(span) => {
                let text = &self.scanner.text[span.clone()];
                self.scanner
                    .error(span, format!("`{text}` stands for many values here, and one is needed"))
                    .with_help(format!("use `sum({text})`, `min({text})` or `max({text})`"))
            }
        })
    }

    /// Reads a number, and gives it with its decimals.
    pub(super) fn number(&mut self) -> Result<(Expr, u32, Span)> {
        let formula = Formula::parse(&mut self.scanner)?;
        let resolved = self.resolve(&formula, &self.view());
        let typed = self.settle(resolved)?;
        let decimals = self.decimals(&typed, &formula.span)?;
        Ok((typed.expr, decimals, formula.span))
    }

    /// Reads the condition of a `require` that begins at `start`.
    pub(super) fn require(&mut self, start: usize) -> Result<Vec<Require>> {
        let formula = Formula::parse(&mut self.scanner)?;
        self.requirements(&formula, &self.scanner.since(start))
    }

    fn requirements(&mut self, formula: &Formula<'t>, span: &Span) -> Result<Vec<Require>> {
        let view = self.view();
        let resolved = match (self.attempt(formula, &view), &formula.form) {
            // Each side has values of its own, which may be more than the other's, or none.
            (Err(Unresolved::Many(_)), Form::Binary(Op::And, sides)) => {
                let mut both = self.requirements(&sides[0], span)?;
                both.extend(self.requirements(&sides[1], span)?);
                return Ok(both);
            }
            // A condition on many values holds for each of them.
            (Err(Unresolved::Many(_)), _) => self.fold(Fold::Min, formula, &view),
            (resolved, _) => resolved,
        };
        let typed = self.settle(resolved)?;
        self.condition(&typed, &formula.span)?;
        let mut operands = Vec::new();
        for side in formula.compared() {
            if let Ok(Typed { expr, sort: Sort::Number(decimals) }) = self.attempt(side, &view)
                && expr.constant().is_none()
            {
                operands.push((side.span.clone(), expr, decimals));
            }
        }
        Ok(vec![Require { condition: typed.expr, span: span.clone(), operands }])
    }

    /// Resolves a formula, and leaves nothing behind if that fails.
    pub(super) fn attempt(&mut self, formula: &Formula<'t>, view: &View) -> Resolved {
        let (quantities, columns) = (self.schema.quantities.len(), self.schema.columns.len());
        let resolved = self.resolve(formula, view);
        if resolved.is_err() {
            self.schema.quantities.truncate(quantities);
            self.schema.columns.truncate(columns);
        }
        resolved
    }

    pub(super) fn resolve(&mut self, formula: &Formula<'t>, view: &View) -> Resolved {
        let span = &formula.span;
        self.spend(span)?;
        match &formula.form {
            Form::Number { digits, decimals } => {
                Ok(Typed { expr: Expr::Constant(*digits), sort: Sort::Number(*decimals) })
            }
            Form::Name(name) => self.name(name, formula, view),
            Form::Quoted(_) => Err(self
                .scanner
                .error(span.clone(), "expected a number, found text")
                .with_help("text goes only in `count`, as in `count(s, \"?\")`")
                .into()),
            Form::Call(function, arguments) => self.call(function, arguments, formula, view),
            Form::Not(inner) => {
                let typed = self.resolve(inner, view)?;
                self.condition(&typed, &inner.span)?;
                Ok(Typed { expr: Expr::Not(Box::new(typed.expr)), sort: Sort::Condition })
            }
            Form::Binary(op, sides) => {
                let left = self.resolve(&sides[0], view)?;
                let right = self.resolve(&sides[1], view)?;
                let typed = self.binary(*op, [left, right], sides)?;
                if let Expr::Binary(_, operands) = &typed.expr
                    && operands.iter().all(|operand| operand.constant().is_some())
                    && let Err(why) = typed.expr.evaluate(&Values::default())
                {
                    return Err(self.scanner.error(span.clone(), format!("this {why}")).into());
                }
                Ok(typed)
            }
        }
    }

    fn binary(&self, op: Op, [left, right]: [Typed; 2], sides: &[Formula; 2]) -> Result<Typed> {
        if matches!(op, Op::And | Op::Or) {
            self.condition(&left, &sides[0].span)?;
            self.condition(&right, &sides[1].span)?;
            let expr = Expr::binary(op, left.expr, right.expr);
            return Ok(Typed { expr, sort: Sort::Condition });
        }
        let a = self.decimals(&left, &sides[0].span)?;
        let b = self.decimals(&right, &sides[1].span)?;
        let (common, sort) = match op {
            Op::Multiply if a + b <= 36 => (None, Sort::Number(a + b)),
            Op::Add | Op::Subtract => (Some(a.max(b)), Sort::Number(a.max(b))),
            Op::Equal | Op::Unequal | Op::Less | Op::AtMost => (Some(a.max(b)), Sort::Condition),
            _ if a + b == 0 => (None, Sort::Number(0)),
            _ => return Err(self.not_an_integer(sides[usize::from(a == 0)].span.clone())),
        };
        let align = |expr, decimals| widen(expr, common.map_or(0, |common| common - decimals));
        Ok(Typed { expr: Expr::binary(op, align(left.expr, a), align(right.expr, b)), sort })
    }

    pub(super) fn not_an_integer(&self, span: Span) -> Diagnostic {
        self.scanner.error(span, "expected an integer, found a number with decimals")
    }

    pub(super) fn decimals(&self, typed: &Typed, span: &Span) -> Result<u32> {
        match typed.sort {
            Sort::Number(decimals) => Ok(decimals),
            Sort::Condition => Err(self
                .scanner
                .error(span.clone(), "expected a number, found a condition")
                .with_help("a range is written `1..n`, and a condition goes after `require`")),
        }
    }

    fn condition(&self, typed: &Typed, span: &Span) -> Result<()> {
        if typed.sort == Sort::Condition {
            return Ok(());
        }
        Err(self
            .scanner
            .error(span.clone(), "expected a condition, found a number")
            .with_help("compare it with something, as in `n <= 100`"))
    }

    fn name(&mut self, name: &str, formula: &Formula<'t>, view: &View) -> Resolved {
        let Some(declared) = self.visible(name, &formula.span, view)? else {
            if self.is_in_every_branch(name, view) {
                return self.fold(Fold::Max, formula, view);
            }
            return Err(Unresolved::Many(formula.span.clone()));
        };
        let field = declared.field.as_ref();
        let Some(&Atom::Number { range, decimals }) = field.and_then(Field::atom) else {
            let error =
                self.scanner.error(formula.span.clone(), format!("`{name}` is not a number"));
            let help = format!("use `len({name})` or `count({name}, \"...\")`");
            return Err(error.with_help(help).into());
        };
        let expr = match field {
            Some(Field::Single { .. }) => Expr::Quantity(range),
            Some(field) if view.elements => self.element(declared.slot, field, Part::Value),
            _ => return Err(Unresolved::Many(formula.span.clone())),
        };
        Ok(Typed { expr, sort: Sort::Number(decimals.unwrap_or(0)) })
    }

    fn call(
        &mut self,
        function: &str,
        arguments: &[Formula<'t>],
        call: &Formula<'t>,
        view: &View,
    ) -> Resolved {
        let fold = match (function, arguments) {
            ("len", [Formula { form: Form::Name(name), span }]) => {
                return self.len(name, span, call, view);
            }
            ("count", [Formula { form: Form::Name(name), span }, wanted]) => {
                return self.count(name, span, wanted, call, view);
            }
            ("sum", [_]) => Fold::Sum,
            ("min", _) => Fold::Min,
            ("max", _) => Fold::Max,
            _ => return Err(self.misused(function, call.span.clone()).into()),
        };
        let mut operands = Vec::new();
        for argument in arguments {
            // Beside other operands, `len(words)` is the number of words, as it is elsewhere.
            let typed = match (arguments.len() > 1).then(|| self.attempt(argument, view)) {
                Some(Err(Unresolved::Many(_))) if !view.folding => {
                    self.fold(fold, argument, view)?
                }
                Some(resolved) => resolved?,
                None => self.fold(fold, argument, view)?,
            };
            operands.push((self.decimals(&typed, &argument.span)?, typed.expr));
        }
        Ok(combine(fold, operands))
    }

    fn misused(&self, function: &str, span: Span) -> Diagnostic {
        let usage = match function {
            "len" => "one name, as in `len(s)`",
            "sum" => "one expression, as in `sum(n * m)`",
            "count" => "a name and what to count, as in `count(s, \"?\")`",
            _ => {
                let help = diagnostic::suggest(function, &["len", "sum", "min", "max", "count"]);
                let message = format!("there is no function `{function}`");
                return self.scanner.error(span, message).with_help(help);
            }
        };
        self.scanner.error(span, format!("`{function}` takes {usage}"))
    }
}

/// The sum, least or greatest of numbers, each given with its decimals.
pub fn combine(fold: Fold, operands: Vec<(u32, Expr)>) -> Typed {
    let most = operands.iter().map(|operand| operand.0).max().unwrap_or(0);
    let mut operands: Vec<Expr> =
        operands.into_iter().map(|(decimals, expr)| widen(expr, most - decimals)).collect();
    let constant = operands.iter().all(|operand| operand.constant().is_some());
    let expr = if operands.len() == 1 { operands.remove(0) } else { Expr::Combine(fold, operands) };
    let value = constant.then(|| expr.evaluate(&Values::default()).ok()).flatten();
    Typed { expr: value.map_or(expr, Expr::Constant), sort: Sort::Number(most) }
}
