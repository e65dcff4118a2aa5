"""Alice wins on an odd number of marks, or unless each spare pair of marks makes up 9."""


def digit_sum(half: str) -> int:
    return sum(int(cell) for cell in half if cell != "?")


num = input().strip()
left, right = num[: len(num) // 2], num[len(num) // 2 :]
spare = right.count("?") - left.count("?")
alice = spare % 2 == 1 or digit_sum(left) - digit_sum(right) != 9 * spare // 2
print("true" if alice else "false")
