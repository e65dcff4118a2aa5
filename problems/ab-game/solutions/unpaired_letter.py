"""Crashes on an odd number of letters: it expects each letter to have a partner."""

import sys


def a_wins(row: str) -> bool:
    letters = [at for at, cell in enumerate(row) if cell != "."]
    lead = heaps = 0
    for index in range(0, len(letters), 2):
        start, end = letters[index], letters[index + 1]
        gap = end - start - 1
        if row[start] != row[end]:
            heaps ^= gap
        else:
            lead += gap if row[start] == "A" else -gap
    return lead > 0 or (lead == 0 and heaps != 0)


print("\n".join("A" if a_wins(row) else "B" for row in sys.stdin.read().split()[1:]))
