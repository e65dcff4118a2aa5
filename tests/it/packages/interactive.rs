//! Dialogues, whose verdicts must not depend on a race, and problems of several passes.

use super::*;
use crate::scene::installed;

/// Asks for twice the input, with `@` for the exit codes.
const ASK: &str = r#"n=$(cat "$1"); echo $n
read reply || { echo "no reply" >&2; exit @WRONG; }
[ "$reply" = $((n * 2)) ] || { echo "$reply is not it" >&2; exit @WRONG; }
echo done; exit @RIGHT
"#;

fn dialogue(protocol: &str, cases: u32) -> Scene {
    let (right, wrong) = if protocol == "kattis" { ("42", "43") } else { ("0", "1") };
    let scene = Scene::new();
    let limits = "limits: { time: 300ms, wall: 700ms }";
    scene.write(
        "spec.yaml",
        format!("interactor: {{ path: ask.sh, protocol: {protocol} }}\n{limits}"),
    );
    scene.write("ask.sh", ASK.replace("@RIGHT", right).replace("@WRONG", wrong));
    for n in 1..=cases {
        scene.write(format!("test/{n}.in"), format!("{n}\n"));
    }
    scene
}

#[test]
fn each_way_to_end_has_one_verdict() {
    for protocol in ["testlib", "kattis"] {
        let scene = dialogue(protocol, 8);
        for (code, verdict) in [
            (DOUBLE, "AC"),
            ("read n; echo $((n * 2)); read last; echo more; echo more", "AC"),
            ("exit 0", "WA"),
            (WRONG, "WA"),
            ("echo -1; exit 9", "WA"),
            ("echo -1; read n; read more || exit 9", "WA"),
            ("echo -1; while :; do :; done", "WA"),
            (CRASH, "RE"),
            ("exec >&-; sleep 0.05; exit 9", "RE"),
            ("read n; echo $((n * 2)); exit 9", "RE"),
        ] {
            scene.write("a.sh", code).json("judge a.sh").case_verdicts(&[verdict; 8]);
        }
    }
}

#[test]
fn a_failure_shows_the_end_of_the_dialogue() {
    let scene = dialogue("testlib", 1);
    let ran = scene.write("a.sh", "read n; echo 5").run("judge a.sh").exits(1);
    ran.says("5 is not it").says("judge:    1").says("solution: 5");
}

#[test]
fn a_deadlock_is_tle_with_a_hint_and_a_loop_is_tle_without() {
    let scene = dialogue("kattis", 1);
    scene
        .write("waits.sh", "read n; read more")
        .json("judge waits.sh")
        .verdicts(&["TLE"])
        .says("flush");
    scene.write("loops.sh", ENDLESS).json("judge loops.sh").verdicts(&["TLE"]).never_says("flush");
}

#[test]
fn endless_queries_that_are_never_read_back_end_in_tle() {
    let scene = dialogue("testlib", 1);
    scene.write("a.sh", "yes '? 1'");
    for interactor in ["cat", "while read query; do sleep 0.01; echo no; done"] {
        scene.write("ask.sh", interactor).json("judge a.sh").exits(1).verdicts(&["TLE"]);
    }
}

#[test]
fn a_slow_interactor_costs_the_solution_nothing() {
    if installed(&["python3"]) {
        let scene = dialogue("testlib", 1);
        let slow = "import time\nwhile time.process_time() < 0.9: pass\nprint(4, flush=True)\n\
            exit(input() != '8')\n";
        scene.write("slow.py", slow).write("a.sh", DOUBLE);
        scene.json("judge a.sh --interactor slow.py").exits(0);
    }
}

#[test]
fn a_broken_interactor_is_a_judge_error() {
    let config =
        "validation: custom interactive\nlimits: { time_limit: 0.1, validation_time: 0.2 }\n";
    for code in ["exit 1", "echo 1; kill -SEGV $$", "sleep 20"] {
        let scene = package(config, &["secret/1"]);
        scene.write("output_validators/ask.sh", code);
        scene.json("judge submissions/accepted/double.sh").exits(3).verdicts(&["JE"]);
    }
}

