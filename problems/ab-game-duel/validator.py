"""Accepts a row of 2 to 300 cells that A, moving first, can win."""

import re
import sys


def a_wins(row: str) -> bool:
    lead = heaps = 0
    for first, dots, second in re.findall(r"([AB])(\.*)([AB]?)", row):
        if second in ("", first):
            lead += len(dots) if first == "A" else -len(dots)
        else:
            heaps ^= len(dots)
    return lead > 0 or (lead == 0 and heaps != 0)


text = sys.stdin.read()
if not re.fullmatch(r"[AB.]{2,300}\n", text):
    sys.exit("expected one row of 2 to 300 cells")
if not a_wins(text):
    sys.exit("A cannot win this row")
