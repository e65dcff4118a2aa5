//! Plays out every move. All that matters of a position is how far the left half is ahead and how
//! many marks each half has left.

use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    lead: i32,
    left_marks: u32,
    right_marks: u32,
    alice_moves: bool,
}

fn alice_wins(now: Position, known: &mut HashMap<Position, bool>) -> bool {
    if now.left_marks + now.right_marks == 0 {
        return now.lead != 0;
    }
    if let Some(&result) = known.get(&now) {
        return result;
    }
    let next = Position { alice_moves: !now.alice_moves, ..now };
    let mut moves = Vec::new();
    for digit in 0..=9 {
        if now.left_marks > 0 {
            moves.push(Position { lead: now.lead + digit, left_marks: now.left_marks - 1, ..next });
        }
        if now.right_marks > 0 {
            moves.push(Position {
                lead: now.lead - digit,
                right_marks: now.right_marks - 1,
                ..next
            });
        }
    }
    let mut outcomes = moves.into_iter().map(|position| alice_wins(position, known));
    let result = if now.alice_moves { outcomes.any(|won| won) } else { outcomes.all(|won| won) };
    known.insert(now, result);
    result
}

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).expect("the input is text");
    let (left, right) = line.trim().split_at(line.trim().len() / 2);
    let sum = |half: &str| half.chars().filter_map(|cell| cell.to_digit(10)).sum::<u32>() as i32;
    let marks = |half: &str| half.matches('?').count() as u32;
    let start = Position {
        lead: sum(left) - sum(right),
        left_marks: marks(left),
        right_marks: marks(right),
        alice_moves: true,
    };
    println!("{}", alice_wins(start, &mut HashMap::new()));
}
