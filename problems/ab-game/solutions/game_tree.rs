//! Plays out every move, remembering the rows that it has seen.

use std::collections::HashMap;
use std::io::Read;

type Known = HashMap<(Vec<u8>, u8), bool>;

/// Whether `player`, who is to move, wins.
fn wins(row: Vec<u8>, player: u8, known: &mut Known) -> bool {
    let position = (row, player);
    if let Some(&result) = known.get(&position) {
        return result;
    }
    let row = &position.0;
    let opponent = if player == b'A' { b'B' } else { b'A' };
    let letters = (0..row.len()).filter(|&cell| row[cell] != b'.');
    let result =
        letters.enumerate().filter(|&(_, from)| row[from] == player).any(|(index, from)| {
            let step = if index % 2 == 0 { 1 } else { -1 };
            let path = (1..).map(|distance| from.wrapping_add_signed(step * distance));
            path.take_while(|&to| row.get(to) == Some(&b'.')).any(|to| {
                let mut next = row.clone();
                next.swap(from, to);
                !wins(next, opponent, known)
            })
        });
    known.insert(position, result);
    result
}

fn main() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).expect("the input is text");
    let mut known = Known::new();
    let rows = input.split_whitespace().skip(1);
    let winner = |row: &str| if wins(row.into(), b'A', &mut known) { "A\n" } else { "B\n" };
    print!("{}", rows.map(winner).collect::<String>());
}
