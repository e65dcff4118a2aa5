//! What a failure says, and results that are not what they should be.

use super::{message, problem, python};
use crate::scene::installed;

#[test]
fn a_failure_shows_the_call_and_what_was_printed() {
    if !installed(&["python3"]) {
        return;
    }
    for (spec, input) in [("", "\"0012\""), ("input: 's: string([0-9], 4)'", "0012")] {
        let scene = problem("f(s: string) -> bool", spec);
        scene.case("1", input, "true").write("f.py", python("s", "print('true')\nreturn False"));
        let ran = scene.json("judge f.py").verdicts(&["WA"]).exits(1);
        assert_eq!(message(&ran), "`f(\"0012\")` returned `false`, expected `true`");
        assert_eq!(ran.first_case()["detail"]["stderr"], "true");
    }
}

#[test]
fn a_long_result_is_cut_and_its_difference_placed() {
    if !installed(&["python3"]) {
        return;
    }
    let scene = problem("f(n: int) -> int[]", "");
    scene.case("1", "1000", format!("{:?}", [7; 1000]));
    scene.write("f.py", python("n", "return [7] * (n - 1) + [8]"));
    let message = message(&scene.json("judge f.py"));
    assert!(
        message.ends_with("…`: at [999]: expected `7`, got `8`") && message.len() < 200,
        "{message}"
    );
}

#[test]
fn results_are_taken_as_on_leetcode_or_refused_in_words() {
    if !installed(&["python3"]) {
        return;
    }
    for (kind, body, answer, refusal) in [
        ("bool", "return True", "true", None),
        ("bool", "return 1", "true", None),
        ("ListNode", "return None", "[]", None),
        ("TreeNode", "return None", "[]", None),
        ("long", "return 2**63 - 1", "9223372036854775807", None),
        (
            "long",
            "return 2**64 + 1",
            "1",
            Some("returned `an integer of 65 bits`, which fits no type"),
        ),
        ("bool", "return None", "false", Some("returned `null`, which is not of type bool")),
        ("int", "return '1'", "1", Some("returned `\"1\"`, which is not of type int")),
        ("int", "return 2 / 2", "1", Some("returned `1.00000`, which is not of type int")),
        ("int", "sys.exit(0)", "1", Some("ended the program instead of returning")),
        ("ListNode", "a.next.next = a\nreturn a", "[1,2]", Some("returned a list with a cycle")),
    ] {
        let scene = problem(&format!("f(a: ListNode) -> {kind}"), "");
        scene.case("1", "[1,2]", answer).write("f.py", python("a", body));
        let ran = scene.json("judge f.py").verdicts(&[refusal.map_or("AC", |_| "WA")]);
        if let Some(refusal) = refusal {
            assert_eq!(message(&ran), format!("`f([1,2])` {refusal}"));
            assert!(ran.first_case()["detail"]["output"].is_null(), "{ran}");
        }
    }
}

#[test]
fn a_design_failure_names_the_first_wrong_call() {
    if !installed(&["python3"]) {
        return;
    }
    let scene = problem("class Bag { put(x: int); all() -> int[] }", "compare: unordered");
    let input = "[\"Bag\",\"put\",\"all\",\"put\",\"all\"]\n[[],[1],[],[2],[]]";
    scene.case("1", input, "[null,null,[1,2],null,[1]]").case(
        "2",
        input,
        "[null,null,[1],null,[2,1]]",
    );
    scene.write("bag.py", "class Bag(list):\n def put(s, x): s.append(x)\n def all(s): return s");
    let ran = scene.json("judge bag.py").case_verdicts(&["WA", "AC"]);
    assert_eq!(message(&ran), "call 3 of 5, `all()`, returned `[1]`, expected `[1,2]`");
}

#[test]
fn no_state_carries_over_between_cases() {
    if !installed(&["python3"]) {
        return;
    }
    let scene = problem("f(a: int) -> int", "");
    scene.case("1", "1", "1").case("2", "2", "1").case("3", "3", "1");
    scene.write("f.py", python("a, seen=[]", "seen.append(a)\nreturn len(seen)"));
    scene.json("judge f.py -j 1").case_verdicts(&["AC", "AC", "AC"]);
}
