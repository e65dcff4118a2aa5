//! `shrink`, and `judge` suggesting it.

use super::{ARRAY, READ, counterexample, maximum};

#[test]
fn a_large_case_is_cut_down_to_its_cause() {
    let scene = maximum();
    let mut values = vec!["1"; 20_000];
    (values[17], values[9_000], values[19_990]) = ("7", "8", "9");
    scene.case("large", format!("20000\n{}\n", values.join(" ")), "9\n");
    scene.write("three.py", format!("{READ}print(0 if {{7, 8, 9}} <= set(a) else max(a))\n"));
    scene.run("judge three.py").exits(1).says("tribunal shrink");
    let found = counterexample(
        &scene.json(&format!("shrink three.py large --against right.py {ARRAY}")).exits(0),
    );
    assert_eq!(found["input"], "3\n7 8 9\n");
    assert!(found["saved"].as_str().unwrap().starts_with("test/found/"));
    assert!(
        found["original_bytes"].as_u64() > Some(40_000)
            && found["shrink_runs"].as_u64() < Some(600),
        "{found}"
    );
}

#[test]
fn what_cannot_be_shrunk_is_refused() {
    let scene = maximum();
    scene.case("negative", "2\n-3 -4\n", "-3\n").write("invalid.in", "2\n-3\n");
    let shrink = |arguments: &str| scene.run(&format!("shrink {arguments} {ARRAY}")).exits(2);
    shrink("right.py negative").says("passes negative");
    shrink("wrong.py negative").says("--against");
    shrink("wrong.py negativ").says("did you mean `negative`");
    shrink("wrong.py invalid.in --against right.py").says("found 1 value, expected 2");
}

#[test]
fn with_nothing_to_tell_what_is_valid_an_input_is_not_cut() {
    let scene = maximum();
    scene.write("negative.in", "2\n-3 -4\n");
    let ran =
        scene.json("shrink wrong.py negative.in --against right.py").exits(0).says("--validator");
    assert_eq!(counterexample(&ran)["input"], "2\n-3 -4\n");
}

#[test]
fn a_tree_shrinks_in_leetcode_notation() {
    let scene = maximum();
    let program = |join: &str| {
        format!(
            "class Solution:\n    def depth(self, root):\n        return 1 + {join}(self.depth(root.left), self.depth(root.right)) if root else 0\n"
        )
    };
    scene.write("max.py", program("max")).write("min.py", program("min"));
    let flags = "--function 'depth(root: TreeNode) -> int' --input 'root: bintree(0..100, int(-9..9))' --notation leetcode";
    assert_eq!(
        counterexample(&scene.json(&format!("stress min.py --against max.py {flags}")).exits(1))["input"],
        "[0,0]\n"
    );
}

#[test]
fn an_input_is_given_its_final_newline_as_in_judge() {
    let scene = maximum();
    scene.write("strict.sh", "read n && echo $n\n").write("bare.in", "5").write("bare.out", "5");
    scene.run("shrink strict.sh bare.in").exits(2).says("passes bare.in");
}
