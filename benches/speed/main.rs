//! Every speed target, each as a ratio to a peer in the same run. `cargo bench -- NAME` runs a part.

mod cached;
mod functions;
mod judging;
mod measure;
mod packages;
mod search;

use std::process::ExitCode;

use measure::Bench;

type Part = fn(&mut Bench);

fn main() -> ExitCode {
    let parts: [(&str, Part); 5] = [
        ("judging", judging::run),
        ("search", search::run),
        ("functions", functions::run),
        ("cached", cached::run),
        ("packages", packages::run),
    ];
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let mut missed = 0;
    for (name, run) in parts
        .into_iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|part| part == name))
    {
        println!("\n{name}");
        let mut bench = Bench::new();
        run(&mut bench);
        missed += bench.missed();
    }
    println!("\n{missed} missed");
    ExitCode::from(u8::from(missed > 0))
}
