//! Alice wins at once on an XOR of 0, and otherwise exactly when the count is even.

use std::io::Read;

fn main() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).expect("the input is text");
    let mut numbers = input.split_whitespace().map(|word| word.parse::<u32>().expect("a number"));
    let count = numbers.next().expect("the count");
    let xor = numbers.fold(0, |xor, number| xor ^ number);
    println!("{}", xor == 0 || count % 2 == 0);
}
