//! Polygon packages.

use super::*;
use crate::scene::installed;

/// `judging` are attributes, `testset` is its tests and groups, and each solution is a tag and code.
pub fn polygon(judging: &str, testset: &str, solutions: &[(&str, &str, &str)]) -> Scene {
    let scene = Scene::new();
    let mut listed = String::new();
    for (name, tag, code) in solutions {
        scene.write(format!("solutions/{name}"), code);
        listed += &format!(r#"<solution tag="{tag}"><source path="solutions/{name}"/></solution>"#);
    }
    let xml = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="twice"><judging {judging}><testset name="tests">
  <time-limit>300</time-limit><memory-limit>268435456</memory-limit><test-count>3</test-count>
  <input-path-pattern>tests/%02d</input-path-pattern>
  <answer-path-pattern>tests/%02d.a</answer-path-pattern>
  {testset}
</testset></judging>
<files><resources><file path="files/twice.h"/></resources><executables>
  <executable><source path="files/gen.sh"/></executable>
</executables></files>
<assets><checker type="testlib"><source path="files/check.sh"/></checker>
  <validators><validator><source path="files/valid.sh"/></validator></validators>
  <solutions>{listed}</solutions>
</assets></problem>"#
    );
    scene
        .write("problem.xml", xml)
        .write("tests/01", "1\r\n")
        .write("files/twice.h", "#define TWICE(n) (2 * (n))\n")
        .write("files/gen.sh", "if [ $1 = files ]; then echo 2 > 2; echo 3 > 03; else echo $1; fi")
        .write("files/check.sh", r#"cmp -s "$2" "$3""#)
        .write("files/valid.sh", r#"read n; [ $n -lt 9 ] && [ "$1 $2" = "--testset tests" ]"#);
    scene
}

pub const TESTS: &str = r#"<tests><test method="manual"/>
    <test method="generated" cmd="gen 2"/><test method="generated" cmd="gen 3"/></tests>"#;
const MAIN: (&str, &str, &str) = ("main.sh", "main", DOUBLE);

#[test]
fn missing_tests_and_answers_are_built_and_tags_are_checked() {
    let (wrong, slow) = (double_unless(3, WRONG), double_unless(2, ENDLESS));
    let solutions = [
        MAIN,
        ("wrong.sh", "wrong-answer", &wrong),
        ("slow.sh", "time-limit-exceeded", &slow),
        ("either.sh", "time-limit-exceeded-or-accepted", DOUBLE),
        ("crash.sh", "rejected", CRASH),
        ("bad.sh", "wrong-answer", CRASH),
        ("idle.sh", "do-not-run", CRASH),
    ];
    let scene = polygon("", TESTS, &solutions);
    let ran = scene.json("verify").exits(1);
    only_the_bad_fail(&ran, 6);
    assert_eq!(result_of(&ran, "wrong.sh")["cases"][2]["verdict"], "WA");
    assert_eq!(std::fs::read_dir(scene.path("tests")).unwrap().count(), 1);
}

#[test]
fn a_generator_may_write_several_tests_and_a_broken_one_is_named() {
    let scene =
        polygon("", &TESTS.replace("gen 2", "gen files").replace("gen 3", "gen files"), &[MAIN]);
    scene
        .write("a.sh", double_unless(3, WRONG))
        .json("judge a.sh")
        .case_verdicts(&["AC", "AC", "WA"]);
    scene.write("files/gen.sh", CRASH).run("judge a.sh").exits(3).says("gen.sh files");
}

#[test]
fn groups_score_by_their_policy() {
    let testset = r#"<tests><test method="manual" group="a" points="10"/>
        <test cmd="gen 2" group="b" points="0"/><test cmd="gen 3" group="b" points="90"/></tests>
        <groups><group name="a" points-policy="each-test"/>
        <group name="b" points-policy="complete-group">
        <dependencies><dependency group="a"/></dependencies></group></groups>"#;
    let scene = polygon(r#"treat-points-from-checker-as-percent="true""#, testset, &[MAIN]);
    let score = |code: &str| {
        scene.write("a.sh", code).json("judge a.sh").report()["results"][0]["score"].take()
    };
    assert_eq!(score(DOUBLE), 100.0);
    assert_eq!(score(&double_unless(2, WRONG)), 10.0);
    assert_eq!(score(&double_unless(1, WRONG)), 0.0);
    scene.write("files/check.sh", r#"[ $(cat "$1") = 3 ] || exit 0; echo points 50 >&2; exit 7"#);
    assert_eq!(score(DOUBLE), 55.0);
    let half = r#"[ $(cat "$1") = 3 ] || exit 0; echo "partially correct (50)" >&2; exit 50"#;
    scene.write("problem.xml", scene.read("problem.xml").replace(r#""true""#, r#""false""#));
    scene.write("files/check.sh", half);
    assert_eq!(score(DOUBLE), 55.0);
}

#[test]
fn solutions_may_use_named_files_and_resources() {
    if !installed(&["cc"]) {
        return;
    }
    let main = r#"#include <stdio.h>
        #include "twice.h"
        int main(void) {
            int n;
            return fscanf(fopen("in.txt", "r"), "%d", &n) != 1 || fprintf(fopen("out.txt", "w"), "%d\n", TWICE(n)) < 0;
        }"#;
    let scene =
        polygon(r#"input-file="in.txt" output-file="out.txt""#, TESTS, &[("main.c", "main", main)]);
    scene.write("tests/01.a", "2\n").json("verify").exits(0);
    scene
        .write("a.sh", "echo 2")
        .json("judge a.sh")
        .verdicts(&["WA"])
        .says("did not write out.txt");
}

#[test]
fn a_damaged_package_is_refused_with_its_place() {
    polygon(r#"run-count="2""#, TESTS, &[MAIN]).json("verify").exits(2).says("run-twice");
    polygon("", TESTS, &[]).json("verify").exits(2).says("main solution");
    polygon("", &TESTS.replace("gen 2", "other 2"), &[MAIN])
        .json("verify")
        .exits(2)
        .says("`other`");
    polygon("", "<tests>", &[MAIN]).json("verify").exits(2).says("problem.xml:");
    let scene = polygon("", TESTS, &[MAIN]);
    std::fs::write(scene.outside("01"), "1\n").unwrap();
    scene.write("problem.xml", scene.read("problem.xml").replacen("tests/%02d", "../%02d", 1));
    scene.json("verify").exits(2).says("outside the package");
}

#[test]
fn of_two_formats_in_one_folder_the_named_one_is_read() {
    let scene = polygon("", TESTS, &[MAIN]);
    scene.write("problem.yaml", "").json("verify problem.xml").exits(0).case_verdicts(&["AC"; 3]);
}