#[test]
fn the_checker_judges_what_a_testlib_interactor_wrote() {
    let scene = dialogue("testlib", 2);
    scene.write("ask.sh", r#"cat "$1"; read reply; echo $reply > "$2""#);
    scene.write("check.sh", r#"cmp "$2" "$3""#).write("right.sh", DOUBLE).write("a.sh", "echo 2");
    let ran = scene.json("judge a.sh --checker check.sh --reference right.sh");
    ran.exits(1).case_verdicts(&["AC", "WA"]);
    scene
        .write("check.sh", CRASH)
        .run("judge a.sh --checker check.sh")
        .exits(3)
        .says("solution: 2");
}

#[test]
fn a_dialogues_result_is_not_kept_once_the_reference_has_changed() {
    let scene = dialogue("testlib", 1);
    scene.write("spec.yaml", "interactor: ask.sh\nchecker: check.sh\nreference: model.sh");
    scene.write("ask.sh", r#"cat "$1"; read reply; echo $reply > "$2""#);
    scene.write("check.sh", r#"cmp "$2" "$3""#).write("solutions/a.sh", DOUBLE);
    scene.write("model.sh", DOUBLE).json("verify").exits(0);
    scene.write("model.sh", WRONG).json("verify").exits(1).verdicts(&["AC", "WA"]);
}

#[test]
fn a_dialogue_can_be_stressed() {
    let scene = dialogue("testlib", 0);
    scene.write("a.sh", "read n; [ $n -lt 7 ] && echo $((n * 2)) || echo 0");
    let ran = scene.json("stress a.sh --input 'n: int(1..50)' --no-save --seed 1").exits(1);
    assert_eq!(ran.report()["counterexample"]["input"], "7\n", "{ran}");
}

/// Has the solution double the input until it is the answer, and counts the passes.
const AGAIN: &str = r#"@SAY read n; [ "$n" = $(($(cat "$1") * 2)) ] || exit 43
echo pass >> "$3/judgemessage.txt"
[ $n = $(cat "$2") ] || echo $n > "$3/nextpass.in"
exit 42
"#;

#[test]
fn passes_go_on_until_the_validator_stops_asking() {
    for (kind, say) in [("multi-pass", ""), ("[interactive, multi-pass]", r#"cat "$1";"#)] {
        let config = |passes| {
            let limits = format!("limits: {{ time_limit: 1, validation_passes: {passes} }}");
            format!("problem_format_version: 2025-09\ntype: {kind}\n{limits}\n")
        };
        let scene = package(&config(3), &["secret/1"]);
        scene
            .write("data/secret/1.ans", "8\n")
            .write("output_validator/a.sh", AGAIN.replace("@SAY", say));
        let ran = scene.json("judge submissions/accepted/double.sh").exits(0);
        assert_eq!(ran.first_case()["message"], "pass / pass / pass");
        scene
            .write("late.sh", double_unless(2, WRONG))
            .json("judge late.sh")
            .verdicts(&["WA"])
            .says("pass 2");
        scene.write("problem.yaml", config(2));
        scene.json("judge submissions/accepted/double.sh").exits(3).says("more passes");
    }
}

#[test]
fn the_dialogue_keeps_the_judges_words_in_sight_and_adds_none() {
    let scene = dialogue("testlib", 1);
    scene
        .write("a.sh", "read n; while :; do echo 99; done")
        .run("judge a.sh")
        .exits(1)
        .says("judge:    1");
    scene
        .write("ask.sh", "echo hello; read reply; echo nudged; exit 1")
        .write("a.sh", "read n; read more");
    scene.run("judge a.sh").exits(1).says("TLE").says("judge:    hello").never_says("nudged");
}

#[test]
fn a_pasted_function_is_refused_a_dialogue() {
    if installed(&["python3"]) {
        let scene = dialogue("testlib", 1);
        scene.write("a.py", "class Solution:\n    def twice(self, n): return 2 * n\n");
        scene.run("judge a.py --function 'twice(n: int) -> int'").exits(2).says("cannot talk");
    }
}
