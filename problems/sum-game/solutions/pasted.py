# Bob wins exactly when the halves are level with each ? counted as 4.5; here all is doubled.
class Solution:
    def sumGame(self, num: str) -> bool:
        worths = [9 if c == "?" else 2 * int(c) for c in num]
        return sum(worths[: len(num) // 2]) != sum(worths[len(num) // 2 :])
