"""Plays B perfectly. Speaks the testlib protocol: exit 0 accepts and exit 1 rejects."""

from __future__ import annotations

import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

Move = tuple[int, int]


def runs(row: list[str]) -> Iterator[tuple[int, int]]:
    """The cells of each pair of letters that face each other. A last letter faces the wall."""
    cells = [cell for cell, mark in enumerate(row) if mark != "."] + [len(row)]
    return zip(cells[::2], cells[1::2], strict=False)


def moves(row: list[str], player: str) -> Iterator[Move]:
    for left, right in runs(row):
        for start in (left, right):
            if start < len(row) and row[start] == player:
                yield from ((start, end) for end in range(left + 1, right))


def is_mixed(row: list[str], left: int, right: int) -> bool:
    return right < len(row) and row[left] != row[right]


def standing(row: list[str]) -> tuple[int, int]:
    """A's lead in spare moves, and the XOR of the gaps that both players can shorten."""
    lead = heaps = 0
    for left, right in runs(row):
        gap = right - left - 1
        if is_mixed(row, left, right):
            heaps ^= gap
        else:
            lead += gap if row[left] == "A" else -gap
    return lead, heaps


def a_wins_moving(row: list[str]) -> bool:
    return standing(row) > (0, 0)


def after(row: list[str], move: Move) -> list[str]:
    moved = list(row)
    moved[move[0]], moved[move[1]] = ".", row[move[0]]
    return moved


def reply(row: list[str], chance: random.Random) -> Move | None:
    """A winning move if there is one. Otherwise a short move, which gives A room to go wrong."""
    legal = list(moves(row, "B"))
    lead, heaps = standing(row)
    if lead < 0 or (lead == 0 and heaps != 0):
        return next(move for move in legal if not a_wins_moving(after(row, move)))
    short = [move for move in legal if abs(move[0] - move[1]) <= 2]
    return chance.choice(short) if short else None


def finish(code: int, message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(code)


def read_move(row: list[str], turn: int) -> Move:
    line = sys.stdin.buffer.readline(100)
    if not line:
        finish(1, f"the output ended before move {turn}")
    try:
        start, end = (int(word) - 1 for word in line.split())
    except ValueError:
        finish(1, f"move {turn} is not two numbers")
    if (start, end) not in moves(row, "A"):
        finish(1, f"move {turn}, {start + 1} to {end + 1}, is not legal in {''.join(row)}")
    return start, end


def main() -> None:
    text = Path(sys.argv[1]).read_text().strip()
    row, chance = list(text), random.Random(text)
    if not a_wins_moving(row):
        finish(3, "A cannot win this row")
    print(text, flush=True)
    turn, blunder = 0, 0
    while any(moves(row, "A")):
        turn += 1
        row = after(row, read_move(row, turn))
        move = reply(row, chance)
        if move is None:
            print(0, 0, flush=True)
            finish(0, f"A wins with move {turn}")
        row = after(row, move)
        if not blunder and not a_wins_moving(row):
            blunder = turn
        print(move[0] + 1, move[1] + 1, flush=True)
    finish(1, f"A has no move left; move {blunder} gave the win away")


if __name__ == "__main__":
    main()
