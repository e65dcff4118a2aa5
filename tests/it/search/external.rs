//! Generators and validators that are programs.

use super::{ARRAY, READ, counterexample, maximum};
use crate::scene::Scene;

const GENERATOR: &str = "\
import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(4, 9)
print(n)
print(*(random.randint(-9, 1) for _ in range(n)), end='')
";

fn scene() -> Scene {
    let scene = maximum();
    scene.write("gen.py", GENERATOR);
    scene.write("valid.py", format!("import sys\ntry:\n    exec({READ:?})\nexcept Exception:\n    sys.exit(1)\nsys.exit(not (2 <= n == len(a) and a[0] != a[1]))\n"));
    scene
}

fn smallest(flags: &str) -> String {
    let ran = scene()
        .json(&format!("stress wrong.py --against right.py --seed 1 --for 60s {flags}"))
        .exits(1);
    counterexample(&ran)["input"].as_str().unwrap().to_owned()
}

#[test]
fn a_generator_alone_gives_the_smallest_of_its_own_inputs() {
    let input = smallest("--generator gen.py");
    assert!(["4", "5"].contains(&&input[..1]) && input.ends_with('\n'), "{input}");
}

#[test]
fn a_description_shrinks_a_generators_input() {
    assert_eq!(smallest(&format!("--generator gen.py {ARRAY}")), "1\n-1\n");
}

#[test]
fn a_validator_alone_lets_tokens_be_dropped() {
    let input = smallest("--generator gen.py --validator valid.py");
    assert!(["2\n-1 -2\n", "2\n-2 -1\n"].contains(&input.as_str()), "{input}");
}

#[test]
fn a_validator_filters_what_is_generated_enumerated_and_shrunk() {
    let flags = "--input 'n: int(2..9); int(-9..9)[n]' --validator valid.py";
    assert_eq!(smallest(flags), "2\n-1 -2\n");
    let ran = scene().json(&format!("stress right.py {flags} --exhaustive --max-size 1")).exits(0);
    assert_eq!(ran.says("rejected 3").report()["tests"], 6);
    let printed = scene()
        .run("gen --input 'int(2..2); int(0..1)[2]' --validator valid.py --count 6")
        .exits(0)
        .stdout;
    assert!(printed.lines().all(|line| ["2", "0 1", "1 0", ""].contains(&line)), "{printed}");
}

#[test]
fn a_broken_generator_is_named() {
    let scene = scene();
    scene
        .write("crash.py", "raise ValueError('no seed')\n")
        .write("short.py", "print(3)\nprint(1)\n");
    scene.run("stress right.py --generator crash.py").exits(3).says("crash.py").says("no seed");
    scene
        .run(&format!("stress right.py --generator short.py {ARRAY}"))
        .exits(3)
        .says("short.py")
        .says("expected 3");
}
