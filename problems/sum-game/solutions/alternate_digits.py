"""Wrong: applies the rule to the even and the odd positions, not to the two halves."""


def digit_sum(part: str) -> int:
    return sum(int(cell) for cell in part if cell != "?")


num = input().strip()
even, odd = num[0::2], num[1::2]
spare = odd.count("?") - even.count("?")
alice = spare % 2 == 1 or digit_sum(even) - digit_sum(odd) != 9 * spare // 2
print("true" if alice else "false")
