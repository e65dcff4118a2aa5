//! Every verdict from a real program, and what a person sees of it.

use super::names;
use crate::scene::{Scene, installed};

/// Does what its input says.
const OBEDIENT: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(void) {
    volatile char *memory;
    switch (getchar()) {
    case 't': puts("wrong"); fflush(stdout); for (volatile int on = 1; on;) {}
    case 'm': memory = malloc(200 << 20); for (int i = 0; i < 200 << 20; i += 4096) memory[i] = 1; break;
    case 'o': for (int i = 0; i < 1 << 20; i++) puts("0123456789"); break;
    case 'r': fputs("giving up\n", stderr); return 7;
    case 'w': puts("wrong"); return 0;
    }
    puts("right");
}"#;

#[test]
fn each_verdict_comes_from_a_real_run() {
    if !installed(&["gcc"]) {
        return;
    }
    let scene = Scene::new();
    scene
        .write("main.c", OBEDIENT)
        .write("spec.yaml", "limits: { time: 500ms, memory: 32, output: 1 }");
    for (index, order) in ["a", "w", "t", "m", "o", "r"].into_iter().enumerate() {
        scene.case(&index.to_string(), order, "right\n");
    }
    scene.write("test/6.in", "a");
    let ran = scene.json("judge main.c").exits(1).verdicts(&["WA"]);
    ran.case_verdicts(&["AC", "WA", "TLE", "MLE", "OLE", "RE", "UNCHECKED"]).says("giving up");
    scene
        .json("judge main.c --fail-fast --case [01] --case 5")
        .case_verdicts(&["AC", "WA", "SKIP"]);
    scene.script("crash", "#!/bin/sh\nexit 9\n");
    scene.json("judge main.c --case 6 --reference ./crash").exits(3).verdicts(&["JE"]);
    scene.write("main.c", "int main(void) { return undeclared; }");
    scene.json("judge main.c").exits(1).verdicts(&["CE"]).says("main.c:1").says("undeclared");
}

#[test]
fn several_solutions_stand_side_by_side() {
    let scene = Scene::new();
    scene.case("same", "a", "a").case("upper", "a", "A");
    scene.script("echo", "#!/bin/sh\ncat\n").script("shout", "#!/bin/sh\ntr a A\n");
    let ran = scene.run("judge ./echo ./shout").exits(1);
    let row = |case: &str| {
        let line = ran.stdout.lines().find(|line| line.trim_start().starts_with(case)).unwrap();
        line.split_whitespace().filter(|word| ["AC", "WA"].contains(word)).collect::<Vec<_>>()
    };
    assert_eq!([row("same"), row("upper")], [["AC", "WA"], ["WA", "AC"]], "{ran}");
}

#[test]
fn hundreds_of_cases_are_folded_but_all_reported() {
    let scene = Scene::new();
    let case = |n: u32| format!("- {{input: {n}, output: {}}}\n", if n == 250 { 0 } else { n });
    scene.write("cases/all.yaml", (1..=300).map(case).collect::<String>());
    let ran = scene.json("judge --cmd cat").exits(1).says("299 of 300");
    assert!(ran.stderr.lines().count() < 40 && ran.stderr.contains("all/250"), "{ran}");
    assert_eq!(names(&ran).len(), 300);
}

#[test]
fn colour_is_for_those_who_want_it() {
    let scene = Scene::new();
    scene.case("1", "1", "2").run("judge --cmd cat").never_says("\x1b");
    scene.run("judge --cmd cat --color always").says("\x1b[");
    let forced = scene.with_env("CLICOLOR_FORCE", "1");
    forced.run("judge --cmd cat").says("\x1b[");
    forced.with_env("NO_COLOR", "1").run("judge --cmd cat").never_says("\x1b");
}
