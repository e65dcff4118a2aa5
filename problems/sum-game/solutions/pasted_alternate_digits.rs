// Wrong: it weighs even positions against odd ones, not half against half. It fails on 0011.
impl Solution {
    pub fn sum_game(num: String) -> bool {
        let mut lead = 0;
        for (i, c) in num.chars().enumerate() {
            let worth = c.to_digit(10).map_or(9, |digit| 2 * digit as i32);
            lead += if i % 2 == 0 { worth } else { -worth };
        }
        lead != 0
    }
}
