// Wrong: it weighs even positions against odd ones, not half against half. It fails on 0011.
class Solution {
public:
    bool sumGame(string num) {
        int lead = 0;
        for (size_t i = 0; i < num.size(); i++) {
            int worth = num[i] == '?' ? 9 : 2 * (num[i] - '0');
            lead += i % 2 == 0 ? worth : -worth;
        }
        return lead != 0;
    }
};
