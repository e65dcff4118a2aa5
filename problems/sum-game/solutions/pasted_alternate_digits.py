# Wrong: it weighs even positions against odd ones, not half against half. It fails on 0011.
class Solution:
    def sumGame(self, num: str) -> bool:
        worths = [9 if c == "?" else 2 * int(c) for c in num]
        return sum(worths[::2]) != sum(worths[1::2])
