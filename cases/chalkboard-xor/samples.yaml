- name: odd-count
  input: |
    3
    1 1 2
  output: false
- name: even-count
  input: |
    2
    0 1
  output: true
- name: zero-at-once
  input: |
    3
    1 2 3
  output: true
