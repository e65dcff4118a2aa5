format: 1
name: A-B Game Duel
source: an interactive variant of CodeChef ABGAME
limits:
  time: 1s
input: |
  row: string([AB.], 2..300)
validator: validator.py       # only rows that A can win
interactor: interactor.py
expect:
  solutions/longest_move.py: WA
generate:
  long: { count: 4, size: max }
