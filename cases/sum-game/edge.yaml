- name: shortest
  input: 00
  output: false
- name: one-mark
  input: 0?
  output: true
- name: only-marks
  input: ????????
  output: false
# The even and the odd positions have equal sums, and the halves do not.
- name: leading-zeros
  input: 0011
  output: true
# And the other way round.
- name: equal-halves
  input: 0101
  output: false
- name: pair-makes-nine
  input: ??90
  output: false
- name: pair-misses-nine
  input: 80??
  output: true
- name: marks-on-the-larger-side
  input: 9??000
  output: true
# One spare mark is worth 4.5, which rounding makes 4.
- name: half-a-pair
  input: 4?
  output: true
