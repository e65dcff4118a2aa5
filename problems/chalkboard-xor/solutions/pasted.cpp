// Alice wins at once if the XOR is 0, and with an even count she always has a safe move.
class Solution {
public:
    bool xorGame(vector<int>& nums) {
        return nums.size() % 2 == 0 || accumulate(nums.begin(), nums.end(), 0, bit_xor<int>()) == 0;
    }
};
