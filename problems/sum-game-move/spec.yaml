format: 1
name: Sum Game, First Move
source: a variant of LeetCode 1927
limits:
  time: 1s
input: |
  num: string([0-9?], 2..10^5 step 2)
checker: checker.py           # many moves may win
groups:
  small: { points: 30 }
  large: { points: 70, needs: [small] }
reference: solutions/halves.cpp
expect:
  solutions/game_tree.cpp: { verdict: TLE, score: 30 }
  solutions/first_mark.py: { verdict: WA, score: 0 }
generate:
  large: { count: 2, size: max }
