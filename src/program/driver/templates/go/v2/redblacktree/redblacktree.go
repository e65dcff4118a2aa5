// Package redblacktree stands in for the ordered map of emirpasic/gods, version 2. It is a treap.
package redblacktree

import (
	"math/rand"
	"pasted/cmp"
)

type Node[K, V any] struct {
	Key                 K
	Value               V
	Left, Right, Parent *Node[K, V]
	priority            uint32
}

type Tree[K, V any] struct {
	Root       *Node[K, V]
	Comparator func(a, b K) int
	size       int
}

func New[K cmp.Ordered, V any]() *Tree[K, V] { return NewWith[K, V](cmp.Compare[K]) }

func NewWith[K, V any](compare func(a, b K) int) *Tree[K, V] {
	return &Tree[K, V]{Comparator: compare}
}

func (tree *Tree[K, V]) Size() int { return tree.size }

func (tree *Tree[K, V]) Empty() bool { return tree.size == 0 }

func (tree *Tree[K, V]) Clear() { tree.Root, tree.size = nil, 0 }

// The link at which key is or would be, and the nearest nodes on each side of it.
func (tree *Tree[K, V]) search(key K) (link **Node[K, V], parent, below, above *Node[K, V]) {
	for link = &tree.Root; *link != nil; {
		node := *link
		if side := tree.Comparator(key, node.Key); side < 0 {
			link, parent, above = &node.Left, node, node
		} else if side > 0 {
			link, parent, below = &node.Right, node, node
		} else {
			return link, parent, node, node
		}
	}
	return link, parent, below, above
}

func (tree *Tree[K, V]) GetNode(key K) *Node[K, V] {
	link, _, _, _ := tree.search(key)
	return *link
}

func (tree *Tree[K, V]) Get(key K) (value V, found bool) {
	if node := tree.GetNode(key); node != nil {
		return node.Value, true
	}
	return value, false
}

func (tree *Tree[K, V]) Floor(key K) (*Node[K, V], bool) {
	_, _, below, _ := tree.search(key)
	return below, below != nil
}

func (tree *Tree[K, V]) Ceiling(key K) (*Node[K, V], bool) {
	_, _, _, above := tree.search(key)
	return above, above != nil
}

func (node *Node[K, V]) child(isRight bool) **Node[K, V] {
	if isRight {
		return &node.Right
	}
	return &node.Left
}

func (tree *Tree[K, V]) linkTo(node *Node[K, V]) **Node[K, V] {
	if node.Parent == nil {
		return &tree.Root
	}
	return node.Parent.child(node.Parent.Right == node)
}

func (tree *Tree[K, V]) rotateUp(node *Node[K, V]) {
	parent := node.Parent
	isRight := parent.Right == node
	*tree.linkTo(parent) = node
	inner := *node.child(!isRight)
	if inner != nil {
		inner.Parent = parent
	}
	*parent.child(isRight), *node.child(!isRight) = inner, parent
	node.Parent, parent.Parent = parent.Parent, node
}

func (tree *Tree[K, V]) Put(key K, value V) {
	link, parent, _, _ := tree.search(key)
	if *link != nil {
		(*link).Key, (*link).Value = key, value
		return
	}
	node := &Node[K, V]{Key: key, Value: value, Parent: parent, priority: rand.Uint32()}
	*link = node
	tree.size++
	for node.Parent != nil && node.Parent.priority < node.priority {
		tree.rotateUp(node)
	}
}

func (tree *Tree[K, V]) Remove(key K) {
	node := tree.GetNode(key)
	if node == nil {
		return
	}
	for node.Left != nil || node.Right != nil {
		isRight := node.Left == nil || node.Right != nil && node.Right.priority > node.Left.priority
		tree.rotateUp(*node.child(isRight))
	}
	*tree.linkTo(node) = nil
	tree.size--
}

func (node *Node[K, V]) outermost(isRight bool) *Node[K, V] {
	for node != nil && *node.child(isRight) != nil {
		node = *node.child(isRight)
	}
	return node
}

func (tree *Tree[K, V]) Left() *Node[K, V] { return tree.Root.outermost(false) }

func (tree *Tree[K, V]) Right() *Node[K, V] { return tree.Root.outermost(true) }

func (tree *Tree[K, V]) Keys() (keys []K) {
	for it := tree.Iterator(); it.Next(); {
		keys = append(keys, it.Key())
	}
	return keys
}

func (tree *Tree[K, V]) Values() (values []V) {
	for it := tree.Iterator(); it.Next(); {
		values = append(values, it.Value())
	}
	return values
}

// Without a node it stands before the first or after the last.
type Iterator[K, V any] struct {
	tree    *Tree[K, V]
	node    *Node[K, V]
	isAtEnd bool
}

func (tree *Tree[K, V]) Iterator() *Iterator[K, V] { return tree.IteratorAt(nil) }

func (tree *Tree[K, V]) IteratorAt(node *Node[K, V]) *Iterator[K, V] {
	return &Iterator[K, V]{tree: tree, node: node}
}

func (it *Iterator[K, V]) move(isRight bool) bool {
	if node := it.node; node == nil {
		if it.isAtEnd != isRight {
			it.node = it.tree.Root.outermost(!isRight)
		}
	} else if child := *node.child(isRight); child != nil {
		it.node = child.outermost(!isRight)
	} else {
		for node.Parent != nil && *node.Parent.child(isRight) == node {
			node = node.Parent
		}
		it.node = node.Parent
	}
	it.isAtEnd = isRight
	return it.node != nil
}

func (it *Iterator[K, V]) Next() bool { return it.move(true) }

func (it *Iterator[K, V]) Prev() bool { return it.move(false) }

func (it *Iterator[K, V]) Begin() { it.node, it.isAtEnd = nil, false }

func (it *Iterator[K, V]) End() { it.node, it.isAtEnd = nil, true }

func (it *Iterator[K, V]) First() bool { it.Begin(); return it.Next() }

func (it *Iterator[K, V]) Last() bool { it.End(); return it.Prev() }

func (it *Iterator[K, V]) Node() *Node[K, V] { return it.node }

func (it *Iterator[K, V]) Key() K { return it.node.Key }

func (it *Iterator[K, V]) Value() V { return it.node.Value }
