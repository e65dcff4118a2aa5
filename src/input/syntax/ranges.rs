//! Ranges and lengths.

use super::Parser;
use super::resolve::widen;
use crate::diagnostic::Result;
use crate::input::expr::{Expr, Op, QuantityId};
use crate::input::number;
use crate::input::schema::{Bounds, Definition, Span};

/// A number as it is written: its value, its decimals and its place.
type Written = (Expr, u32, Span);

pub struct WrittenRange {
    low: Written,
    high: Option<Written>,
    step: Option<Written>,
    span: Span,
}

impl Parser<'_> {
    /// Reads `LO..HI step K`. With no `usage` to show for its lack, `..HI` may be left out.
    pub(super) fn written_range(&mut self, usage: Option<&str>) -> Result<WrittenRange> {
        let start = self.scanner.at;
        let low = self.number()?;
        let ranged = match usage {
            Some(usage) => self.scanner.expect("..", usage).map(|()| true)?,
            None => self.scanner.eat(".."),
        };
        if ranged && (self.scanner.sees("=") || self.scanner.sees(".")) {
            let error = self.scanner.expected("the upper bound");
            return Err(error.with_help("a range is written `1..n`, and includes both ends"));
        }
        let high = ranged.then(|| self.number()).transpose()?;
        let step = (ranged && self.scanner.eat_word("step")).then(|| self.number()).transpose()?;
        Ok(WrittenRange { low, high, step, span: self.scanner.since(start) })
    }

    pub(super) fn length(&mut self) -> Result<QuantityId> {
        let written = self.written_range(None)?;
        if written.low.0.constant().is_some_and(|low| low < 0) {
            return Err(self.scanner.error(written.low.2, "a length cannot be negative"));
        }
        self.range(written, None)
    }

    /// A range of integers, or of numbers with `decimals`.
    pub(super) fn range(
        &mut self,
        written: WrittenRange,
        decimals: Option<u32>,
    ) -> Result<QuantityId> {
        let low = self.scaled(written.low, decimals, true)?;
        let high = written.high.map(|high| self.scaled(high, decimals, false)).transpose()?;
        if let Some((_, scale, span)) = &written.step
            && decimals.is_some_and(|decimals| *scale > decimals)
        {
            return Err(self
                .scanner
                .error(span.clone(), "the step has more decimals than the values"));
        }
        let step = written.step.map(|step| self.scaled(step, decimals, false)).transpose()?;
        if step.as_ref().and_then(Expr::constant).is_some_and(|step| step < 1) {
            return Err(self.scanner.error(written.span, "the step of a range must be above 0"));
        }
        if let (Some(low), Some(high)) = (low.constant(), high.as_ref().and_then(Expr::constant))
            && low > high
        {
            let [low, high] = [low, high].map(|bound| number::show(bound, decimals.unwrap_or(0)));
            let message = format!("this range is empty: {low} is above {high}");
            return Err(self
                .scanner
                .error(written.span, message)
                .with_help("put the lower bound first"));
        }
        Ok(self.chosen(Bounds { low, high, step, span: written.span }))
    }

    /// A bound in units of the last decimal, rounded into the range.
    fn scaled(
        &self,
        (expr, scale, span): Written,
        decimals: Option<u32>,
        up: bool,
    ) -> Result<Expr> {
        if scale > 0 && decimals.is_none() {
            return Err(self.not_an_integer(span));
        }
        let decimals = decimals.unwrap_or(0);
        let constant = expr.constant().is_some();
        let expr = match decimals.checked_sub(scale) {
            Some(extra) => widen(expr, extra),
            None => {
                let unit = 10i128.pow(scale - decimals);
                let raised = if up { expr.plus(unit - 1) } else { expr };
                Expr::binary(Op::Divide, raised, Expr::Constant(unit))
            }
        };
        if constant && expr.constant().is_none() {
            return Err(self.scanner.error(span, "with its decimals, this overflows 128 bits"));
        }
        Ok(expr)
    }

    pub(super) fn chosen(&mut self, bounds: Bounds) -> QuantityId {
        self.schema.add_quantity(self.slot(), Definition::Chosen(bounds))
    }
}
