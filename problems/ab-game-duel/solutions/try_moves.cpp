// Tries every move, and plays one after which B, moving next, loses.
#include <iostream>
#include <string>
#include <utility>
#include <vector>

// The cells of each pair of letters that face each other. A last letter faces the wall.
std::vector<std::pair<int, int>> pairs(const std::string& row) {
    std::vector<std::pair<int, int>> found;
    int size = row.size();
    for (int cell = 0; cell < size; cell++) {
        if (row[cell] == '.') continue;
        if (!found.empty() && found.back().second == size) found.back().second = cell;
        else found.emplace_back(cell, size);
    }
    return found;
}

bool b_loses(const std::string& row) {
    int lead = 0, heaps = 0;
    for (auto [left, right] : pairs(row)) {
        int gap = right - left - 1;
        if (row[right] && row[right] != row[left]) heaps ^= gap;
        else lead += row[left] == 'A' ? gap : -gap;
    }
    return lead > 0 || (lead == 0 && heaps == 0);
}

void play(std::string& row) {
    for (auto [left, right] : pairs(row))
        for (int from : {left, right})
            for (int to = left + 1; to < right && row[from] == 'A'; to++) {
                std::swap(row[from], row[to]);
                if (b_loses(row)) {
                    std::cout << from + 1 << ' ' << to + 1 << std::endl;
                    return;
                }
                std::swap(row[from], row[to]);
            }
}

int main() {
    std::string row;
    std::cin >> row;
    int from, to;
    for (play(row); std::cin >> from >> to && from != 0; play(row))
        std::swap(row[from - 1], row[to - 1]);
}
