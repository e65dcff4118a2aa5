- name: closed-pair
  input: |
    1
    AB
  output: B
- name: unequal-heaps
  input: |
    1
    A..BA.B
  output: A
- name: even-gap
  input: |
    1
    A..B
  output: A
- name: three-heaps
  input: |
    1
    A.BB..AA...B
  output: B
- name: spare-move-beats-heaps
  input: |
    1
    B.BA....B
  output: B
- name: spare-moves-cancel
  input: |
    1
    A..AB.BB.
  output: B
- name: dots-between-pairs
  input: |
    1
    ...AB....BA...
  output: B
