//! Comparing with a saved report.

use serde_json::Value;

use super::{DOUBLES, SLIPS, add_case, add_problem, burns, items, workspace};
use crate::scene::{Ran, Scene, installed};

/// Each change as `KIND SUBJECT`, with `!` where it fails the run.
fn changes(ran: &Ran) -> Vec<String> {
    let show = |change: &Value| {
        let subject = change["case"].as_str().or(change["solution"].as_str()).unwrap();
        let mark = if change["fails"] == true { "!" } else { "" };
        format!("{} {subject}{mark}", change["kind"].as_str().unwrap())
    };
    items(&ran.report()["changes"]).map(show).collect()
}

#[test]
fn failures_fixes_and_new_and_removed_cases_are_listed() {
    let scene = workspace("expect: {solutions/right.sh: [AC, WA]}");
    add_problem(&scene, "old", "", 1);
    scene.run("verify --json good.json").exits(0);
    scene.run("verify --baseline good.json").exits(0).says("nothing differs");

    scene.write("problems/double/solutions/right.sh", SLIPS);
    scene.run("verify --json bad.json").exits(0);
    let ran = scene.json("verify --baseline good.json").exits(1).says("AC before, now WA");
    assert_eq!(changes(&ran), ["new_failure 3!"]);

    scene.write("problems/double/solutions/right.sh", DOUBLES);
    add_case(&scene, "double/7", 7);
    std::fs::remove_file(scene.path("cases/double/1.in")).unwrap();
    std::fs::remove_dir_all(scene.path("problems/old")).unwrap();
    let expected =
        ["fixed 3", "new_case 7", "removed_case 1", "removed_solution solutions/right.sh"];
    assert_eq!(changes(&scene.json("verify --baseline bad.json").exits(0)), expected);
    assert_eq!(changes(&scene.json("verify double --baseline bad.json").exits(0)), expected[..3]);
}

#[test]
fn a_slowdown_fails_only_beyond_the_allowed_factor() {
    if !installed(&["gcc"]) {
        return;
    }
    let scene = Scene::new();
    add_case(&scene, "p/1", 1);
    scene.write("problems/p/spec.yaml", "limits: {time: 20s}");
    scene.write("problems/p/solutions/a.c", burns(40)).run("verify --json base.json").exits(0);
    scene.write("problems/p/solutions/a.c", burns(160));
    assert_eq!(changes(&scene.json("verify --baseline base.json").exits(0)), ["slower 1"]);
    scene.run("verify --baseline base.json --max-slowdown 10x").exits(0).says("slower");
    let ran = scene.json("verify --baseline base.json --max-slowdown 50%").exits(1);
    assert_eq!(changes(&ran), ["slower 1!"]);

    let hungry = "#include <stdio.h>\nvolatile char m[60 << 20];\n\
                  int main(void) { for (int i = 0; i < 60 << 20; i += 512) m[i] = 1; puts(\"2\"); }";
    scene.write("problems/p/solutions/a.c", hungry);
    let ran = scene.json("verify --baseline base.json").exits(0);
    assert!(changes(&ran).contains(&"more_memory 1".to_owned()), "{ran}");
}

#[test]
fn a_slow_run_that_does_not_repeat_is_no_slowdown() {
    let scene = Scene::new().with_own_cache();
    add_problem(&scene, "p", "limits: {time: 60s}", 1);
    let slow_once =
        "[ -e \"$M\" ] || { touch \"$M\"; i=0; while [ $i -lt 150000 ]; do i=$((i+1)); done; }";
    let marker = scene.outside("marker");
    scene.run("verify --sandbox none --json base.json").exits(0);
    scene.write(
        "problems/p/solutions/right.sh",
        format!("M='{}'\n{slow_once}\n{DOUBLES}", marker.display()),
    );
    let ran = scene.json("verify --sandbox none --baseline base.json --max-slowdown 2").exits(0);
    assert!(marker.exists() && changes(&ran).is_empty(), "{ran}");
}

#[test]
fn a_baseline_that_cannot_serve_is_refused_before_anything_runs() {
    let scene = workspace("");
    scene.run("verify --shard 1/2 --json half.json").exits(0);
    scene.write("cut.json", &scene.read("half.json")[..200]);
    for (file, cause) in
        [("none", "cannot read"), ("half", "only shard 1/2"), ("cut", "ends too soon")]
    {
        scene
            .run(&format!("verify --baseline {file}.json"))
            .exits(2)
            .says(cause)
            .never_says("right.sh  AC");
    }
    scene.run("verify --max-slowdown 2").exits(2).says("--baseline");
}
