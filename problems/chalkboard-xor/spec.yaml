format: 1
name: Chalkboard XOR Game
source: LeetCode 810
limits:
  time: 1s
  memory: 256MiB
input: |
  n: int(1..1000)
  nums: int(0..65535)[n]
function: "xorGame(nums: int[]) -> bool"
reference: solutions/xor_or_even.rs
brute: solutions/game_tree.rs
expect:
  solutions/only_*: WA
  solutions/wrapping_counter.go: TLE
generate:
  large: { count: 3, size: max }
