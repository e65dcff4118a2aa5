//! Stress of pasted functions, which take many calls in one process.

use serde_json::Value;

use crate::measure::{Bench, Target, medians, timed};

const SUM_GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/problems/sum-game");
const ROUNDS: usize = 3;
const LOOP_TESTS: usize = 300;
/// Both sides of the comparison try strings of up to this length.
const SIZE: usize = 10;
/// Strings of 2, 4 and 6 of Sum Game's 11 characters.
const UP_TO_SIX: u64 = 1_786_323;

const GENERATOR: &str = r#"#include <cstdio>
#include <cstdlib>
int main(int, char** argv) {
    srand(atoi(argv[1]));
    for (int n = 2 * (1 + rand() % (SIZE / 2)); n--;) putchar("0123456789?"[rand() % 11]);
    puts("");
}"#;

const PROGRAM: &str = r#"#include <iostream>
#include <string>
using namespace std;
#include "pasted.cpp"
int main() {
    string num;
    cin >> num;
    cout << boolalpha << Solution().sumGame(num) << "\n";
}"#;

/// The extension, the toolchain, and how many times the shell loop's rate is asked of it.
const LANGUAGES: [(&str, &str, f64); 5] = [
    ("cpp", "g++", 1000.0),
    ("rs", "rustc", 1000.0),
    ("py", "python3", 200.0),
    ("java", "javac", 200.0),
    ("js", "node", 200.0),
];

pub fn run(bench: &mut Bench) {
    if !bench.has("g++") {
        return;
    }
    for (extension, ..) in LANGUAGES {
        let code = std::fs::read(format!("{SUM_GAME}/solutions/pasted.{extension}")).unwrap();
        bench.write(format!("pasted.{extension}"), &code);
        bench.write(format!("other.{extension}"), [&code[..], b"\n"].concat());
    }
    bench.write("generator.cpp", GENERATOR);
    bench.write("program.cpp", PROGRAM);
    let build = format!(
        "g++ -O2 -DSIZE={SIZE} generator.cpp -o generator && g++ -O2 program.cpp -o program"
    );
    timed(&mut bench.shell(&build), 0);

    for (extension, toolchain, times) in LANGUAGES {
        if bench.has(toolchain) {
            compare_with_the_loop(bench, extension, times);
        }
    }
    let (seconds, tests) = stress(bench, "cpp", "--exhaustive --max-size 6 --for 10m -j 2");
    assert_eq!(tests, UP_TO_SIX);
    let work = "every Sum Game input up to length 6, two C++ functions";
    bench.check(work, seconds, "s", Target::AtMost(15.0), &format!("{tests} inputs, 2 jobs"));
}

fn compare_with_the_loop(bench: &mut Bench, extension: &str, times: f64) {
    // This builds both, which the shell loop's time leaves out too.
    stress(bench, extension, "--tests 1");
    let mut ours = || {
        let (seconds, tests) = stress(bench, extension, &format!("--for 4s --max-size {SIZE}"));
        tests as f64 / seconds
    };
    let [ours, theirs] = medians(ROUNDS, [&mut ours, &mut || shell_loop(bench)]);
    bench.check(
        &format!("stress, two .{extension} functions"),
        ours / theirs,
        "× the C++ shell loop",
        Target::AtLeast(times),
        &format!("{ours:.0} against {theirs:.0} tests a second"),
    );
}

/// The seconds that a whole `stress` command took, and its number of tests.
fn stress(bench: &Bench, extension: &str, flags: &str) -> (f64, u64) {
    let mut command = bench.tribunal(&format!(
        "stress pasted.{extension} --against other.{extension} --seed 1 --no-save --json - {flags}"
    ));
    let (seconds, output) = timed(command.args(["-p", SUM_GAME]), 0);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    (seconds, report["tests"].as_u64().unwrap())
}

/// Tests a second of the usual loop: a generator, two programs and `cmp`.
fn shell_loop(bench: &Bench) -> f64 {
    let script = format!(
        "for seed in $(seq {LOOP_TESTS}); do
            ./generator $seed > input; ./program < input > a; ./program < input > b; cmp a b || exit 1
        done"
    );
    LOOP_TESTS as f64 / timed(&mut bench.shell(&script), 0).0
}
