// Package redblacktree stands in for the ordered map of emirpasic/gods, version 1.
package redblacktree

import (
	"pasted/cmp"
	generic "pasted/v2/redblacktree"
)

type (
	Tree     = generic.Tree[any, any]
	Node     = generic.Node[any, any]
	Iterator = generic.Iterator[any, any]
)

func NewWith(compare func(a, b any) int) *Tree { return generic.NewWith[any, any](compare) }

func NewWithIntComparator() *Tree {
	return NewWith(func(a, b any) int { return cmp.Compare(a.(int), b.(int)) })
}

func NewWithStringComparator() *Tree {
	return NewWith(func(a, b any) int { return cmp.Compare(a.(string), b.(string)) })
}
