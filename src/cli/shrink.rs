//! `tribunal shrink`.

use std::path::{Path, PathBuf};

use super::Terminal;
use super::options::{MachineArgs, ProblemArgs, SolutionArgs};
use super::outputs::ReportArgs;
use super::stress::searching;
use crate::diagnostic::{Diagnostic, Result, suggest};
use crate::judge;
use crate::problem::{Case, Data, Problem};
use crate::program::Toolbox;
use crate::stress::Subject;
use crate::text;

/// Make a failing input as small as it can be, and save it as a case
#[derive(Debug, clap::Args)]
#[command(
    allow_missing_positional = true,
    after_help = "\
Examples:
  tribunal shrink main.cpp large/3          a case of the problem
  tribunal shrink main.cpp big.in --against brute.py --input 'n: int(1..10^5); int(0..9)[n]'"
)]
pub struct Args {
    /// A source file or an executable
    #[arg(value_name = "SOLUTION", required_unless_present = "cmd")]
    path: Option<PathBuf>,
    /// The failing input: a case's name, or a file
    #[arg(value_name = "INPUT")]
    failing: PathBuf,
    /// Do not save the result under found/
    #[arg(long)]
    no_save: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    solution: SolutionArgs,
    #[command(flatten)]
    machine: MachineArgs,
    #[command(flatten)]
    reports: ReportArgs,
}

pub fn run(args: &Args, terminal: &Terminal) -> Result<u8> {
    args.reports.claim(terminal)?;
    let toolbox = args.machine.open()?;
    let mut problem = args.problem.load_to_search(args.path.as_deref(), &toolbox)?;
    let case = find_case(&toolbox, &mut problem, &args.failing)?;
    problem.case_setting = problem.setting_of(&case).clone();
    let subject = Subject {
        toolbox: &toolbox,
        problem: &problem,
        solution: &args.solution.solution(args.path.as_deref(), &problem)?,
        manner: args.solution.manner(),
        watcher: &|progress| searching::show_progress(terminal, progress),
    };
    let answer = case.answer.as_ref().map(judge::load).transpose()?;
    let searched = subject.shrink(&case.name, &judge::load(&case.input)?, answer, !args.no_save)?;
    let report = searched.report("shrink", &toolbox, 0)?;
    let replay = searching::replay("shrink", &problem, &searched.search, Some(&args.failing));
    searching::finish(&report, &searched, replay, &args.reports, terminal)
}

/// The case of that name, else the file with any answer that lies beside it.
fn find_case(toolbox: &Toolbox, problem: &mut Problem, wanted: &Path) -> Result<Case> {
    let is_named = |case: &&Case| Path::new(&case.name) == wanted;
    if wanted.is_file() && !problem.cases.iter().any(|case| is_named(&case)) {
        let beside = ["out", "ans"].map(|extension| wanted.with_extension(extension));
        let answer = beside.into_iter().find(|path| path.is_file() && path != wanted);
        return Ok(Case::new(
            text::show_path(wanted),
            Data::File(wanted.to_owned()),
            answer.map(Data::File),
        ));
    }
    judge::prepare(toolbox, problem)?;
    problem.cases.iter().find(is_named).cloned().ok_or_else(|| {
        let (shown, names): (_, Vec<&str>) = (
            text::show_path(wanted),
            problem.cases.iter().map(|case| case.name.as_str()).collect(),
        );
        let help = if names.is_empty() {
            "check the path and its spelling".to_owned()
        } else {
            suggest(&shown, &names)
        };
        Diagnostic::usage(format!("`{shown}` is neither a case nor a file")).with_help(help)
    })
}
