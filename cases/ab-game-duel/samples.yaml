# The interactor decides who won, so no case has an output.
- name: statement
  input: A..B.A.B
- name: one-move
  input: A.
