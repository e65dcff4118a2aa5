// Package treemap stands in for the package of emirpasic/gods, version 1.
package treemap

import "pasted/redblacktree"

type Map struct{ *redblacktree.Tree }

func NewWith(compare func(a, b any) int) *Map { return &Map{redblacktree.NewWith(compare)} }

func NewWithIntComparator() *Map { return &Map{redblacktree.NewWithIntComparator()} }

func NewWithStringComparator() *Map { return &Map{redblacktree.NewWithStringComparator()} }

func entry(node *redblacktree.Node, found bool) (key, value any) {
	if !found {
		return nil, nil
	}
	return node.Key, node.Value
}

func (m *Map) Min() (key, value any) { return entry(m.Left(), !m.Empty()) }

func (m *Map) Max() (key, value any) { return entry(m.Right(), !m.Empty()) }

func (m *Map) Floor(of any) (key, value any) { return entry(m.Tree.Floor(of)) }

func (m *Map) Ceiling(of any) (key, value any) { return entry(m.Tree.Ceiling(of)) }

func (m *Map) Each(visit func(key, value any)) {
	for it := m.Iterator(); it.Next(); {
		visit(it.Key(), it.Value())
	}
}
