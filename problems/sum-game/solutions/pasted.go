// Bob wins exactly when the halves are level with each ? counted as 4.5; here all is doubled.
func sumGame(num string) bool {
	lead := 0
	for i, c := range num {
		worth := 9
		if unicode.IsDigit(c) {
			worth = 2 * int(c-'0')
		}
		if i < len(num)/2 {
			lead += worth
		} else {
			lead -= worth
		}
	}
	return lead != 0
}
