- name: no-marks
  input: 5023
  output: false
- name: one-sided
  input: 25??
  output: true
- name: both-sides
  input: ?3295???
  output: false
- name: odd-marks
  input: 2?9??0
  output: true
- name: level-marks
  input: ?329?6
  output: true
