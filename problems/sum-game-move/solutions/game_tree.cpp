// Searches the whole game, which is enough for the small group only.
#include <iostream>
#include <string>

std::string num;
size_t best_position;
int best_digit;

// Whether the player to move wins. The winning move is left in `best_position` and `best_digit`.
bool wins(bool alice) {
    bool moved = false;
    int lead = 0;
    for (size_t i = 0; i < num.size(); i++) {
        if (num[i] != '?') {
            lead += 2 * i < num.size() ? num[i] - '0' : '0' - num[i];
            continue;
        }
        moved = true;
        for (int digit = 0; digit < 10; digit++) {
            num[i] = '0' + digit;
            bool won = !wins(!alice);
            num[i] = '?';
            if (won) {
                best_position = i + 1, best_digit = digit;
                return true;
            }
        }
    }
    return !moved && (lead != 0) == alice;
}

int main() {
    std::cin >> num;
    if (wins(true) && best_position > 0) std::cout << best_position << ' ' << best_digit << '\n';
    else std::cout << "none\n";
}
