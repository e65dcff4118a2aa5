//! What `verify` checks, and its exit codes.

use super::{DOUBLES, SLIPS, add_case, add_problem, burns, workspace};
use crate::scene::{Scene, field, installed};

const NO_SUCH_LANGUAGE: &str = "languages:\n  lost:\n    extensions: [lost]\n    \
    interpreter: no-such-interpreter\n    run: \"{interpreter} {source}\"\n";

#[test]
fn a_regression_is_caught() {
    let scene = workspace("");
    scene.run("verify").exits(0).says("1 problem, 1 solution as expected");
    scene.write("problems/double/solutions/right.sh", SLIPS);
    scene.run("verify").exits(1).says("is WA, expected AC").says("expected `6`, got `0`");
}

#[test]
fn a_wrong_solution_that_starts_to_pass_is_a_failure() {
    let scene = workspace("expect:\n  solutions/wrong.sh: WA\n");
    scene.write("problems/double/solutions/wrong.sh", SLIPS);
    scene.json("verify").exits(0).verdicts(&["AC", "WA"]);
    std::fs::remove_file(scene.path("cases/double/3.in")).unwrap();
    scene.run("verify").exits(1).says("solutions/wrong.sh is AC, expected WA");
}

#[test]
fn an_invalid_case_fails_every_time() {
    let scene = workspace("input: 'n: int(1..3)'\n");
    for _ in 0..2 {
        let ran = scene.json("verify").exits(1).says("the case 4 is invalid").verdicts(&["AC"]);
        assert_eq!(field(&ran.report()["findings"], "file"), ["cases/double/4.in"]);
    }
    scene.write("problems/double/spec.yaml", "input: 'n: int(1..4)'\n");
    scene.run("verify").exits(0);
    scene.write("problems/double/spec.yaml", "input: 'n: int(2..4)'\n");
    scene.run("verify").exits(1).says("the case 1 is invalid");
}

#[test]
fn a_changed_validator_is_asked_again() {
    let scene = workspace("validator: valid.sh\n");
    scene.write("problems/double/valid.sh", "exit 0\n").run("verify").exits(0);
    scene.write("problems/double/valid.sh", "read n; [ $n != 2 ] || exit 3\n");
    scene.run("verify").exits(1).says("the case 2 is invalid");
}

#[test]
fn a_stored_answer_is_held_against_the_reference() {
    let scene = workspace("reference: solutions/right.sh\n");
    scene.write("cases/double/2.out", "5\n");
    let ran = scene.json("verify").exits(1).says("disagrees with the stored answer of 2");
    assert_eq!(field(&ran.report()["findings"], "file"), ["cases/double/2.out"]);
}

#[test]
fn one_broken_problem_does_not_stop_the_others() {
    let scene = workspace("");
    add_problem(&scene, "a-typo", "limts: {}\n", 1);
    add_problem(&scene, "b-empty", "", 0);
    scene.json("verify").exits(2).says("did you mean `limits`").says("no cases").verdicts(&["AC"]);
    scene.run("verify double").exits(0).never_says("a-typo");
    scene.run("verify problems").exits(2).says("3 problems");
    scene.run("verify double problems/double/spec.yaml").exits(0).says("ok: 1 problem,");
}

#[test]
fn a_missing_toolchain_fails_unless_it_is_to_be_skipped() {
    let scene = workspace("");
    scene.write("tribunal.yaml", NO_SUCH_LANGUAGE).write("problems/double/solutions/x.lost", "");
    scene.json("verify").exits(3).says("--skip-missing").verdicts(&["AC", "SKIP"]);
    scene.run("verify --skip-missing").exits(0).says("1 solution as expected, 1 skipped");
    std::fs::remove_file(scene.path("problems/double/solutions/right.sh")).unwrap();
    scene.run("verify --skip-missing").exits(2).says("no solution was judged");
}

#[test]
fn a_checker_with_no_toolchain_skips_its_problem() {
    let scene = workspace("");
    add_problem(&scene, "checked", "checker: check.lost\n", 1);
    scene.write("tribunal.yaml", NO_SUCH_LANGUAGE).write("problems/checked/check.lost", "");
    scene.run("verify").exits(3).says("the checker problems/checked/check.lost");
    scene.json("verify --skip-missing").exits(0).verdicts(&["SKIP", "AC"]);
    scene.write("problems/checked/solutions/second.sh", "");
    scene.run("verify --skip-missing").says("skip all 2 solutions: the checker");
    scene.run("verify --skip-missing -v").says("skip solutions/second.sh");
}

#[test]
fn nothing_to_check_is_no_success() {
    Scene::new().run("verify").exits(2).says("there is no problem");
    let scene = workspace("");
    for n in 1..=4 {
        std::fs::remove_file(scene.path(format!("cases/double/{n}.out"))).unwrap();
    }
    scene.json("verify").exits(2).verdicts(&["UNCHECKED"]);
}

#[test]
fn duplicate_cases_get_a_warning_however_they_were_saved() {
    let scene = workspace("");
    add_case(&scene, "double/again", 2);
    scene.write("cases/double/again.in", "2\r\n");
    scene.run("verify").exits(0).says("2 and again have the same input").says("1 warning");
}

#[test]
fn a_close_time_limit_gets_a_warning_and_a_better_one() {
    if !installed(&["gcc"]) {
        return;
    }
    let scene = Scene::new();
    add_problem(&scene, "p", "limits: {time: 400ms, wall: 60s}\n", 1);
    scene.write("problems/p/solutions/close.c", burns(280));
    scene.run("verify").exits(0).says("solutions/close.c, which is").says("a limit of 600 ms");
    let slow = "limits: {time: 230ms, wall: 60s}\nexpect: {solutions/close.c: TLE}\n";
    scene.write("problems/p/spec.yaml", slow);
    scene.run("verify").exits(0).says("slow, takes 12").says("a limit of 150 ms");
    scene.run("verify --time 100ms").exits(0).never_says("warning");
}

#[test]
fn stress_finds_what_the_cases_miss() {
    let spec =
        "input: 'n: int(1..9)'\nreference: solutions/right.sh\nexpect: {solutions/wrong.sh: WA}\n";
    let scene = workspace(spec);
    scene.write("problems/double/solutions/wrong.sh", SLIPS);
    scene.write("problems/double/solutions/other.sh", format!("# another\n{DOUBLES}"));
    let ran = scene.json("verify --stress 300ms").exits(0);
    assert_eq!(
        field(&ran.report()["searches"], "solution"),
        ["solutions/other.sh", "solutions/right.sh"]
    );
    scene.write("problems/double/solutions/other.sh", "read n; echo $((n > 4 ? 0 : n * 2))\n");
    scene.run("verify").exits(0);
    let ran = scene.json("verify --stress 2s").exits(1).says("1 counterexample");
    assert_eq!(ran.report()["searches"][0]["counterexample"]["input"], "5\n");
    assert!(!scene.path("cases/double/found").exists(), "verify changes no file");
}

#[test]
fn a_problem_that_cannot_be_stressed_is_named() {
    workspace("").run("verify --stress 1s").exits(0).says("not stressed");
}
