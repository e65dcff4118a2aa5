//! Only what changed runs, and all that changed does.

use super::{DOUBLES, SLIPS, add_case, add_problem, burns, items, workspace};
use crate::scene::{Scene, installed};

/// The results that did not come from the cache, as `SOLUTION:CASE`.
fn fresh(scene: &Scene, arguments: &str) -> Vec<String> {
    let report = scene.json(&format!("verify {arguments}")).report();
    assert!(items(&report["results"]).next().is_some(), "{report:#}");
    let mut fresh = Vec::new();
    for result in items(&report["results"]) {
        let solution = result["solution"].as_str().unwrap().trim_start_matches("solutions/");
        let ran = items(&result["cases"]).filter(|case| case["cached"] == false);
        fresh.extend(ran.map(|case| format!("{solution}:{}", case["name"].as_str().unwrap())));
    }
    fresh
}

/// Checks that `count` results run again, and that they are then kept.
#[track_caller]
fn runs_again(scene: &Scene, count: usize) {
    assert_eq!(fresh(scene, "").len(), count);
    assert_eq!(fresh(scene, ""), [""; 0]);
}

#[test]
fn a_changed_case_or_solution_runs_alone() {
    let scene = workspace("");
    scene.write("problems/double/solutions/wrong.sh", SLIPS);
    runs_again(&scene, 8);
    scene.run("verify").exits(1).says("8 results, 8 cached").says("expected `6`, got `0`");
    scene.write("cases/double/1.in", "1 \n");
    assert_eq!(fresh(&scene, ""), ["right.sh:1", "wrong.sh:1"]);
    scene.write("cases/double/2.out", "5\n");
    assert_eq!(fresh(&scene, ""), ["right.sh:2", "wrong.sh:2"]);
    add_case(&scene, "double/9", 9);
    assert_eq!(fresh(&scene, ""), ["right.sh:9", "wrong.sh:9"]);
    scene.write("problems/double/solutions/wrong.sh", DOUBLES);
    assert_eq!(fresh(&scene, ""), [1, 2, 3, 4, 9].map(|case| format!("wrong.sh:{case}")));
    assert_eq!(fresh(&scene, "--no-cache").len(), 10);
}

#[test]
fn every_setting_that_bears_on_a_verdict_is_in_the_key() {
    let scene = workspace("");
    scene.write("problems/double/check.sh", "exit 0\n");
    runs_again(&scene, 4);
    for spec in [
        "limits: {time: 3s}",
        "limits: {wall: 9s}",
        "limits: {memory: 100MiB}",
        "limits: {output: 1MiB}",
        "compare: exact",
        "ignore_case: true",
        "tolerance: 0.1",
        "checker: check.sh",
    ] {
        scene.write("problems/double/spec.yaml", spec);
        runs_again(&scene, 4);
    }
    scene.write("problems/double/check.sh", "exit 1\n");
    runs_again(&scene, 4);
    scene.json("verify").exits(1).verdicts(&["WA"]);
    scene.write("problems/double/spec.yaml", "checker: {path: check.sh, protocol: kattis}");
    scene.json("verify").exits(3).verdicts(&["JE"]);
}

#[test]
fn a_case_with_no_final_newline_is_validated_once() {
    let scene = workspace("validator: valid.sh\n");
    let log = scene.outside("log");
    scene.write("problems/double/valid.sh", format!("echo >> {log:?}\n"));
    scene.write("cases/double/1.in", "1");
    for _ in 0..2 {
        scene.run("verify --sandbox none").exits(0);
        assert_eq!(std::fs::read(&log).unwrap().len(), 4);
    }
}

#[test]
fn a_changed_interactor_runs_everything_again() {
    let scene = workspace("interactor: talk.sh\n");
    let talk = |factor| format!("read n < \"$1\"; echo $n; read m; [ $m = $((n * {factor})) ]\n");
    scene.write("problems/double/talk.sh", talk(2)).run("verify").exits(0);
    assert_eq!(fresh(&scene, ""), [""; 0]);
    scene.write("problems/double/talk.sh", talk(3)).json("verify").exits(1).verdicts(&["WA"]);
}

#[test]
fn a_changed_reference_runs_the_cases_that_it_answers() {
    let scene = workspace("reference: answer.sh\n");
    scene.write("problems/double/answer.sh", DOUBLES).write("cases/double/open.in", "3 \n");
    runs_again(&scene, 10);
    scene.write("problems/double/answer.sh", SLIPS);
    let mut ran = fresh(&scene, "");
    ran.retain(|run| run.starts_with("right"));
    assert_eq!(ran, ["right.sh:open"]);
}

