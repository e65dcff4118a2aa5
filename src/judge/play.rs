//! Running a solution on one input.

use super::{Judge, Outcome, Ruling, Trial, function};
use crate::diagnostic::Result;
use crate::process::{Captured, RunLimits};
use crate::program::Program;
use crate::verdict::Verdict;

impl Judge<'_> {
    /// Whether a solution's output can serve as the answer.
    pub(super) fn gives_answers(&self) -> bool {
        self.problem.interactor.is_none()
    }

    /// An ordinary run, and the ruling on it.
    pub(super) fn play(
        &self,
        program: &Program,
        trial: &Trial<'_>,
        limits: RunLimits,
    ) -> Result<Outcome> {
        let (mut outcome, has_output) = self.produce(program, trial, limits)?;
        if has_output {
            outcome.ruling = self.check(trial, &outcome.output)?;
        }
        Ok(outcome)
    }

    /// An ordinary run, and whether it gave an output. That output is not checked.
    pub fn produce(
        &self,
        program: &Program,
        trial: &Trial<'_>,
        limits: RunLimits,
    ) -> Result<(Outcome, bool)> {
        let stdin = function::feed(self, program, trial)?;
        let captured = program.capture(&self.toolbox.sandbox, limits, &stdin)?;
        self.interpret(program, trial, captured, limits)
    }

    /// The same for a run that has been made.
    pub fn interpret(
        &self,
        program: &Program,
        trial: &Trial<'_>,
        run: Captured,
        limits: RunLimits,
    ) -> Result<(Outcome, bool)> {
        let answered = match Ruling::of_run(program, &run.usage, &run.stderr, &limits) {
            Some(ruling) => Err(ruling),
            None => function::read(self, program, trial, &run.stdout)?,
        };
        let has_output = answered.is_ok();
        let (ruling, output) = match answered {
            Ok(output) => (Ruling::new(Verdict::Unchecked, None), output),
            Err(ruling) => (ruling, run.stdout),
        };
        Ok((
            Outcome { ruling, usage: Some(run.usage), output, stderr: run.stderr, dialogue: None },
            has_output,
        ))
    }
}
