//! The cache: answers, its size, `clean`, and runs that overlap or are killed.

use std::process::Stdio;
use std::time::Duration;

use super::{c_program, ok_scene};
use crate::scene::{Ran, Scene, installed};

fn bytes_cached(scene: &Scene) -> u64 {
    let files = walkdir::WalkDir::new(scene.cache())
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    files.map(|entry| entry.metadata().unwrap().len()).sum()
}

#[test]
fn an_answer_is_asked_of_the_reference_once_for_each_input_and_version() {
    let scene = Scene::new().with_own_cache();
    let reference = |command: &str| {
        scene
            .script("reference", format!("#!/bin/sh\necho >> {:?}; {command}", scene.path("calls")))
    };
    let judged = |verdict, calls| {
        scene.json("judge --cmd cat --reference reference --sandbox none").verdicts(&[verdict]);
        assert_eq!(scene.read("calls").len(), calls);
    };
    reference("cat").write("1.in", "a\n");
    judged("AC", 1);
    judged("AC", 1);
    scene.write("1.in", "b\n");
    judged("AC", 2);
    reference("echo other");
    judged("WA", 3);
}

#[test]
fn clean_empties_the_cache_and_nothing_else() {
    let scene = ok_scene().with_own_cache();
    scene.write("../cache/mine.txt", "x").write("main.sh", "echo ok").run("judge main.sh").exits(0);
    assert!(bytes_cached(&scene) > 1);
    scene.run("clean").exits(0).says("removed");
    assert_eq!(bytes_cached(&scene), 1);
    scene.run("judge main.sh").exits(0);
}

#[test]
fn it_keeps_itself_under_its_size() {
    let scene = ok_scene().with_own_cache().with_env("TRIBUNAL_CACHE_SIZE", "1MiB");
    for edit in 0..8 {
        scene
            .write("main.sh", format!("echo ok # {edit} {}", "x".repeat(300_000)))
            .run("judge main.sh")
            .exits(0);
        assert!((300_000..1 << 20).contains(&bytes_cached(&scene)));
    }
}

#[test]
fn runs_and_cleans_at_the_same_time_do_not_disturb_each_other() {
    if !installed(&["gcc"]) {
        return;
    }
    let scene = ok_scene().with_own_cache();
    scene.write("main.c", c_program(r#"usleep(100000); puts("ok");"#)).case("2", "", "ok");
    let start = |arguments| {
        scene.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for child in ["judge main.c", "judge main.c", "clean", "judge main.c -j 1", "clean"].map(start)
    {
        Ran::from(child.wait_with_output().unwrap()).exits(0);
    }
}

#[test]
fn a_kill_at_any_moment_leaves_a_cache_that_works() {
    if !installed(&["gcc"]) {
        return;
    }
    let scene = ok_scene().with_own_cache();
    for step in 0..10 {
        scene.write("main.c", c_program(&format!(r#"puts("ok"); // {step}"#)));
        let mut judge = scene.command("judge main.c").stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(step * step * 4));
        judge.kill().and_then(|()| judge.wait()).unwrap();
        scene.run("judge main.c").exits(0);
    }
    assert_eq!(std::fs::read_dir(scene.cache().join("tribunal-v1/drafts")).unwrap().count(), 0);
}

#[test]
fn an_unusable_cache_folder_is_named() {
    let scene = ok_scene().with_own_cache();
    scene
        .write("../cache", "a file")
        .run("judge --cmd true")
        .exits(3)
        .says("cannot use the cache")
        .says("TRIBUNAL_CACHE");
}
