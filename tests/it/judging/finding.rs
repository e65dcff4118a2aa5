//! Which problem a command means.

use super::{cat, names};
use crate::scene::{Ran, Scene, field, installed};

const ECHO: &str = "#!/bin/sh\ncat\n";

fn workspace() -> Scene {
    let scene = Scene::new();
    for id in ["one", "two"] {
        scene
            .write(format!("problems/{id}/spec.yaml"), "")
            .script(&format!("problems/{id}/solutions/echo"), ECHO);
        scene.write(format!("cases/{id}/{id}.in"), "1").write(format!("cases/{id}/{id}.out"), "1");
    }
    scene
}

fn judged_in(scene: &Scene, folder: &str, arguments: &str) -> Vec<String> {
    let mut command = scene.command(&format!("judge {arguments} --json -"));
    names(&Ran::from(command.current_dir(scene.path(folder)).output().unwrap()).exits(0))
}

#[test]
fn a_downloaded_folder_needs_nothing_more() {
    if !installed(&["g++"]) {
        return;
    }
    let scene = Scene::new();
    let source = "#include <cstdio>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
    scene.write("main.cpp", source).case("sample-1", "1 2\n", "3\n");
    scene.run("judge main.cpp").exits(0).says("AC").says("sample-1");
    assert_eq!(
        std::fs::read_dir(scene.path("")).unwrap().count(),
        2,
        "nothing is left beside the source"
    );
}

#[test]
fn a_problem_goes_by_id_spec_or_folder() {
    let scene = workspace();
    for problem in [
        "two",
        "problems/two",
        "problems/two/",
        "problems/two/spec.yaml",
        "cases/two",
        "cases/../problems/two",
    ] {
        assert_eq!(judged_in(&scene, "", &format!("--cmd cat -p {problem}")), ["two"]);
    }
    assert_eq!(judged_in(&scene, "problems/one/solutions", "--cmd cat -p two"), ["two"]);
    scene.run("judge --cmd cat -p twoo").exits(2).says("did you mean `two`?");
}

#[test]
fn without_a_flag_the_solutions_folder_decides_and_then_the_current_one() {
    let scene = workspace();
    scene.script("elsewhere/echo", ECHO).write("problems/two/solutions/stray.in", "1");
    scene.write("elsewhere/MANIFEST.in", "");
    assert_eq!(judged_in(&scene, "", "problems/two/solutions/echo"), ["two"]);
    assert_eq!(judged_in(&scene, "problems/one", "../two/solutions/echo"), ["two"]);
    assert_eq!(judged_in(&scene, "problems/one", "../../elsewhere/echo"), ["one"]);
    scene.write("elsewhere/tests/own.in", "1").write("elsewhere/tests/own.out", "1");
    assert_eq!(judged_in(&scene, "problems/one", "../../elsewhere/echo"), ["own"]);
}

#[test]
fn a_workspaces_cases_are_never_one_problem() {
    workspace().run("judge --cmd cat").exits(2).says("no problem is chosen").says("-p one");
    Scene::new().run("judge --cmd cat").exits(2).says("there are no cases in this folder");
}

#[test]
fn problems_of_one_name_keep_their_own_cases() {
    let scene = Scene::new();
    for round in ["r2", "r10"] {
        scene.write(format!("problems/{round}/a/spec.yaml"), "");
        scene.write(format!("cases/{round}/a/{round}.yaml"), "- {input: 1, output: 1}");
    }
    assert_eq!(field(&scene.json("list").report()["problems"], "id"), ["r2/a", "r10/a"]);
    assert_eq!(judged_in(&scene, "", "--cmd cat -p r10/a"), ["r10/1"]);
    scene.run("judge --cmd cat -p a").exits(2).says("several have that name");
}

