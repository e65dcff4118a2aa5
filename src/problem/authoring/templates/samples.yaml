# A list of cases. Text stays as typed. Pairs of files such as 1.in and 1.out work here too.
#
# - name: first
#   input: |
#     3
#     1 2 3
#   output: 6
