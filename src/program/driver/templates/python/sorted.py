"""Stands in for the sortedcontainers package where that is not installed."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import (
    Callable,
    ItemsView,
    Iterable,
    Iterator,
    KeysView,
    MutableSet,
    Sequence,
    ValuesView,
)
from itertools import chain
from typing import Any

__all__ = ["SortedDict", "SortedKeyList", "SortedList", "SortedSet"]

Key = Callable[[Any], Any]
BLOCK = 700


class SortedList(Sequence[Any]):
    """Sorted blocks of values, the same blocks of their keys, and a Fenwick tree of block sizes."""

    def __init__(self, iterable: Iterable[Any] | None = None, key: Key | None = None) -> None:
        self.key = key
        self._fill(() if iterable is None else iterable)

    def _fill(self, iterable: Iterable[Any]) -> None:
        values = sorted(iterable, key=self.key)
        self._size = len(values)
        self._values = [values[at : at + BLOCK] for at in range(0, len(values), BLOCK)]
        self._keys = self._values
        if self.key:
            self._keys = [list(map(self.key, block)) for block in self._values]
        self._reindex()

    def _reindex(self) -> None:
        self._lasts = [block[-1] for block in self._keys]
        self._tree: list[int] = []

    def _sizes(self) -> list[int]:
        """The Fenwick tree, which is built only once positions are asked for."""
        if not self._tree:
            tree = self._tree = [0, *map(len, self._values)]
            for node in range(1, len(tree)):
                if (parent := node + (node & -node)) < len(tree):
                    tree[parent] += tree[node]
        return self._tree

    def _resized(self, block: int, change: int) -> None:
        self._size += change
        size = len(self._values[block])
        if 0 < size <= 2 * BLOCK:
            self._lasts[block] = self._keys[block][-1]
            tree, node = self._tree, block + 1
            while node < len(tree):
                tree[node] += change
                node += node & -node
            return
        for blocks in (self._values, self._keys) if self.key else (self._values,):
            items = blocks[block]
            blocks[block : block + 1] = [items[:BLOCK], items[BLOCK:]] if size else []
        self._reindex()

    def _locate(self, index: int) -> tuple[int, int]:
        if not -self._size <= index < self._size:
            raise IndexError("list index out of range")
        index %= self._size
        if index < len(self._values[0]):
            return 0, index
        if (offset := index - self._size + len(self._values[-1])) >= 0:
            return len(self._values) - 1, offset
        tree, block = self._sizes(), 0
        step = 1 << len(tree).bit_length()
        while step := step >> 1:
            if block + step < len(tree) and tree[block + step] <= index:
                block += step
                index -= tree[block]
        return block, index

    def _bisect(self, search: Callable[[list[Any], Any], int], key: Any) -> int:
        block = search(self._lasts, key)
        if block == len(self._lasts):
            return self._size
        index, tree = search(self._keys[block], key), self._sizes()
        while block:
            index += tree[block]
            block &= block - 1
        return index

    def _find(self, value: Any) -> tuple[int, int] | None:
        key = self.key(value) if self.key else value
        for block in range(bisect_left(self._lasts, key), len(self._lasts)):
            keys = self._keys[block]
            for offset in range(bisect_left(keys, key), len(keys)):
                if self._values[block][offset] == value:
                    return block, offset
                if key < keys[offset]:
                    return None
        return None

    def _delete(self, block: int, offset: int) -> Any:
        if self.key:
            del self._keys[block][offset]
        value = self._values[block].pop(offset)
        self._resized(block, -1)
        return value

    def add(self, value: Any) -> None:
        if not self._size:
            self._fill([value])
            return
        key = self.key(value) if self.key else value
        block = min(bisect_right(self._lasts, key), len(self._lasts) - 1)
        offset = bisect_right(self._keys[block], key)
        self._values[block].insert(offset, value)
        if self.key:
            self._keys[block].insert(offset, key)
        self._resized(block, 1)

    def update(self, iterable: Iterable[Any]) -> None:
        for value in list(iterable):
            self.add(value)

    def discard(self, value: Any) -> None:
        if place := self._find(value):
            self._delete(*place)

    def remove(self, value: Any) -> None:
        if not (place := self._find(value)):
            raise ValueError(f"{value!r} not in list")
        self._delete(*place)

    def pop(self, index: int = -1) -> Any:
        return self._delete(*self._locate(index))

    def clear(self) -> None:
        self._fill(())

    def copy(self) -> SortedList:
        return SortedList(self, self.key)

    def bisect_key_left(self, key: Any) -> int:
        return self._bisect(bisect_left, key)

    def bisect_key_right(self, key: Any) -> int:
        return self._bisect(bisect_right, key)

    def bisect_left(self, value: Any) -> int:
        return self._bisect(bisect_left, self.key(value) if self.key else value)

    def bisect_right(self, value: Any) -> int:
        return self._bisect(bisect_right, self.key(value) if self.key else value)

    bisect = bisect_right
    bisect_key = bisect_key_right

    def count(self, value: Any) -> int:
        if self.key:
            return list(self.irange(value, value)).count(value)
        return self.bisect_right(value) - self.bisect_left(value)

    def index(self, value: Any, start: int | None = None, stop: int | None = None) -> int:
        start, stop, _ = slice(start, stop).indices(self._size)
        for index in range(max(start, self.bisect_left(value)), stop):
            if self[index] == value:
                return index
        raise ValueError(f"{value!r} is not in list")

    def islice(
        self, start: int | None = None, stop: int | None = None, reverse: bool = False
    ) -> Iterator[Any]:
        indices = range(self._size)[start:stop]
        return map(self.__getitem__, reversed(indices) if reverse else indices)

    def irange(
        self,
        minimum: Any = None,
        maximum: Any = None,
        inclusive: tuple[bool, bool] = (True, True),
        reverse: bool = False,
    ) -> Iterator[Any]:
        first = self.bisect_left if inclusive[0] else self.bisect_right
        last = self.bisect_right if inclusive[1] else self.bisect_left
        start = None if minimum is None else first(minimum)
        return self.islice(start, None if maximum is None else last(maximum), reverse)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[at] for at in range(self._size)[index]]
        block, offset = self._locate(index)
        return self._values[block][offset]

    def __delitem__(self, index: Any) -> None:
        indices = range(self._size)[index] if isinstance(index, slice) else [index]
        for at in sorted(indices, reverse=True):
            self.pop(at)

    def __contains__(self, value: Any) -> bool:
        return self._find(value) is not None

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(self._values)

    def __reversed__(self) -> Iterator[Any]:
        return chain.from_iterable(map(reversed, reversed(self._values)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __add__(self, other: Iterable[Any]) -> SortedList:
        return SortedList(chain(self, other), self.key)

    def __iadd__(self, other: Iterable[Any]) -> Any:
        self.update(other)
        return self

    def __repr__(self) -> str:
        return f"SortedList({list(self)})"


SortedKeyList = SortedList


class _Ordered:
    """What a sorted set and a sorted dict take from the sorted list of their keys."""

    _order: SortedList

    def __getattr__(self, name: str) -> Any:
        if name.startswith("bisect") or name in ("index", "irange", "islice", "key"):
            return getattr(self._order, name)
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def __iter__(self) -> Iterator[Any]:
        return iter(self._order)

    def __reversed__(self) -> Iterator[Any]:
        return reversed(self._order)


class SortedSet(_Ordered, MutableSet[Any]):
    def __init__(self, iterable: Iterable[Any] | None = None, key: Key | None = None) -> None:
        self._members = set(() if iterable is None else iterable)
        self._order = SortedList(self._members, key)

    def add(self, value: Any) -> None:
        if value not in self._members:
            self._members.add(value)
            self._order.add(value)

    def discard(self, value: Any) -> None:
        if value in self._members:
            self._members.remove(value)
            self._order.remove(value)

    def pop(self, index: int = -1) -> Any:
        value = self._order.pop(index)
        self._members.remove(value)
        return value

    def update(self, *iterables: Iterable[Any]) -> None:
        for value in chain(*iterables):
            self.add(value)

    def count(self, value: Any) -> int:
        return int(value in self._members)

    def copy(self) -> SortedSet:
        return SortedSet(self, self.key)

    def union(self, *iterables: Iterable[Any]) -> SortedSet:
        return SortedSet(self._members.union(*iterables), self.key)

    def intersection(self, *iterables: Iterable[Any]) -> SortedSet:
        return SortedSet(self._members.intersection(*iterables), self.key)

    def difference(self, *iterables: Iterable[Any]) -> SortedSet:
        return SortedSet(self._members.difference(*iterables), self.key)

    def __getitem__(self, index: Any) -> Any:
        return self._order[index]

    def __delitem__(self, index: Any) -> None:
        for value in self[index] if isinstance(index, slice) else [self[index]]:
            self.discard(value)

    def __contains__(self, value: object) -> bool:
        return value in self._members

    def __len__(self) -> int:
        return len(self._members)

    def __repr__(self) -> str:
        return f"SortedSet({list(self)})"


class _Indexed:
    """Lets a view of a sorted dict be indexed."""

    _mapping: Any

    def _at(self, key: Any) -> Any:
        if isinstance(self, KeysView):
            return key
        return self._mapping[key] if isinstance(self, ValuesView) else (key, self._mapping[key])

    def __getitem__(self, index: Any) -> Any:
        found = self._mapping._order[index]
        return list(map(self._at, found)) if isinstance(index, slice) else self._at(found)


class _Keys(_Indexed, KeysView[Any]):
    pass


class _Values(_Indexed, ValuesView[Any]):
    pass


class _Items(_Indexed, ItemsView[Any, Any]):
    pass


class SortedDict(_Ordered, dict[Any, Any]):
    def __init__(self, *arguments: Any, **named: Any) -> None:
        has_key = bool(arguments) and (arguments[0] is None or callable(arguments[0]))
        self._order = SortedList(key=arguments[0] if has_key else None)
        self.update(*arguments[has_key:], **named)

    def __setitem__(self, key: Any, value: Any) -> None:
        if key not in self:
            self._order.add(key)
        super().__setitem__(key, value)

    def __delitem__(self, key: Any) -> None:
        super().__delitem__(key)
        self._order.remove(key)

    def update(self, *arguments: Any, **named: Any) -> None:
        for key, value in dict(*arguments, **named).items():
            self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: Any, *default: Any) -> Any:
        self._order.discard(key)
        return super().pop(key, *default)

    def peekitem(self, index: int = -1) -> tuple[Any, Any]:
        key = self._order[index]
        return key, self[key]

    def popitem(self, index: int = -1) -> tuple[Any, Any]:
        if not self:
            raise KeyError("popitem(): dictionary is empty")
        key = self._order[index]
        return key, self.pop(key)

    def clear(self) -> None:
        super().clear()
        self._order.clear()

    def copy(self) -> SortedDict:
        return SortedDict(self.key, self.items())

    def keys(self) -> Any:
        return _Keys(self)

    def values(self) -> Any:
        return _Values(self)

    def items(self) -> Any:
        return _Items(self)
