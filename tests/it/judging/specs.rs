//! What a spec says, and what is wrong with one.

use serde_json::json;

use super::{cat, names};
use crate::scene::Scene;

#[test]
fn a_broken_spec_names_its_line_and_the_remedy() {
    for (text, line, cause) in [
        ("name: x\ntolerence: 1", 2, "did you mean `tolerance`?"),
        ("time_limit: 2s", 1, "`time` under `limits:`"),
        ("limits:\n  tim: 2s", 2, "did you mean `time`?"),
        ("limits:\n  time: fast", 2, "is not a time such as 2s"),
        ("limits:\n  memory: -5", 2, "between 1 byte and"),
        ("limits: 2s", 1, "expected `key: value` entries"),
        ("compare: token", 1, "did you mean `tokens`?"),
        ("tolerance: -1", 1, "is not a tolerance"),
        ("tolerance: 0,001", 1, "is not a tolerance"),
        ("ignore_case: maybe", 1, "`true` or `false`"),
        ("format: 2\nnovelty: 1", 1, "reads format 1 only"),
        ("name: a\nname: b", 2, "given twice"),
        ("name: a\nsource: b: c", 2, "not valid YAML"),
        ("reference: gone.cpp", 1, "there is no program `gone.cpp`"),
        ("cases: gone", 1, "there is no folder `gone`"),
        ("notation: json", 1, "plain, leetcode"),
        ("expect:\n  solutions/a.py: WRONG", 2, "is not a verdict"),
        ("expect:\n  solutions/a.pyy: WA", 2, "did you mean `solutions/a.py`?"),
        ("expect:\n  solutions/[a: WA", 2, "not a valid glob"),
        ("expect:\n  solutions/a.p*: WA\n  solutions/*.py: RE", 3, "expect different things"),
        ("name: x\ninput: |\n  n: int(1..9)\n  a: int(1..9)[m]", 4, "`m`"),
        ("name: x\nfunction: 'f(a: integr) -> int'", 2, "integr"),
        ("function: 'f(a: int) -> int'\nnotation: plain", 1, "only an `input`"),
        ("generate:\n  large: { count: 2 }", 2, "nothing to generate"),
        ("input: int(1..9)\ngenerate:\n  large: { size: huge }", 3, "`max`"),
        ("input: int(1..9)\ngenerate:\n  large: { count: 0 }", 3, "between 1 and 100,000"),
        ("input: int(1..9)\ngenerate:\n  small:", 3, "already called `small/1`"),
    ] {
        let scene = Scene::new();
        scene.write("spec.yaml", text).write("solutions/a.py", "").case("small/1", "1", "1");
        let excerpt = text.lines().nth(line - 1).unwrap();
        scene
            .run("judge --cmd cat")
            .exits(2)
            .says(&format!("spec.yaml:{line}:"))
            .says(excerpt)
            .says(cause);
    }
}

#[test]
fn limits_have_defaults_and_flags_win() {
    let scene = Scene::new();
    scene.case("1", "1", "1").write("spec.yaml", "# nothing yet\n");
    let limits = |flags: &str| {
        scene.json(&format!("judge --cmd cat {flags}")).report()["results"][0]["limits"].take()
    };
    assert_eq!(limits(""), json!({ "time_ms": 2000.0, "memory_kib": 262_144 }));
    scene.write("spec.yaml", "limits: { time: 1.5, memory: 1GiB }\n");
    assert_eq!(limits(""), json!({ "time_ms": 1500.0, "memory_kib": 1_048_576 }));
    assert_eq!(
        limits("--time 500ms --memory 64MB"),
        json!({ "time_ms": 500.0, "memory_kib": 65_536 })
    );
}

#[test]
fn a_compare_flag_sets_the_checker_aside() {
    let scene = Scene::new();
    scene
        .case("1", "1", "2")
        .script("check", "#!/bin/sh\nexit 0\n")
        .write("spec.yaml", "checker: check\n");
    scene.json("judge --cmd cat --tolerance 1e-6").verdicts(&["AC"]).says("have no effect");
    scene.json("judge --cmd cat --compare tokens").verdicts(&["WA"]);
}

#[test]
fn the_cases_key_names_their_folder() {
    let scene = Scene::new();
    scene.case("other", "1", "2").write("data/x.in", "1").write("data/x.out", "1");
    assert_eq!(names(&cat(scene.write("spec.yaml", "cases: data\n")).exits(0)), ["x"]);
}

#[test]
fn solutions_are_the_programs_and_the_closest_expectation_wins() {
    let scene = Scene::new();
    let programs = "a.py bad/b.c bad/c.c bad/slow.c run check.py ../brute.py ../extra.go";
    let others = "README NOTES.md lib.h a.py~ .a.py.swp a.py.orig a.out __pycache__/a.pyc";
    for name in programs.split(' ').chain(others.split(' ')) {
        scene.write(format!("solutions/{name}"), "");
    }
    scene.write(
        "spec.yaml",
        "checker: solutions/check.py\nbrute: ./brute.py\nexpect:\n  solutions/bad/c.c: RE\n  \
         solutions/bad/: WA\n  solutions/bad/slow.*: [TLE, MLE]\n  extra.go: CE\n",
    );
    let listed = scene.json("list").exits(0).report()["problems"][0]["solutions"].take();
    let entry = |name: &str, expected: &[&str]| json!({ "solution": name, "expected": expected });
    let expected = [
        entry("brute.py", &["AC", "TLE", "MLE"]),
        entry("extra.go", &["CE"]),
        entry("solutions/a.py", &["AC"]),
        entry("solutions/bad/b.c", &["WA"]),
        entry("solutions/bad/c.c", &["RE"]),
        entry("solutions/bad/slow.c", &["TLE", "MLE"]),
        entry("solutions/run", &["AC"]),
    ];
    assert_eq!(listed, json!(expected));
}

#[test]
fn a_solution_outside_the_problem_has_one_name_in_every_checkout() {
    let scene = Scene::new();
    let spec = "brute: ../lib/slow.py\nexpect:\n  ../lib/slow.py: TLE\n  ../lib/odd.py: WA";
    scene.write("a/spec.yaml", spec).write("lib/slow.py", "").write("lib/odd.py", "");
    let listed = scene.json("list").exits(0).report()["problems"][0]["solutions"].take();
    let entry = |name: &str, expected: &str| json!({ "solution": name, "expected": [expected] });
    assert_eq!(listed, json!([entry("../lib/odd.py", "WA"), entry("../lib/slow.py", "TLE")]));
}

#[test]
fn a_size_that_a_generator_cannot_take_is_named() {
    let scene = Scene::new();
    scene.write("make.sh", "echo $1");
    scene.write("spec.yaml", "generator: make.sh\ngenerate:\n  large: { size: max }");
    scene.run("list").exits(0).says("spec.yaml:3:").says("has no effect on a generator");
}