#[test]
fn saved_counterexamples_stay_when_a_folder_of_cases_appears() {
    let scene = Scene::new();
    scene.write("found/x.in", "1").write("found/x.out", "1");
    assert_eq!(names(&cat(&scene)), ["found/x"]);
    assert_eq!(names(&cat(scene.case("1", "1", "1"))), ["1", "found/x"]);
}

#[test]
fn blanks_and_quotes_in_paths_break_nothing() {
    if !installed(&["g++"]) {
        return;
    }
    let scene = Scene::new();
    scene.write("my dir/it's a.cpp", "#include <cstdio>\nint main() { puts(\"4\"); }\n");
    scene.write(
        "my dir/é $check.cpp",
        "#include <cstdio>\nint main(int, char** v) { return fgetc(fopen(v[2], \"r\")) != '4'; }\n",
    );
    scene.write("my dir/1.in", "").write("my dir/1.out", "5");
    scene.json(r#"judge "my dir/it's a.cpp" --checker 'my dir/é $check.cpp'"#).verdicts(&["AC"]);
}

#[test]
fn a_java_class_need_not_match_its_file() {
    if !installed(&["javac"]) {
        return;
    }
    let scene = Scene::new();
    scene.write(
        "sol.java",
        "public class Main { public static void main(String[] a) { System.out.println(3); } }",
    );
    scene.case("1", "", "3").json("judge sol.java").verdicts(&["AC"]);
}

#[test]
fn a_program_that_cannot_start_says_why() {
    let scene = Scene::new();
    scene.case("1", "1", "1").write("plain", ECHO).script("orphan", "#!/no/such/shell\n");
    scene.run("judge gone.cpp").exits(2).says("No such file");
    for (program, cause) in [("./plain", "chmod"), ("./orphan", "/no/such/shell")] {
        assert_ne!(scene.run(&format!("judge {program}")).says(cause).code, Some(0));
    }
}

#[test]
fn cases_that_belong_to_no_problem_are_named() {
    let scene = workspace();
    scene.write("problems/round/a/spec.yaml", "cases: ../../../cases/shared/a");
    scene.write("problems/round/b/spec.yaml", "").write("problems/linked/spec.yaml", "");
    for folder in ["shared/a", "round/b", "elsewhere"] {
        scene.write(format!("cases/{folder}/1.in"), "1");
    }
    std::os::unix::fs::symlink("elsewhere", scene.path("cases/linked")).unwrap();
    scene.write("cases/README.md", "").write("cases/notes/a.txt", "");
    scene.run("list").exits(0).never_says("warning");

    scene.write("cases/twoo/1.in", "1").write("cases/round/c/a.yaml", "- input: 1");
    scene.write("cases/loose.yaml", "- input: 1");
    for command in ["list", "verify"] {
        let ran = scene.run(command).exits(0).says("move them to cases/two/");
        ["twoo", "round/c", "loose.yaml"]
            .iter()
            .fold(ran, |ran, path| ran.says(&format!("no problem uses the cases in cases/{path}")));
    }
    scene.run("verify one").exits(0).never_says("no problem uses");
}

#[test]
fn cases_in_a_second_place_are_named() {
    let scene = Scene::new();
    scene.case("1", "1", "1").write("a.in", "1").write("a.out", b"\x7fELF");
    cat(&scene).exits(0).never_says("warning");
    scene.write("tests/more.yaml", "- input: 1").write("2.in", "1").write("2.out", "1");
    cat(&scene).says("the cases in tests are not used").says("own folder are not used");
}

#[test]
fn a_contests_folder_is_no_problem_but_those_in_it_are() {
    let scene = Scene::new();
    for id in ["bare/a", "bare/b", "mixed/c", "mixed/d", "mixed/e"] {
        scene.script(&format!("problems/{id}/solutions/echo"), ECHO);
        scene.write(format!("cases/{id}/1.in"), "1");
    }
    scene.write("problems/mixed/d/spec.yaml", "");
    assert_eq!(field(&scene.json("list").report()["problems"], "id"), ["a", "b", "c", "d", "e"]);
}
