//! Bob wins exactly when the halves are level with each `?` counted as 4.5.

/// Twice the half's worth, to stay in integers.
fn doubled_worth(half: &[u8]) -> u64 {
    half.iter().map(|&cell| if cell == b'?' { 9 } else { 2 * u64::from(cell - b'0') }).sum()
}

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).expect("the input is text");
    let num = line.trim().as_bytes();
    let (left, right) = num.split_at(num.len() / 2);
    // An odd number of marks makes one worth odd and the other even, so it needs no test of its own.
    println!("{}", doubled_worth(left) != doubled_worth(right));
}
