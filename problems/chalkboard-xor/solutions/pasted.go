// Alice wins at once if the XOR is 0, and with an even count she always has a safe move.
func xorGame(nums []int) bool {
	all := 0
	for _, number := range nums {
		all ^= number
	}
	return len(nums)%2 == 0 || all == 0
}
