//! Cases in both notations, for functions and whole programs.

use super::{message, problem, python};
use crate::scene::{Scene, installed};

#[test]
fn a_case_may_be_typed_as_in_a_statement_also_for_a_whole_program() {
    if !installed(&["python3"]) {
        return;
    }
    let scene = Scene::new();
    scene.case("1", "[2,7]\n9\n", "[2, 7, 9]").case("2", "Input: k = 1, a = [ ]", "Output: [1]");
    scene.write("function.py", python("a, k", "print('noise')\nreturn a + [k]"));
    scene.write("program.py", "print(eval(input()) + [int(input())])");
    let judge = "judge function.py program.py --function 'f(a: int[], k: int) -> int[]'";
    scene.json(judge).verdicts(&["AC", "AC"]).exits(0);
}

#[test]
fn in_plain_notation_arguments_come_from_the_description_by_name() {
    if !installed(&["python3"]) {
        return;
    }
    let input = "input: 'n: int(1..9), k: int(0..9); a: int(0..9)[n]'";
    let scene = problem("f(a: int[], k: int) -> int[][]", input);
    scene.case("1", "2 5\n1 2\n", "1 2\n5\n");
    scene.write("function.py", python("a, k", "return [a, [k]]"));
    scene.write("program.py", "k = input().split()[1]\nprint(input())\nprint(k)");
    scene.json("judge function.py program.py --compare lines").verdicts(&["AC", "AC"]);
}

#[test]
fn style_overrides_what_the_code_looks_like() {
    if !installed(&["python3"]) {
        return;
    }
    let scene = problem("f(a: int) -> int", "");
    let both = python("a", "return a") + "if __name__ == '__main__':\n    print(input() + '0')\n";
    scene.case("1", "4", "4").write("both.py", both);
    scene.json("judge both.py").verdicts(&["WA"]);
    scene.json("judge both.py --style function").verdicts(&["AC"]);
    scene.write("function.py", python("a", "return a"));
    scene.json("judge function.py --style program").verdicts(&["WA"]);
}

#[test]
fn a_lone_string_survives_yaml_taking_its_quotes() {
    if !installed(&["python3"]) {
        return;
    }
    let scene = problem("f(s: string) -> string", "");
    let cases = r#"[{input: "007", output: "700"}, {input: "[]", output: '"]["'}, {input: "", output: ""}]"#;
    scene.write("cases/all.yaml", cases).write("f.py", python("s", "return s[::-1]"));
    scene.json("judge f.py").case_verdicts(&["AC", "AC", "AC"]);
}

#[test]
fn doubles_have_leetcodes_tolerance_unless_the_spec_has_its_own() {
    if !installed(&["python3"]) {
        return;
    }
    let scene = problem("f(x: double) -> double", "");
    scene.case("1", "1", "0.33333").case("2", "1", "0.3333").case("3", "-1", "0.00000");
    scene.write("f.py", python("x", "return x / 3 if x > 0 else nan"));
    scene.json("judge f.py").case_verdicts(&["AC", "WA", "WA"]);
    scene.json("judge f.py --tolerance 1e-3").case_verdicts(&["AC", "AC", "WA"]);
    scene.json("judge f.py --tolerance 1e-9").case_verdicts(&["WA", "WA", "WA"]);
}

#[test]
fn unordered_applies_to_array_items() {
    if !installed(&["python3"]) {
        return;
    }
    let scene = problem("f(a: int[][]) -> void", "");
    scene.case("1", "[[1],[2,3]]", "[[1],[2,3]]").case("2", "[[1],[2,3]]", "[[1],[3,2]]");
    scene.write("f.py", python("a", "a.reverse()\nreturn 7"));
    let ran = scene.json("judge f.py").case_verdicts(&["WA", "WA"]).says("--compare unordered");
    assert_eq!(message(&ran), "`f([[1],[2,3]])` left `[[2,3],[1]]`, expected `[[1],[2,3]]`");
    scene.json("judge f.py --compare unordered").case_verdicts(&["AC", "WA"]);
    scene.json("judge f.py --compare unordered-deep").case_verdicts(&["AC", "AC"]);
}

#[test]
fn a_function_can_be_the_reference_and_face_a_checker() {
    if !installed(&["python3"]) {
        return;
    }
    let scene = problem("f(a: int[]) -> int", "reference: first.py");
    scene.write("test/1.in", "a = [4, 5]").write("first.py", python("a", "return a[0]"));
    scene
        .write("last.py", python("a", "return a[-1]"))
        .write("sum.py", python("a", "return sum(a)"));
    scene.json("judge first.py last.py").verdicts(&["AC", "WA"]);
    let is_item = "import json, sys\nsys.exit(json.load(open(sys.argv[2])) not in json.load(open(sys.argv[1])))";
    scene.write("check.py", is_item);
    scene.json("judge last.py sum.py --checker check.py").verdicts(&["AC", "WA"]);
}

#[test]
fn a_case_that_does_not_fit_the_signature_is_an_error_not_a_verdict() {
    if !installed(&["python3"]) {
        return;
    }
    let scene = problem("f(head: ListNode) -> ListNode", "");
    scene.write("f.py", python("head", "return head")).case("1", "[8]", "Intersected at '8'");
    scene.run("judge f.py").exits(2).says("the answer is not a value").says("`checker`");
    scene.case("1", "head = [8, true]", "[8]");
    scene.run("judge f.py").exits(2).says("1.in:1:12").says("`head[1]`: expected an int");
    scene.run("judge f.py --function 'f(head: Node) -> int'").exits(2).says("unknown type `Node`");
}
