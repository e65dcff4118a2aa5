//! No process and no temporary file is left, however a run or the judge ends.

use rustix::process::{Pid, Signal, kill_process};

use super::places::{self, Place};
use super::{c_program, eventually, ok_scene, processes_with};
use crate::scene::{Scene, installed};

/// A length of sleep that no other test's process has in its command line.
fn mark(test: u32) -> String {
    format!("100.{test}{:08}", std::process::id())
}

/// Leaves a `sleep` that tries to get away, writes a file, and then does `then`.
fn escaping(test: u32, then: &str) -> Scene {
    let scene = ok_scene();
    let body = format!(
        r#"char mark[64] = ""; scanf("%63s", mark); close(creat("litter", 0644));
        if (!fork()) {{ setsid(); signal(SIGHUP, SIG_IGN); if (!fork()) execlp("sleep", "sleep", mark, NULL); _exit(0); }}
        wait(0); usleep(20000); {then}"#
    );
    scene.write("main.c", c_program(&body)).case("1", mark(test), "ok").write("../tmp/.here", "");
    let tmp = scene.outside("tmp");
    scene.with_env("TMPDIR", tmp.to_str().unwrap())
}

fn is_clean(scene: &Scene, test: u32) -> bool {
    processes_with(&mark(test)).is_empty()
        && std::fs::read_dir(scene.outside("tmp")).unwrap().count() == 1
}

#[test]
#[cfg(target_os = "linux")]
fn children_die_with_their_run() {
    if !installed(&["gcc"]) {
        return;
    }
    for place in places::everywhere() {
        for (then, verdict) in [(r#"puts("ok");"#, "AC"), ("sleep(60);", "TLE")] {
            let scene = escaping(1, then);
            scene.write("spec.yaml", if verdict == "TLE" { "limits: { wall: 200ms }" } else { "" });
            place.run(&scene, "judge main.c --json -").verdicts(&[verdict]);
            assert!(is_clean(&scene, 1));
        }
    }
}

/// Starts a judge, waits until its solution runs, and sends the judge `signal`.
fn signalled(place: Place, test: u32, signal: Signal) -> (Scene, std::process::Output) {
    let scene = escaping(test, "sleep(60);");
    let piped = std::process::Stdio::piped;
    let judge = place
        .command(&scene, "judge main.c --time 30s")
        .stdout(piped())
        .stderr(piped())
        .spawn()
        .unwrap();
    eventually("the solution ran", || !processes_with(&mark(test)).is_empty());
    kill_process(Pid::from_child(&judge), signal).unwrap();
    (scene, judge.wait_with_output().unwrap())
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_is_exit_130_with_nothing_left() {
    if !installed(&["gcc"]) {
        return;
    }
    for place in places::everywhere() {
        let (scene, output) = signalled(place, 2, Signal::INT);
        assert_eq!(output.status.code(), Some(130), "{place:?}");
        assert!(is_clean(&scene, 2), "{place:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_outlives_a_judge_that_gets_sigkill() {
    if !installed(&["gcc"]) {
        return;
    }
    for place in places::everywhere() {
        let (scene, _) = signalled(place, 3, Signal::KILL);
        eventually(&format!("the run ended at {place:?}"), || is_clean(&scene, 3));
    }
}

#[test]
fn a_wrappers_child_and_a_jvm_are_gone_after_tle() {
    let scene = ok_scene();
    scene
        .json(&format!("judge --cmd \"sh -c 'sleep {}; :'\" --time 10ms", mark(4)))
        .verdicts(&["TLE"])
        .says("waiting, not computing");
    assert_eq!(processes_with(&mark(4)), [""; 0]);
    if installed(&["javac"]) {
        scene.case("2", "", "").case("3", "", "");
        scene.write(
            "loop.java",
            "class Survivor7351 { public static void main(String[] a) { for (;;); } }",
        );
        scene.json("judge loop.java --time 300ms").case_verdicts(&["TLE", "TLE", "TLE"]);
        assert_eq!(
            processes_with(&format!("{}", scene.cache().display()))
                .iter()
                .filter(|line| line.ends_with("Survivor7351"))
                .count(),
            0
        );
    }
}
