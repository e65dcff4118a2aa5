"""Right rule, too much memory: keeps a copy of every prefix, and needs only one of them."""


def doubled_worth(part: str) -> int:
    return sum(9 if cell == "?" else 2 * int(cell) for cell in part)


num = input().strip()
prefixes = [num[:length] for length in range(len(num) // 2 + 1)]
alice = 2 * doubled_worth(prefixes[-1]) != doubled_worth(num)
print("true" if alice else "false")
