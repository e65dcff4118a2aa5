"""Wrong: knows who wins, but takes a 9 on the first mark to be as good as any move."""

num = input()
half = len(num) // 2
# A mark is worth 4.5 on average, so count in halves.
values = [9 if mark == "?" else 2 * int(mark) for mark in num]
if "?" in num and sum(values[:half]) != sum(values[half:]):
    print(num.index("?") + 1, 9)
else:
    print("none")
