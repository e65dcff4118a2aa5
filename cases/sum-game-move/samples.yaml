- input: 25??
  output: 3 9
- input: "?3295???"
  output: none
