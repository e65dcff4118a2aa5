// Bob wins exactly when the halves are level with each ? counted as 4.5; here all is doubled.
class Solution {
public:
    bool sumGame(string num) {
        int lead = 0;
        for (size_t i = 0; i < num.size(); i++) {
            int worth = num[i] == '?' ? 9 : 2 * (num[i] - '0');
            lead += i < num.size() / 2 ? worth : -worth;
        }
        return lead != 0;
    }
};
