//! One problem's place in a run.

use super::{Options, Watcher};
use crate::diagnostic::{Diagnostic, Fault, Result};
use crate::judge::{Judge, Manner, show_source};
use crate::program::Toolbox;
use crate::results::Finding;
use crate::workers::in_parallel;

pub struct Job<'a> {
    pub toolbox: &'a Toolbox,
    pub options: &'a Options,
    pub watcher: &'a dyn Watcher,
    /// Waits until nothing else is running, and keeps it so until this problem is done.
    pub take_turn: &'a (dyn Fn() + Sync),
    /// Whether this shard does what is done only once for the problem.
    pub is_own: bool,
}

impl Job<'_> {
    /// An error as a finding, which stops no other problem. An interruption stays an error.
    pub fn finding(&self, id: &str, error: Diagnostic) -> Result<Finding> {
        match error.fault() {
            Fault::Interrupted => Err(error),
            Fault::MissingToolchain if self.options.skip_missing => {
                Ok(Finding::new(id, 0, error.context("skipped")))
            }
            Fault::MissingToolchain => {
                let help = error.help().unwrap_or("install it").to_owned();
                Ok(Finding::new(
                    id,
                    3,
                    error.with_help(help + "; --skip-missing goes on without it"),
                ))
            }
            fault => Ok(Finding::new(id, fault.exit_code(), error)),
        }
    }

    /// Takes the turn and builds all of the problem's programs side by side, so that no core waits
    /// for a lone compiler later. What is wrong with a program is reported where it is needed.
    pub fn build_all(&self, judge: &Judge<'_>) -> Result<()> {
        (self.take_turn)();
        let (problem, toolbox) = (judge.problem, self.toolbox);
        let validators = problem.validators.iter().map(|role| &role.source);
        let own = judge.roles().into_iter().map(|(source, _)| source).chain(validators);
        let own = own.map(|source| (source, judge.own_recipe(source)));
        let solutions = problem
            .solutions
            .iter()
            .map(|it| (&it.source, judge.recipe(&it.source, Manner::default())));
        let wanted: Vec<_> = (own.chain(solutions))
            .filter_map(|(source, recipe)| Some((source, recipe.ok()?)))
            .filter(|(_, recipe)| toolbox.needs_compiling(recipe))
            .collect();
        toolbox.prepare_for(&wanted.iter().map(|(_, recipe)| recipe).collect::<Vec<_>>())?;
        in_parallel(toolbox.jobs, wanted.len(), |at| {
            self.watcher.compiling(&show_source(wanted[at].0));
            drop(toolbox.build(&wanted[at].1));
            toolbox.sandbox.check_cancelled()
        })
    }
}
