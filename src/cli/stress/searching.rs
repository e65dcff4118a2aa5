//! What `stress` and `shrink` share: the progress line, the report and the command that replays.

use std::path::Path;

use crate::cli::Terminal;
use crate::cli::outputs::ReportArgs;
use crate::diagnostic::Result;
use crate::problem::Problem;
use crate::report::text;
use crate::results::{Report, Search};
use crate::stress::{Progress, Searched};
use crate::text::{count, grouped, shell_word};
use crate::units::Bytes;

/// Flags that `judge` does not take, or that a replay is better without.
const WITH_VALUES: [&str; 10] = [
    "--tests",
    "--for",
    "--seed",
    "--max-size",
    "--shard",
    "--generator",
    "--json",
    "--junit",
    "--html",
    "--markdown",
];
const SWITCHES: [&str; 4] = ["--exhaustive", "--no-save", "-q", "--quiet"];

/// A seed for a command that was given none: short enough to type again.
pub fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(std::process::id()) % 1_000_000
}

pub fn show_progress(terminal: &Terminal, progress: Progress) {
    terminal.status(match progress {
        Progress::Building => "building".to_owned(),
        Progress::Searching { tests, elapsed, size } => {
            let rate = grouped((tests as f64 / elapsed.as_secs_f64()) as u64);
            let size =
                if size > 0 { format!(" · size {}", grouped(size as u64)) } else { String::new() };
            format!("{} · {rate} tests/s{size}", count(tests, "test"))
        }
        Progress::Shrinking { bytes, tries } => {
            format!("shrinking: {} after {}", Bytes::new(bytes as u64), count(tries, "run"))
        }
    });
}

/// Shows and writes a report, and gives its exit code.
pub fn finish(
    report: &Report,
    searched: &Searched,
    replay: Option<String>,
    reports: &ReportArgs,
    terminal: &Terminal,
) -> Result<u8> {
    terminal.clear_progress();
    terminal.print(&text::search(report, searched.elapsed, replay.as_deref(), terminal.verbosity));
    reports.write(report, terminal)?;
    Ok(report.exit_code)
}

/// This command line, changed to judge the saved case, or else to repeat the search. `input` is
/// the argument that names the input to shrink.
pub fn replay(
    command: &str,
    problem: &Problem,
    search: &Search,
    input: Option<&Path>,
) -> Option<String> {
    let found = search.counterexample.as_ref()?;
    let mut words: Vec<String> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let position = words.iter().position(|word| word == command)?;
    if let Some(saved) = &found.saved {
        words[position] = "judge".to_owned();
        let input = input.and_then(|input| words.iter().rposition(|word| Path::new(word) == input));
        input.into_iter().for_each(|at| drop(words.remove(at)));
        remove(&mut words, &WITH_VALUES);
        remove(
            &mut words,
            if found.expected.is_some() { &["--against", "--reference"] } else { &[] },
        );
        if problem.function.is_none() {
            remove(&mut words, &["--input"]);
        }
        words.retain(|word| !SWITCHES.contains(&word.as_str()));
        words.extend([
            "--case".to_owned(),
            format!("found/{}", Path::new(saved).file_stem()?.display()),
        ]);
    } else if command == "stress" {
        remove(&mut words, &["--seed"]);
        words.extend(["--seed".to_owned(), search.seed.to_string()]);
    } else {
        return None;
    }
    Some(words.iter().fold("tribunal".to_owned(), |line, word| line + " " + &shell_word(word)))
}

/// Removes flags together with their values.
fn remove(words: &mut Vec<String>, flags: &[&str]) {
    let mut is_value = false;
    words.retain(|word| {
        let was_value = std::mem::replace(&mut is_value, flags.contains(&word.as_str()));
        !was_value && !flags.contains(&word.split('=').next().unwrap_or_default())
    });
}
