"""Accepts any winning move. Speaks the testlib protocol: `checker INPUT OUTPUT ANSWER`."""

import re
import sys
from pathlib import Path
from typing import NoReturn


def finish(code: int, message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(code)


def bob_wins_moving(lead: int, left: int, right: int) -> bool:
    """`lead` is the left sum less the right one; `left` and `right` count the marks."""
    if (left + right) % 2 == 0:
        # Alice has the last move, if there is one, and can always unbalance the sums with it.
        return left + right == 0 and lead == 0
    # Bob must leave marks that pair up: each pair on one side adds 9 to that side.
    return any(
        (left > 0 and 2 * (lead + digit) == 9 * (right - left + 1))
        or (right > 0 and 2 * (lead - digit) == 9 * (right - 1 - left))
        for digit in range(10)
    )


def winning_moves(num: str) -> set[tuple[bool, int]]:
    """Each is whether it is in the left half, and its digit."""
    halves = num[: len(num) // 2], num[len(num) // 2 :]
    sums = [sum(map(int, half.replace("?", ""))) for half in halves]
    lead, left, right = sums[0] - sums[1], halves[0].count("?"), halves[1].count("?")
    moves = set()
    for digit in range(10):
        if left > 0 and not bob_wins_moving(lead + digit, left - 1, right):
            moves.add((True, digit))
        if right > 0 and not bob_wins_moving(lead - digit, left, right - 1):
            moves.add((False, digit))
    return moves


def main() -> None:
    num = Path(sys.argv[1]).read_text().strip()
    output = Path(sys.argv[2]).read_bytes().strip()
    winning = winning_moves(num)
    if output == b"none":
        finish(*((1, "Alice has a winning move") if winning else (0, "no move wins")))
    move = re.fullmatch(rb"([1-9]\d{0,5})\s+(\d)", output)
    if not move:
        finish(2, "expected a position and a digit, or `none`")
    position, digit = int(move[1]), int(move[2])
    if num[position - 1 : position] != "?":
        finish(1, f"there is no ? at position {position}")
    if (position <= len(num) // 2, digit) not in winning:
        finish(1, f"Bob wins after {digit} at position {position}")
    finish(0, "the move wins")


if __name__ == "__main__":
    main()
