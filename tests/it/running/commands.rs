//! Executables, `--cmd`, and the flags that choose cases and reports.

use super::{c_program, ok_scene, places};
use crate::scene::{Scene, installed};

#[test]
fn an_executable_runs_as_it_is_and_one_that_cannot_shows_the_systems_error() {
    if !installed(&["gcc"]) {
        return;
    }
    let scene = ok_scene();
    scene.write("main.c", c_program(r#"puts("ok");"#));
    assert!(scene.program("gcc").args(["main.c", "-o", "my binary"]).status().unwrap().success());
    assert_eq!(
        scene.json("judge 'my binary'").exits(0).report()["results"][0]["language"],
        "executable"
    );
    scene
        .json("judge --cmd \"'./my binary' x\" --cmd \"'./my binary' | cat\"")
        .verdicts(&["AC", "AC"]);
    scene
        .write("shut", std::fs::read(scene.path("my binary")).unwrap())
        .run("judge shut")
        .exits(2)
        .says("Permission denied")
        .says("chmod +x shut");
    scene
        .script("foreign", b"\x7fELF\0\0\0\0")
        .json("judge foreign")
        .exits(3)
        .verdicts(&["JE"])
        .says("Exec format error");
}

#[test]
fn commands_and_scripts_find_their_interpreters_files_and_imports() {
    if !installed(&["python3", "node"]) {
        return;
    }
    let scene = ok_scene();
    scene
        .write("word.py", "WORD = 'ok'")
        .write("main.py", "import word\nprint(word.WORD)")
        .write("main.js", "console.log('ok')");
    scene.script("tool", "#!/usr/bin/env python3\nimport word\nprint(word.WORD)");
    let commands = "--cmd 'python3 -O main.py' --cmd 'node main.js' --cmd \"sh -c 'python3 main.py'\" --cmd ./tool";
    for place in places::everywhere().into_iter().filter(|place| !place.is_another_user()) {
        place.run(&scene, &format!("judge tool {commands} --json -")).verdicts(&["AC"; 5]);
    }
    scene.run("judge --cmd 'no-such-program x'").exits(3).says("is not on PATH");
    scene.run("judge --cmd tool").exits(3).says("write ./tool");
    scene.run("judge --cmd \"echo 'open\"").exits(2).says("not closed");
}

#[test]
fn a_command_runs_compiled_java_classes() {
    if !installed(&["javac"]) {
        return;
    }
    let scene = ok_scene();
    scene.write(
        "Main.java",
        "public class Main { public static void main(String[] a) { System.out.println(\"ok\"); } }",
    );
    assert!(scene.program("javac").args(["Main.java", "-d", "."]).status().unwrap().success());
    scene.json("judge --cmd 'java Main' --time 10s").verdicts(&["AC"]);
}

#[test]
fn reading_a_file_beside_the_source_gets_a_hint() {
    if installed(&["gcc"]) {
        let scene = ok_scene();
        scene
            .write("input.txt", "1")
            .write("main.c", c_program(r#"if (freopen("input.txt", "r", stdin)) puts("ok");"#));
        scene.run("judge main.c").exits(1).says("it runs in an empty folder, without input.txt");
    }
}

#[test]
fn case_chooses_by_glob_folder_or_last_name() {
    let scene = Scene::new();
    scene.case("a/1", "1", "1").case("a/2", "2", "2").case("b/big", "3", "4");
    scene.json("judge --cmd cat --case 'a/*'").case_verdicts(&["AC", "AC"]);
    scene.json("judge --cmd cat --case big --case a/2").case_verdicts(&["AC", "WA"]);
    scene.run("judge --cmd cat --case b/bgi").exits(2).says("did you mean `b/big`?");
}

#[test]
fn a_report_never_takes_the_place_of_a_source() {
    let scene = ok_scene();
    scene
        .write("a.py", "print('ok')")
        .run("judge --json a.py --cmd true")
        .exits(2)
        .says("a.py exists and is not a report");
    assert_eq!(scene.read("a.py"), "print('ok')");
    scene.run("judge --cmd true --json test/1.out").exits(2).says("is not a report");
    for flag in ["json", "junit", "html", "markdown"].repeat(2) {
        scene.run(&format!("judge --cmd 'echo ok' --{flag} my-{flag}")).exits(0);
    }
    scene.run("judge --cmd true --json - --html -").exits(2).says("two reports");
    for _ in 0..2 {
        scene.run("judge --cmd 'echo ok' --json out/report.json").exits(0);
    }
    assert!(scene.read("out/report.json").contains("\"AC\""));
}

#[test]
fn pasted_code_with_no_signature_gets_a_hint() {
    if installed(&["python3"]) {
        let scene = ok_scene();
        scene.write("a.py", "class Solution:\n    def f(self, a: List[int]): pass");
        scene.run("judge a.py").exits(1).says("give its signature with --function");
    }
}

#[test]
fn a_solution_is_not_stressed_against_itself() {
    let scene = Scene::new();
    scene
        .write("a.sh", "cat")
        .run("stress a.sh --against ./a.sh --input 'int(1..9)'")
        .exits(2)
        .says("the solution itself");
}

#[test]
fn a_broken_checker_is_shown_the_output_that_broke_it() {
    let scene = ok_scene();
    let case = scene
        .write("check.sh", "exit 99")
        .json("judge --cmd 'echo odd' --checker check.sh")
        .exits(3)
        .first_case();
    assert_eq!((&case["detail"]["output"], &case["exit_code"]), (&"odd".into(), &0.into()));
}

#[test]
fn a_checker_that_crashes_in_any_language_is_je() {
    if !installed(&["ruby", "node", "python3"]) {
        return;
    }
    let scene = ok_scene();
    for (name, code) in [
        ("a.rb", "nil.foo"),
        ("b.sh", "if then"),
        ("c.js", "throw 'oops'"),
        ("d.sh", "set -u; echo $nothing"),
        ("group.py", "raise ExceptionGroup('both', [KeyError(), OSError()])"),
    ] {
        scene
            .write(name, code)
            .json(&format!("judge --cmd 'echo ok' --checker {name}"))
            .exits(3)
            .verdicts(&["JE"]);
    }
    scene.write("e.sh", "echo 'line 3: syntax error in the output' >&2; exit 2");
    scene.json("judge --cmd 'echo ok' --checker e.sh").verdicts(&["WA"]);
}

#[test]
fn a_second_folder_of_cases_is_not_passed_over_in_silence() {
    let scene = ok_scene();
    scene.write("cases/1.in", "").write("cases/1.out", "ok");
    scene.run("judge --cmd 'echo ok'").exits(0).says("the cases in test are not used");
}
