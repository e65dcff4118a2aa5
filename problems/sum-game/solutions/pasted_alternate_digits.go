// Wrong: it weighs even positions against odd ones, not half against half. It fails on 0011.
func sumGame(num string) bool {
	lead := 0
	for i, c := range num {
		worth := 9
		if unicode.IsDigit(c) {
			worth = 2 * int(c-'0')
		}
		if i%2 == 0 {
			lead += worth
		} else {
			lead -= worth
		}
	}
	return lead != 0
}
