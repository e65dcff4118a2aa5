package main

// Stands in for Go 1.22's range over an integer. The slice takes no memory.
func tribunalCount(count int) []struct{} {
	if count < 0 {
		return nil
	}
	return make([]struct{}, count)
}
