- name: heaps
  input: |
    3
    A.B
    A..B
    A..B.A..B
  output: |
    A
    A
    B
- name: short-rows
  input: |
    9
    .
    A
    A.
    .A
    B.
    AB
    A.A
    B.B
    B.A
  output: |
    B
    B
    A
    B
    B
    B
    A
    B
    A
