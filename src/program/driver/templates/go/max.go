package main

import tribunalCmp "pasted/cmp"

// Stands in for the built-in function of Go 1.21.
func max[T tribunalCmp.Ordered](best T, others ...T) T {
	for _, other := range others {
		if other > best {
			best = other
		}
	}
	return best
}
