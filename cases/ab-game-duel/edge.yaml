- name: moves-left
  input: B...A
- name: one-spare-move-more
  input: A...AB..B
- name: three-heaps
  input: A...BB.....AA.......B
- name: spare-moves-tied
  input: B..BA....BB.AA..
