//! Plays out every move, remembering the boards that it has seen.

use std::collections::HashMap;
use std::io::Read;

/// Whether the player who is to move wins.
fn wins(board: Vec<u32>, known: &mut HashMap<Vec<u32>, bool>) -> bool {
    if board.iter().fold(0, |xor, number| xor ^ number) == 0 {
        return true;
    }
    if let Some(&result) = known.get(&board) {
        return result;
    }
    let result = (0..board.len()).any(|erased| {
        let mut rest = board.clone();
        rest.remove(erased);
        !wins(rest, known)
    });
    known.insert(board, result);
    result
}

fn main() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).expect("the input is text");
    let board = input.split_whitespace().skip(1).map(|word| word.parse().expect("a number"));
    println!("{}", wins(board.collect(), &mut HashMap::new()));
}
