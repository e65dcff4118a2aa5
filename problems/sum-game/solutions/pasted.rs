// Bob wins exactly when the halves are level with each ? counted as 4.5; here all is doubled.
impl Solution {
    pub fn sum_game(num: String) -> bool {
        let mut lead = 0;
        for (i, c) in num.chars().enumerate() {
            let worth = c.to_digit(10).map_or(9, |digit| 2 * digit as i32);
            lead += if i < num.len() / 2 { worth } else { -worth };
        }
        lead != 0
    }
}
