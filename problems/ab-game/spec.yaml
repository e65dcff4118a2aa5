format: 1
name: A-B Game
source: CodeChef ABGAME
limits:
  time: 2s
  memory: 256MiB
input: |
  t: int(1..10^5)
  tests t {
    row: string([.AB], 1..10^5)
  }
  require sum(len(row)) <= 10^6
reference: solutions/nim_pairs.rs
brute: solutions/game_tree.rs
expect:
  solutions/counts_*: WA
  solutions/unpaired_letter.py: RE
generate:
  large: { count: 3, size: max }
