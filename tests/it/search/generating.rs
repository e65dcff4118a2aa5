//! `gen`, a spec's `generate`, and stored cases against the description.

use super::{ARRAY, maximum};
use crate::scene::field;

#[test]
fn a_seed_and_a_size_fix_what_is_printed() {
    let scene = maximum();
    let printed = |flags: &str| scene.run(&format!("gen {ARRAY} {flags}")).exits(0).stdout;
    assert_eq!(printed("--seed 3 --size 5 --count 4"), printed("--seed 3 --size 5 --count 4 -j 1"));
    assert_ne!(printed("--seed 3 --size 5"), printed("--seed 4 --size 5"));
    assert_eq!(printed("--count 4").split("\n\n").count(), 4);
    assert!(printed("--size max").starts_with("100000\n"));
}

#[test]
fn written_inputs_come_with_answers_and_replace_nothing() {
    let scene = maximum();
    scene.case("1", "1\n5\n", "5\n");
    scene
        .run(&format!("gen {ARRAY} --count 3 --out test --reference right.py"))
        .exits(0)
        .says("3 answers");
    assert_eq!(scene.read("test/1.in"), "1\n5\n");
    scene.json("judge right.py").exits(0).case_verdicts(&["AC"; 4]);
}

#[test]
fn a_spec_generates_cases_that_follow_its_description() {
    let scene = maximum();
    let spec = |low| {
        format!(
            "input: 'n: int(1..50); int({low}..-1)[n]'\nreference: right.py\ngenerate:\n  large: {{ count: 2, size: max }}\n"
        )
    };
    scene.write("spec.yaml", spec(-9));
    let ran = scene.json("judge wrong.py").exits(1).case_verdicts(&["WA", "WA"]);
    assert_eq!(field(&ran.report()["results"][0]["cases"], "name"), ["large/1", "large/2"]);
    scene.write("spec.yaml", spec(-1));
    assert_eq!(
        scene.json("judge wrong.py").first_case()["detail"]["input"],
        format!("50\n{}", ["-1"; 50].join(" "))
    );
}

#[test]
fn judge_warns_of_an_invalid_case_and_verify_fails_on_it() {
    let scene = maximum();
    scene
        .write("spec.yaml", "input: |\n  n: int(1..9)\n  a: int(1..9)[n]\nreference: right.py\n")
        .case("zero", "2\n5 0\n", "5\n");
    const REASON: &str = "line 2, value 2 of `a`: 0 is below 1";
    scene.run("judge right.py").exits(0).says(REASON).says("zero.in:2:3");
    scene.run("verify").exits(1).says(REASON);
}

#[test]
fn an_error_in_a_description_points_into_the_spec() {
    let scene = maximum();
    scene.write("spec.yaml", "name: x\ninput: |\n  n: int(1..9)\n  a: int(1..9)[m]\n");
    scene.run("gen").exits(2).says("spec.yaml:4:16").says("unknown name `m`");
}

#[test]
fn an_input_that_falls_short_of_the_largest_size_gets_a_warning() {
    let input = "n: int(1..99); p: perm(n); require sum(p * p) <= 30";
    let ran = maximum().run(&format!("gen --input '{input}' --size max --seed 1")).exits(0);
    ran.says("may fall short of the largest size").says("`require sum(p * p) <= 30`");
}

#[test]
fn a_generator_gets_other_seeds_in_the_series_of_a_neighbouring_seed() {
    let scene = maximum();
    scene.write("gen.sh", "echo $1\n");
    let series = |seed| {
        scene.run(&format!("gen --generator gen.sh --count 3 --seed {seed}")).exits(0).stdout
    };
    let (first, second) = (series(1), series(2));
    assert!(first.starts_with("1\n") && second.starts_with("2\n"));
    assert!(first.lines().all(|seed| second.lines().all(|other| other != seed)), "{first}{second}");
}
