//! `init`, `new` and `list`.

use crate::scene::{Ran, Scene, field};

#[test]
fn the_examples_are_written_and_nothing_is_overwritten() {
    let scene = Scene::new();
    scene.write("my demo/problems/sum-game/statement.md", "mine");
    scene
        .run("init 'my demo' --examples")
        .exits(0)
        .says("cd 'my demo'")
        .says("statement.md is there already");
    assert_eq!(scene.read("my demo/problems/sum-game/statement.md"), "mine");
    let listed = scene.json("list").exits(0).never_says("warning").report();
    assert_eq!(
        field(&listed["problems"], "id"),
        ["ab-game", "ab-game-duel", "chalkboard-xor", "sum-game", "sum-game-move"]
    );
    assert_eq!(listed["problems"][3]["cases"][0], "samples/no-marks");
    scene.run("init 'my demo' --examples").exits(0).says("0 new files");
    scene.write("file", "").run("init file").exits(2).says("file is a file");
}

#[test]
fn a_new_problem_loads_and_takes_cases() {
    let scene = Scene::new();
    scene.run("init").exits(0);
    let mut from_below = scene.command("new 007");
    Ran::from(from_below.current_dir(scene.path("cases")).output().unwrap()).exits(0);
    assert_eq!(scene.json("list").report()["problems"][0]["name"], "007");
    scene
        .run("judge -p 007 --cmd cat")
        .exits(2)
        .says("no cases in cases/007")
        .never_says("with -p");
    scene
        .write("cases/007/samples.yaml", "- {input: 1, output: 1}")
        .run("judge -p 007 --cmd cat")
        .exits(0);
    scene
        .write("problems/007/spec.yaml", "name: mine")
        .run("new 007")
        .exits(2)
        .says("already a problem");
    assert_eq!(scene.read("problems/007/spec.yaml"), "name: mine");
    for id in ["../up", "a/b", "'a b'", ".hidden", "''"] {
        scene.run(&format!("new {id}")).exits(2).says("cannot be a problem's id");
    }
}

#[test]
fn what_the_templates_suggest_is_valid() {
    let scene = Scene::new();
    scene.run("init").exits(0);
    scene.run("new sum").exits(0);
    for (file, heading) in
        [("problems/sum/spec.yaml", 2), ("cases/sum/samples.yaml", 2), ("tribunal.yaml", 1)]
    {
        let text = scene.read(file);
        let lines = text.lines().skip(heading).map(|line| line.strip_prefix("# ").unwrap_or(line));
        scene.write(file, lines.collect::<Vec<_>>().join("\n"));
    }
    for name in [
        "check.cpp",
        "solutions/fast.cpp",
        "solutions/brute.py",
        "solutions/greedy.py",
        "../../lib/a.h",
    ] {
        scene.write(format!("problems/sum/{name}"), "");
    }
    let listed = scene.json("list").exits(0).report();
    assert_eq!(
        listed["problems"][0]["cases"],
        serde_json::json!(["samples/first", "large/1", "large/2", "large/3"])
    );
    scene.case("1", "1", "1").run("judge --cmd cat").exits(0);
}

#[test]
fn a_broken_problem_does_not_hide_the_others() {
    let scene = Scene::new();
    scene.run("list").exits(2).says("tribunal new");
    scene
        .write("problems/good/spec.yaml", "name: Good\nlimits: {time: 500ms}")
        .write("problems/bad/spec.yaml", "nmae: x");
    scene.write("problems/bare/test/1.in", "").write(".git/problems/hidden/spec.yaml", "");
    let ran = scene.run("list").exits(2).says("problems/bad/spec.yaml:1:");
    let rows: Vec<_> = ran
        .stdout
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(rows[1..], ["bare 2 s 256 MiB 1 0", "good 500 ms 256 MiB 0 0 Good"]);
    assert_eq!(scene.run("list -q").stdout, "bare\ngood\n");
}
