//! Pairs the letters. Gaps between equal letters are spare moves, and the others are Nim heaps.

use std::io::Read;

fn a_wins(row: &str) -> bool {
    let mut letters = row.bytes().enumerate().filter(|&(_, cell)| cell != b'.');
    let (mut lead, mut heaps) = (0, 0);
    while let Some((start, letter)) = letters.next() {
        // The end of the row stops an unpaired letter just as a partner of its own kind would.
        let (end, partner) = letters.next().unwrap_or((row.len(), letter));
        let gap = (end - start - 1) as i64;
        match (letter, partner) {
            (b'A', b'A') => lead += gap,
            (b'B', b'B') => lead -= gap,
            _ => heaps ^= gap,
        }
    }
    lead > 0 || lead == 0 && heaps != 0
}

fn main() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).expect("the input is text");
    let rows = input.split_whitespace().skip(1);
    let winners: String = rows.map(|row| if a_wins(row) { "A\n" } else { "B\n" }).collect();
    print!("{winners}");
}
