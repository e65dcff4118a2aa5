// Package slices stands in for the package of Go 1.21.
package slices

import (
	"pasted/cmp"
	"sort"
)

func Max[E cmp.Ordered](s []E) E { return MaxFunc(s, cmp.Compare[E]) }

func Min[E cmp.Ordered](s []E) E { return MinFunc(s, cmp.Compare[E]) }

func MaxFunc[E any](s []E, compare func(a, b E) int) E {
	best := s[0]
	for _, item := range s[1:] {
		if compare(item, best) > 0 {
			best = item
		}
	}
	return best
}

func MinFunc[E any](s []E, compare func(a, b E) int) E {
	return MaxFunc(s, func(a, b E) int { return compare(b, a) })
}

func Sort[E cmp.Ordered](s []E) { sort.Slice(s, func(i, j int) bool { return s[i] < s[j] }) }

func SortFunc[E any](s []E, compare func(a, b E) int) {
	sort.Slice(s, func(i, j int) bool { return compare(s[i], s[j]) < 0 })
}

func SortStableFunc[E any](s []E, compare func(a, b E) int) {
	sort.SliceStable(s, func(i, j int) bool { return compare(s[i], s[j]) < 0 })
}

func IsSorted[E cmp.Ordered](s []E) bool { return IsSortedFunc(s, cmp.Compare[E]) }

func IsSortedFunc[E any](s []E, compare func(a, b E) int) bool {
	return sort.SliceIsSorted(s, func(i, j int) bool { return compare(s[i], s[j]) < 0 })
}

func BinarySearch[E cmp.Ordered](s []E, target E) (int, bool) {
	return BinarySearchFunc(s, target, cmp.Compare[E])
}

func BinarySearchFunc[E, T any](s []E, target T, compare func(E, T) int) (int, bool) {
	at := sort.Search(len(s), func(i int) bool { return compare(s[i], target) >= 0 })
	return at, at < len(s) && compare(s[at], target) == 0
}

func Index[E comparable](s []E, value E) int {
	return IndexFunc(s, func(item E) bool { return item == value })
}

func IndexFunc[E any](s []E, isWanted func(E) bool) int {
	for at, item := range s {
		if isWanted(item) {
			return at
		}
	}
	return -1
}

func Contains[E comparable](s []E, value E) bool { return Index(s, value) >= 0 }

func ContainsFunc[E any](s []E, isWanted func(E) bool) bool { return IndexFunc(s, isWanted) >= 0 }

func same[E comparable](a, b E) bool { return a == b }

func Equal[E comparable](a, b []E) bool { return EqualFunc(a, b, same[E]) }

func EqualFunc[A, B any](a []A, b []B, equal func(A, B) bool) bool {
	isEqual := len(a) == len(b)
	for at := 0; isEqual && at < len(a); at++ {
		isEqual = equal(a[at], b[at])
	}
	return isEqual
}

func Compare[E cmp.Ordered](a, b []E) int { return CompareFunc(a, b, cmp.Compare[E]) }

func CompareFunc[A, B any](a []A, b []B, compare func(A, B) int) int {
	for at := 0; at < len(a) && at < len(b); at++ {
		if side := compare(a[at], b[at]); side != 0 {
			return side
		}
	}
	return cmp.Compare(len(a), len(b))
}

func Reverse[E any](s []E) {
	for i, j := 0, len(s)-1; i < j; i, j = i+1, j-1 {
		s[i], s[j] = s[j], s[i]
	}
}

func Clone[S ~[]E, E any](s S) S { return append(s[:0:0], s...) }

func Clip[S ~[]E, E any](s S) S { return s[:len(s):len(s)] }

func Grow[S ~[]E, E any](s S, room int) S {
	if cap(s)-len(s) >= room {
		return s
	}
	return append(s, make(S, room)...)[:len(s)]
}

func Concat[S ~[]E, E any](parts ...S) (whole S) {
	for _, part := range parts {
		whole = append(whole, part...)
	}
	return whole
}

func Repeat[S ~[]E, E any](s S, count int) S {
	whole := make(S, 0, len(s)*count)
	for ; count > 0; count-- {
		whole = append(whole, s...)
	}
	return whole
}

func Insert[S ~[]E, E any](s S, at int, values ...E) S { return Replace(s, at, at, values...) }

func Delete[S ~[]E, E any](s S, from, to int) S { return Replace(s, from, to) }

func Replace[S ~[]E, E any](s S, from, to int, values ...E) S {
	size := len(s) - len(s[from:to:len(s)]) + len(values)
	values = Clone(values)
	replaced := Grow(s, size-len(s))[:size]
	copy(replaced[from+len(values):], s[to:])
	copy(replaced[from:], values)
	return replaced
}

func DeleteFunc[S ~[]E, E any](s S, isDeleted func(E) bool) S {
	kept := s[:0]
	for _, item := range s {
		if !isDeleted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func Compact[S ~[]E, E comparable](s S) S { return CompactFunc(s, same[E]) }

func CompactFunc[S ~[]E, E any](s S, equal func(a, b E) bool) S {
	kept := s[:0]
	for at, item := range s {
		if at == 0 || !equal(item, s[at-1]) {
			kept = append(kept, item)
		}
	}
	return kept
}
