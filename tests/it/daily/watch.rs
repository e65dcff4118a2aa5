//! `judge --watch`.

use super::Session;
use crate::scene::{Scene, installed};

const IDLE: &str = "Watching for changes";

/// Saves as editors do: a new file takes the old one's place.
fn save(scene: &Scene, name: &str, content: &str) {
    scene.script(".draft", content);
    std::fs::rename(scene.path(".draft"), scene.path(name)).unwrap();
}

#[track_caller]
fn round_after(session: &mut Session, scene: &Scene, name: &str, content: &str) -> String {
    save(scene, name, content);
    session.until(&format!("{name} changed"));
    session.until(IDLE)
}

#[test]
fn each_kind_of_save_is_judged_and_errors_are_outlived() {
    if !installed(&["gcc"]) {
        return;
    }
    let scene = Scene::new();
    scene.write(
        "main.c",
        "#include <stdio.h>\n#include \"word.h\"\nint main(void) { puts(WORD); }\n",
    );
    scene.case("1", "", "yes");
    let mut session = Session::start(&scene, "judge main.c --watch --json report.json");
    assert!(session.until(IDLE).contains("CE"));
    let mut after = |name, content| round_after(&mut session, &scene, name, content);
    assert!(after("word.h", "#define WORD \"no\"\n").contains("got `no`"));
    assert!(after("word.h", "#define WORD \"YES\"\n").contains("got `YES`"));
    assert!(after("spec.yaml", "ignore_cas: true").contains("did you mean `ignore_case`?"));
    assert!(after("spec.yaml", "ignore_case: true").contains("1 of 1"));
    assert!(after("test/more.yaml", "- {input: '', output: no}").contains("1 of 2"));
    assert!(after("main.c", "int main(void) { return 3; }").contains("RE"));
    assert_eq!(session.interrupt(), Some(130));
}

#[test]
fn a_save_cancels_the_run_in_progress() {
    let scene = Scene::new();
    scene.case("1", "1", "1").case("2", "2", "2");
    scene.script("run", "#!/bin/sh\nread n\n[ $n = 1 ] || sleep 200\necho $n\n");
    let mut session = Session::start(&scene, "judge ./run --watch --time 100s");
    session.until("AC");
    assert!(round_after(&mut session, &scene, "run", "#!/bin/sh\ncat\n").contains("2 of 2"));
}

#[test]
fn the_last_failures_run_first() {
    let scene = Scene::new();
    scene.case("1", "1", "1").case("2", "2", "0").script("run", "#!/bin/sh\ncat\n");
    let mut session = Session::start(&scene, "judge ./run --watch -j 1 --json report.json");
    session.until(IDLE);
    // Each case now fails with the time at which it ran.
    round_after(&mut session, &scene, "run", "#!/bin/sh\ndate +%s\nsleep 1\n");
    let report: serde_json::Value = serde_json::from_str(&scene.read("report.json")).unwrap();
    let ran_at = |case: usize| {
        let message = report["results"][0]["cases"][case]["message"].as_str().unwrap();
        message.rsplit('`').nth(1).unwrap().parse::<u64>().unwrap()
    };
    assert!(ran_at(1) < ran_at(0), "{report}");
}
