"""Keeps the gaps of the mixed pairs at XOR 0, and spends a spare move when they are already."""


def choose(row: list[str]) -> tuple[int, int]:
    cells = [cell for cell, mark in enumerate(row) if mark != "."] + [len(row)]
    pairs = [(cells[i], cells[i + 1]) for i in range(0, len(cells) - 1, 2)]
    mixed = [(a, b) for a, b in pairs if b < len(row) and row[a] != row[b]]
    heaps = 0
    for left, right in mixed:
        heaps ^= right - left - 1
    for left, right in mixed:
        gap = right - left - 1
        step = gap - (gap ^ heaps)
        if step > 0:
            return (left, left + step) if row[left] == "A" else (right, right - step)
    spare = (a for a, b in pairs if row[a] == "A" and b - a > 1 and (a, b) not in mixed)
    left = next(spare)
    return left, left + 1


def main() -> None:
    row = list(input())
    while True:
        start, end = choose(row)
        row[start], row[end] = ".", "A"
        print(start + 1, end + 1, flush=True)
        start, end = map(int, input().split())
        if start == 0:
            return
        row[start - 1], row[end - 1] = ".", "B"


main()
