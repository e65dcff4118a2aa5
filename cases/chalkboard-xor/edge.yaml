- name: single-zero
  input: |
    1
    0
  output: true
- name: single-number
  input: |
    1
    7
  output: false
- name: all-equal-odd
  input: |
    5
    5 5 5 5 5
  output: false
- name: all-equal-even
  input: |
    4
    5 5 5 5
  output: true
- name: one-safe-move
  input: |
    4
    9 9 9 0
  output: true
- name: largest-number
  input: |
    3
    65535 32768 32767
  output: true
- name: distinct-bits
  input: |
    11
    1 2 4 8 16 32 64 128 256 512 1024
  output: false