#[test]
fn a_changed_expectation_runs_nothing_and_still_counts() {
    let scene = workspace("");
    scene.run("verify").exits(0);
    scene.write("problems/double/spec.yaml", "expect: {solutions/right.sh: WA}");
    scene.run("verify").exits(1).says("4 results, 4 cached");
}

#[test]
fn headers_flags_compilers_and_opened_files_are_in_the_key() {
    if !installed(&["gcc"]) {
        return;
    }
    let scene = Scene::new().with_own_cache();
    let main =
        "#include <stdio.h>\n#include \"../../../lib/k.h\"\nint main(void) { printf(\"%d\", K); }";
    scene.write("problems/p/solutions/a.c", main).write("lib/k.h", "#define K 2\n");
    add_case(&scene, "p/1", 1);
    scene.write("problems/p/spec.yaml", "");
    runs_again(&scene, 1);
    scene.write("lib/k.h", "#define K (1 + 1)\n");
    runs_again(&scene, 1);
    scene.write("tribunal.yaml", "languages: {c: {flags: [-O1]}}");
    runs_again(&scene, 1);
    scene.write("tribunal.yaml", "languages: {c: {flags: [-O1], time_factor: 2}}");
    runs_again(&scene, 1);
    scene.write("tribunal.yaml", "languages: {c: {compiler: ./cc}}");
    for script in ["#!/bin/sh\nexec gcc \"$@\"\n", "#!/bin/sh\nexec gcc -DOTHER \"$@\"\n"] {
        scene.script("cc", script);
        runs_again(&scene, 1);
    }
    for table in ["1", "2"] {
        scene.write("data/table", table);
        assert_eq!(fresh(&scene, "--allow-read data"), ["a.c:1"]);
    }
}

#[test]
fn the_sandbox_level_is_in_the_key() {
    let scene = workspace("");
    let is_contained = scene.json("verify").report()["sandbox"] != "none";
    assert_eq!(fresh(&scene, "--sandbox none").len(), if is_contained { 4 } else { 0 });
}

#[test]
fn verdicts_near_the_limit_and_judge_errors_are_not_kept() {
    if !installed(&["gcc"]) {
        return;
    }
    let scene = Scene::new().with_own_cache();
    add_problem(&scene, "p", "limits: {time: 200ms, wall: 60s}\n", 1);
    for (name, ms) in [("under", 160), ("over", 230), ("endless", 9000)] {
        scene.write(format!("problems/p/solutions/{name}.c"), burns(ms));
    }
    add_problem(&scene, "q", "checker: check.sh\n", 1);
    scene.write("problems/q/check.sh", "exit 3\n");
    assert_eq!(fresh(&scene, "").len(), 5);
    assert_eq!(fresh(&scene, "p"), ["over.c:1", "under.c:1"]);
    assert_eq!(fresh(&scene, "q"), ["right.sh:1"]);
}

#[test]
fn the_cache_serves_a_checkout_elsewhere() {
    let spec = "reference: solutions/right.sh\nchecker: check.sh\ninput: 'n: int(1..9)'\n\
                generate: {made: {count: 2}}\n";
    let [first, second] = [(); 2].map(|()| {
        let scene = workspace(spec);
        scene.write("problems/double/check.sh", "exit 0\n");
        scene
    });
    first.run("verify").exits(0);
    std::fs::rename(first.cache(), second.cache()).unwrap();
    drop(first);
    second.run("verify").exits(0).says("6 results, 6 cached");
}

#[test]
fn a_damaged_entry_is_made_again() {
    let scene = workspace("");
    runs_again(&scene, 4);
    let entries = walkdir::WalkDir::new(scene.cache()).into_iter().flatten();
    for entry in entries.filter(|it| it.path().parent().is_some_and(|it| it.ends_with("results"))) {
        std::fs::write(entry.path(), "[[").unwrap();
    }
    runs_again(&scene, 4);
}

#[test]
fn a_brute_force_that_runs_out_of_memory_late_is_kept() {
    if !installed(&["gcc"]) {
        return;
    }
    let scene = Scene::new().with_own_cache();
    let limits = "limits: {time: 500ms, wall: 60s, memory: 32MiB}\n";
    add_problem(&scene, "p", &format!("{limits}brute: solutions/late.c\n"), 1);
    let late = "#include <time.h>\nvolatile char m[48 << 20];\nint main(void) {\n\
                while (clock() < CLOCKS_PER_SEC / 3) {}\n\
                for (int i = 0; i < 48 << 20; i += 512) m[i] = 1; }";
    scene.write("problems/p/solutions/late.c", late);
    runs_again(&scene, 2);
    scene.write("problems/p/spec.yaml", format!("{limits}expect: {{solutions/late.c: MLE}}\n"));
    assert_eq!(fresh(&scene, ""), ["late.c:1"]);
}
