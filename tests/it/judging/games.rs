//! The bundled games: each reference against its brute force on all small inputs.

use crate::scene::{CHECKOUT, Scene, installed};

fn source(game: &str, name: &str) -> String {
    std::fs::read_to_string(format!("{CHECKOUT}/problems/{game}/solutions/{name}")).unwrap()
}

/// Every sequence of these symbols with one of these lengths.
fn sequences(symbols: &[&str], lengths: impl IntoIterator<Item = u32>) -> Vec<String> {
    let base = symbols.len();
    let of_length = |length: u32| {
        let spell = move |number: usize| {
            (0..length).map(|at| symbols[number / base.pow(at) % base]).collect()
        };
        (0..base.pow(length)).map(spell)
    };
    lengths.into_iter().flat_map(of_length).collect()
}

/// The cases have no answers, so the brute force gives them.
fn agree(scene: &Scene, reference: String, brute: String, cases: usize) {
    scene.write("reference.rs", reference).write("brute.rs", brute);
    scene
        .json("judge reference.rs --against brute.rs --time 30s")
        .case_verdicts(&vec!["AC"; cases]);
}

#[test]
fn sum_game_follows_its_game_tree() {
    if !installed(&["rustc"]) {
        return;
    }
    let every = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "?"];
    let strings = [sequences(&every, [2, 4]), sequences(&["0", "4", "5", "9", "?"], [6])].concat();
    // Each program reads one line, so its `main` can be run once for each in one process.
    let repeated = |name| {
        let once = source("sum-game", name).replace("fn main()", "fn once()");
        format!("{once}\nfn main() {{ (0..{}).for_each(|_| once()) }}", strings.len())
    };
    let scene = Scene::new();
    scene.write("all.in", strings.join("\n"));
    agree(&scene, repeated("halves.rs"), repeated("game_tree.rs"), 1);
}

#[test]
fn ab_game_follows_its_game_tree() {
    if !installed(&["rustc"]) {
        return;
    }
    let rows = sequences(&[".", "A", "B"], 1..=10);
    let scene = Scene::new();
    scene.write("all.in", format!("{}\n{}\n", rows.len(), rows.join("\n")));
    agree(&scene, source("ab-game", "nim_pairs.rs"), source("ab-game", "game_tree.rs"), 1);
}

#[test]
fn chalkboard_xor_follows_its_game_tree() {
    if !installed(&["rustc"]) {
        return;
    }
    // The order of the numbers makes no other game.
    let mut boards = sequences(&["0 ", "1 ", "2 ", "3 ", "4 "], 1..=5);
    boards.retain(|board| board.split_whitespace().is_sorted());
    let case = |board: &String| format!("- input: \"{}\\n{board}\"\n", board.len() / 2);
    let scene = Scene::new();
    scene.write("cases/all.yaml", boards.iter().map(case).collect::<String>());
    let [reference, brute] =
        ["xor_or_even.rs", "game_tree.rs"].map(|name| source("chalkboard-xor", name));
    agree(&scene, reference, brute, boards.len());
}

#[test]
fn a_binary_is_judged_by_the_problems_id() {
    if !installed(&["gcc", "rustc"]) {
        return;
    }
    let scene = Scene::new();
    scene.run("init --examples").exits(0);
    let right = source("sum-game", "halves.c");
    for (source, code) in [(right.replace("i < length / 2", "i % 2 == 0"), 1), (right, 0)] {
        scene.write("mine.c", source);
        assert!(
            scene.program("gcc").args(["mine.c", "-o", "my-binary"]).status().unwrap().success()
        );
        let ran = scene.run("judge -p sum-game ./my-binary").exits(code);
        assert_eq!(
            ran.stdout.contains("line 1, token 1: expected `false`, got `true`"),
            code == 1,
            "{ran}"
        );
    }
}

#[test]
fn each_wrong_approach_fails_where_its_statement_says() {
    if !installed(&["gcc", "python3", "node"]) {
        return;
    }
    for (game, solution, case) in [
        ("sum-game", "alternate_digits.py", "leading-zeros"),
        ("ab-game", "counts_mixed_pairs.py", "closed-pair"),
        ("ab-game", "counts_open_pairs.js", "unequal-heaps"),
        ("ab-game", "counts_odd_gaps.c", "even-gap"),
        ("chalkboard-xor", "only_parity.py", "single-zero"),
        ("chalkboard-xor", "only_xor.c", "even-count"),
    ] {
        let path = format!("{CHECKOUT}/problems/{game}/solutions/{solution}");
        Scene::new().json(&format!("judge '{path}' --case {case}")).case_verdicts(&["WA"]);
    }
}
