# Every key is optional, and paths are relative to this file.
# `tribunal schema` prints a JSON Schema of it for your editor.
format: 1
name: {{name}}
limits:
  time: 2s
  memory: 256MiB

## How an output is compared: tokens, lines, exact, unordered or unordered-deep.
# compare: tokens
# ignore_case: true
# tolerance: 1e-6

## Where several answers are right, a program decides.
# checker: check.cpp

## The input, line by line. From this Tribunal validates, generates and shrinks cases.
# input: |
#   n: int(1..10^5)
#   nums: int(-10^9..10^9)[n]
# generate:
#   large: { count: 3, size: max }

## For code pasted from LeetCode, with no main.
# function: "maxSum(nums: int[]) -> long"

## The reference gives the answer wherever a case has none; the brute force checks the reference.
# reference: solutions/fast.cpp
# brute: solutions/brute.py

## `tribunal verify` judges everything in solutions/, and expects AC of what is not listed here.
# expect:
#   solutions/greedy.*: WA
