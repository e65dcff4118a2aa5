//! Stress on the bundled games' known wrong approaches.

use super::counterexample;
use crate::scene::{CHECKOUT, Scene, installed};

fn smallest(solution: &str, seed: u32) -> String {
    let command =
        format!("stress '{CHECKOUT}/problems/{solution}' --no-save --seed {seed} --tests 200000");
    counterexample(&Scene::new().json(&command).exits(1))["input"].as_str().unwrap().to_owned()
}

#[test]
fn summing_alternate_digits_fails_on_0011() {
    if installed(&["python3", "rustc"]) {
        assert_eq!(smallest("sum-game/solutions/alternate_digits.py", 1), "0011\n");
    }
}

#[test]
fn each_way_of_counting_pairs_fails_on_a_row_of_the_known_length() {
    if !installed(&["python3", "rustc", "gcc", "node"]) {
        return;
    }
    for (solution, length) in
        [("counts_mixed_pairs.py", 2), ("counts_odd_gaps.c", 4), ("counts_open_pairs.js", 7)]
    {
        let input = smallest(&format!("ab-game/solutions/{solution}"), 1);
        assert_eq!(input.strip_prefix("1\n").map(|row| row.trim().len()), Some(length), "{input}");
    }
}

#[test]
fn half_of_the_chalkboard_rule_is_not_enough() {
    if installed(&["python3", "rustc", "gcc"]) {
        assert_eq!(smallest("chalkboard-xor/solutions/only_parity.py", 1), "1\n0\n");
        assert_eq!(smallest("chalkboard-xor/solutions/only_xor.c", 1), "2\n0 1\n");
    }
}

#[test]
fn the_reference_is_held_to_the_brute_force_on_every_small_row() {
    if installed(&["rustc"]) {
        let command = format!(
            "stress '{CHECKOUT}/problems/ab-game/solutions/nim_pairs.rs' --exhaustive --max-size 7"
        );
        let ran = Scene::new().json(&command).exits(0).says("game_tree.rs").says("at most 7");
        assert_eq!(ran.report()["tests"], (3u32.pow(8) - 3) / 2);
    }
}
