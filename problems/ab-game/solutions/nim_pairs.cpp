// Pairs the letters. Gaps between equal letters are spare moves, and the others are Nim heaps.
#include <iostream>
#include <string>

static bool a_wins(const std::string& row) {
    long lead = 0, heaps = 0, gap = 0;
    char open = 0;
    for (char cell : row) {
        if (cell == '.') {
            gap++;
        } else if (!open) {
            open = cell;
            gap = 0;
        } else {
            if (cell != open) heaps ^= gap;
            else lead += open == 'A' ? gap : -gap;
            open = 0;
        }
    }
    if (open) lead += open == 'A' ? gap : -gap;
    return lead != 0 ? lead > 0 : heaps != 0;
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int rows;
    std::cin >> rows;
    for (std::string row; rows-- > 0 && std::cin >> row;) {
        std::cout << (a_wins(row) ? "A\n" : "B\n");
    }
}
