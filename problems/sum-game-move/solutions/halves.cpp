// Only the half and the digit of a move matter, so there are twenty moves to try.
#include <iostream>
#include <string>

// With Alice to move. `lead` is the left sum less the right one.
bool alice_wins(long lead, long left, long right) {
    return (left + right) % 2 == 1 || 2 * lead != 9 * (right - left);
}

bool wins_after_any_reply(long lead, long left, long right) {
    if (left + right == 0) return lead != 0;
    for (int digit = 0; digit < 10; digit++) {
        if (left > 0 && !alice_wins(lead + digit, left - 1, right)) return false;
        if (right > 0 && !alice_wins(lead - digit, left, right - 1)) return false;
    }
    return true;
}

int main() {
    std::string num;
    std::cin >> num;
    long lead = 0, marks[2] = {}, position[2] = {};
    for (size_t i = 0; i < num.size(); i++) {
        int half = 2 * i >= num.size();
        if (num[i] == '?') marks[half]++, position[half] = i + 1;
        else lead += half ? '0' - num[i] : num[i] - '0';
    }
    for (int half = 0; half < 2; half++)
        for (int digit = 9; digit >= 0 && marks[half] > 0; digit--)
            if (wins_after_any_reply(half ? lead - digit : lead + digit, marks[0] - !half, marks[1] - half)) {
                std::cout << position[half] << ' ' << digit << '\n';
                return 0;
            }
    std::cout << "none\n";
}
