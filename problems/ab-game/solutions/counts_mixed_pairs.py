"""Wrong: takes every mixed pair for exactly one move, even a pair with no gap."""

import re
import sys

PAIR = re.compile(r"([AB])(\.*)([AB]?)")


def a_wins(row: str) -> bool:
    lead = mixed = 0
    for letter, gap, partner in PAIR.findall(row):
        if partner and partner != letter:
            mixed += 1
        else:
            lead += len(gap) if letter == "A" else -len(gap)
    return lead + mixed % 2 > 0


print("\n".join("A" if a_wins(row) else "B" for row in sys.stdin.read().split()[1:]))
