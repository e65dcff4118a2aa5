format: 1
name: Sum Game
source: LeetCode 1927
limits:
  time: 1s
  memory: 256MiB
input: |
  num: string([0-9?], 2..10^5 step 2)
function: "sumGame(num: string) -> bool"
reference: solutions/halves.rs
brute: solutions/game_tree.rs
expect:
  solutions/*alternate_digits.*: WA
  solutions/every_prefix.py: MLE
generate:
  large: { count: 3, size: max }
