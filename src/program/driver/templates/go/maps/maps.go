// Package maps stands in for the package of Go 1.21.
package maps

func Copy[M ~map[K]V, K comparable, V any](into, from M) {
	for key, value := range from {
		into[key] = value
	}
}

func Clone[M ~map[K]V, K comparable, V any](from M) (clone M) {
	if from != nil {
		clone = make(M, len(from))
		Copy(clone, from)
	}
	return clone
}

func Equal[M ~map[K]V, K, V comparable](a, b M) bool {
	for key, value := range a {
		if other, isThere := b[key]; !isThere || other != value {
			return false
		}
	}
	return len(a) == len(b)
}

func DeleteFunc[M ~map[K]V, K comparable, V any](from M, isDeleted func(K, V) bool) {
	for key, value := range from {
		if isDeleted(key, value) {
			delete(from, key)
		}
	}
}
