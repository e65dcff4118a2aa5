# Alice wins at once if the XOR is 0, and with an even count she always has a safe move.
# ruff: noqa: F821
class Solution:
    def xorGame(self, nums: List[int]) -> bool:
        return len(nums) % 2 == 0 or reduce(xor, nums) == 0
