// Alice wins at once if the XOR is 0, and with an even count she always has a safe move.
impl Solution {
    pub fn xor_game(nums: Vec<i32>) -> bool {
        nums.len() % 2 == 0 || nums.iter().fold(0, |all, number| all ^ number) == 0
    }
}
