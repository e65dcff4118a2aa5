"""Wrong: always closes the widest gap, which throws away spare moves and ignores Nim."""


def main() -> None:
    row = list(input())
    while True:
        cells = [cell for cell, mark in enumerate(row) if mark != "."] + [len(row)]
        moves = []
        for i in range(0, len(cells) - 1, 2):
            left, right = cells[i], cells[i + 1]
            if row[left] == "A":
                moves.append((left, right - 1))
            elif right < len(row) and row[right] == "A":
                moves.append((right, left + 1))
        start, end = max(moves, key=lambda move: abs(move[0] - move[1]))
        row[start], row[end] = ".", "A"
        print(start + 1, end + 1, flush=True)
        start, end = map(int, input().split())
        if start == 0:
            return
        row[start - 1], row[end - 1] = ".", "B"


main()
