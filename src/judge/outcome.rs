//! What came of one solution on one input.

use super::Trial;
use crate::compare::{Diff, Mismatch};
use crate::diagnostic::{Diagnostic, Fault, Result};
use crate::process::{Blob, Breach, Exit, RunLimits, Usage};
use crate::program::Program;
use crate::results::{CaseResult, Detail};
use crate::text;
use crate::units::millis;
use crate::verdict::Verdict;

const LINES_SHOWN: usize = 12;
const WIDTH_SHOWN: usize = 200;

/// A verdict and the reasons for it.
#[derive(Debug, Clone, PartialEq)]
pub struct Ruling {
    pub verdict: Verdict,
    /// One line, escaped and bounded.
    pub message: Option<String>,
    /// The points that a checker gave.
    pub score: Option<f64>,
    pub diff: Option<Diff>,
    pub hints: Vec<String>,
    /// For JE: what the program at fault said, shown in the place of the solution's error output.
    pub log: Option<String>,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: Option<String>) -> Self {
        Self { verdict, message, score: None, diff: None, hints: Vec::new(), log: None }
    }

    pub fn accepted() -> Self {
        Self::new(Verdict::Accepted, None)
    }

    pub fn wrong(mismatch: Mismatch) -> Self {
        let Mismatch { message, diff, hint } = mismatch;
        Self {
            diff: Some(diff),
            hints: hint.into_iter().collect(),
            ..Self::new(Verdict::WrongAnswer, Some(message))
        }
    }

    /// JE. The error's first line is the message, and the rest its log.
    pub fn of_error(error: &Diagnostic) -> Self {
        let whole = error.to_string();
        let (first, rest) = whole
            .split_once('\n')
            .map_or((whole.as_str(), None), |(first, rest)| (first, Some(rest)));
        Self {
            hints: error.help().map(str::to_owned).into_iter().collect(),
            log: rest.map(|rest| text::head(rest.as_bytes(), 30, WIDTH_SHOWN)),
            ..Self::new(Verdict::JudgeError, Some(text::clip(first.as_bytes(), 400)))
        }
    }

    /// A checker's ruling, or JE for its failure. The run's figures and output then stay in the
    /// report, where they help to see what broke it.
    pub(super) fn or_judge_error(checked: Result<Self>) -> Result<Self> {
        match checked {
            Err(error) if error.fault() == Fault::Harness => Ok(Self::of_error(&error)),
            other => other,
        }
    }

    /// The verdict of a run that broke a limit or crashed. None leaves it to the output.
    pub fn of_run(
        program: &Program,
        usage: &Usage,
        stderr: &[u8],
        limits: &RunLimits,
    ) -> Option<Self> {
        let verdict = match usage.breach {
            Some(Breach::Cpu | Breach::Wall) => Verdict::TimeLimit,
            Some(Breach::Memory) => Verdict::MemoryLimit,
            Some(Breach::Output | Breach::FileSize | Breach::Disk) => Verdict::OutputLimit,
            Some(Breach::Tasks) => Verdict::RuntimeError,
            None if usage.exit == Exit::Code(0) => return None,
            None if program.ran_out_of_memory(stderr) => {
                let heap = crate::units::Bytes::new(
                    limits.memory.get().saturating_sub(program.allowance.memory.get()),
                );
                return Some(Self::new(
                    Verdict::MemoryLimit,
                    Some(format!("asked for more than {heap} of memory")),
                ));
            }
            None => Verdict::RuntimeError,
        };
        Some(Self::new(verdict, Some(usage.describe(limits))))
    }
}

/// A run and the ruling on it.
#[derive(Debug, Clone)]
pub struct Outcome {
    pub ruling: Ruling,
    /// None where the solution was not run.
    pub usage: Option<Usage>,
    /// What it answered. For a pasted function, its result in the problem's notation.
    pub output: Blob,
    pub stderr: Blob,
    /// The end of its dialogue with an interactor, escaped and bounded.
    pub dialogue: Option<String>,
}

impl Outcome {
    pub fn without_run(ruling: Ruling) -> Self {
        Self {
            ruling,
            usage: None,
            output: Blob::default(),
            stderr: Blob::default(),
            dialogue: None,
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.ruling.verdict
    }

    /// As reports hold it. A failure or an unchecked output comes with its detail.
    pub fn result(&self, program: &Program, trial: &Trial<'_>) -> CaseResult {
        let mut result =
            CaseResult::without_run(trial.name, self.verdict(), self.ruling.message.clone());
        if let Some(usage) = &self.usage {
            (result.cpu_ms, result.wall_ms, result.memory_kib) =
                (millis(usage.cpu), millis(usage.wall), usage.memory_kib);
            (result.exit_code, result.signal) = (usage.exit_code(), usage.signal());
        }
        result.score = self.ruling.score;
        result.detail =
            (self.verdict() != Verdict::Accepted).then(|| Box::new(self.detail(program, trial)));
        result
    }

    pub fn detail(&self, program: &Program, trial: &Trial<'_>) -> Detail {
        let excerpt = |bytes: &[u8]| text::head(bytes, LINES_SHOWN, WIDTH_SHOWN);
        let has_no_diff = self.ruling.diff.is_none() && self.dialogue.is_none();
        let shows_output = has_no_diff
            && matches!(
                self.verdict(),
                Verdict::WrongAnswer
                    | Verdict::Unchecked
                    | Verdict::OutputLimit
                    | Verdict::JudgeError
            )
            && self.usage.is_some()
            && !(program.is_function && self.output.is_empty());
        let shows_answer = has_no_diff && self.verdict() == Verdict::WrongAnswer;
        let stderr = super::hints::crash_report(program, &program.localize(&self.stderr));
        Detail {
            input: excerpt(&trial.input),
            input_bytes: trial.input.len() as u64,
            diff: self.ruling.diff.clone(),
            output: shows_output.then(|| excerpt(&self.output)),
            expected: trial
                .answer
                .as_deref()
                .filter(|answer| shows_answer && !answer.is_empty())
                .map(excerpt),
            stderr: self.ruling.log.clone().or(Some(stderr)).filter(|text| !text.is_empty()),
            dialogue: self.dialogue.clone(),
            hints: self.ruling.hints.clone(),
        }
    }
}
