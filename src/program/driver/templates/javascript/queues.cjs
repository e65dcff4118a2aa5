// Stands in for the datastructures-js packages that LeetCode has: queues, a deque and heaps.
"use strict";

const order = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

class Deque {
  #items = new Map();
  #first = 0;

  constructor(items = []) {
    for (const item of items) this.pushBack(item);
  }
  static fromArray(items) {
    return new this(items);
  }
  pushBack(item) {
    this.#items.set(this.#first + this.size(), item);
    return this;
  }
  pushFront(item) {
    this.#items.set(--this.#first, item);
    return this;
  }
  front() {
    return this.isEmpty() ? null : this.#items.get(this.#first);
  }
  back() {
    return this.isEmpty() ? null : this.#items.get(this.#first + this.size() - 1);
  }
  popFront() {
    const item = this.front();
    this.#items.delete(this.#first++);
    return item;
  }
  popBack() {
    const item = this.back();
    this.#items.delete(this.#first + this.size() - 1);
    return item;
  }
  size() {
    return this.#items.size;
  }
  isEmpty() {
    return this.size() === 0;
  }
  clear() {
    this.#items.clear();
  }
  toArray() {
    return Array.from({ length: this.size() }, (_, at) => this.#items.get(this.#first + at));
  }
  clone() {
    return new this.constructor(this.toArray());
  }
}

class Queue extends Deque {}

class Heap {
  #compare;
  #items = [];

  constructor(compare, items = []) {
    if (typeof compare !== "function") throw new TypeError("expected a compare function");
    this.#compare = compare;
    for (const item of items) this.insert(item);
  }
  static fromArray(items, compare) {
    return new this(compare, items);
  }
  static heapify(items, compare) {
    return new this(compare, items);
  }
  insert(item) {
    const items = this.#items;
    let at = items.length;
    for (; at > 0 && this.#compare(items[(at - 1) >> 1], item) > 0; at = (at - 1) >> 1) {
      items[at] = items[(at - 1) >> 1];
    }
    items[at] = item;
    return this;
  }
  extractRoot() {
    const items = this.#items;
    const [root, last] = [this.root(), items.pop()];
    let at = 0;
    for (let child = 1; child < items.length; at = child, child = 2 * at + 1) {
      if (child + 1 < items.length && this.#compare(items[child], items[child + 1]) > 0) child++;
      if (!(this.#compare(last, items[child]) > 0)) break;
      items[at] = items[child];
    }
    if (items.length > 0) items[at] = last;
    return root;
  }
  root() {
    return this.isEmpty() ? null : this.#items[0];
  }
  leaf() {
    const later = (a, b) => (this.#compare(b, a) > 0 ? b : a);
    return this.isEmpty() ? null : this.#items.reduce(later);
  }
  remove(isRemoved) {
    const [removed, items] = [[], this.toArray()];
    this.clear();
    for (const item of items) isRemoved(item) ? removed.push(item) : this.insert(item);
    return removed;
  }
  contains(isWanted) {
    return this.#items.some((item) => isWanted(item));
  }
  size() {
    return this.#items.length;
  }
  isEmpty() {
    return this.#items.length === 0;
  }
  clear() {
    this.#items = [];
  }
  toArray() {
    return [...this.#items].sort(this.#compare);
  }
  *[Symbol.iterator]() {
    while (!this.isEmpty()) yield this.extractRoot();
  }
}

function alias({ prototype }, aliases) {
  for (const [name, original] of Object.entries(aliases)) prototype[name] = prototype[original];
}

alias(Queue, { enqueue: "pushBack", push: "pushBack", dequeue: "popFront", pop: "popFront" });
alias(Heap, { enqueue: "insert", push: "insert", dequeue: "extractRoot", pop: "extractRoot" });
alias(Heap, { front: "root", top: "root", back: "leaf" });

/** Version 5 took `{ compare }` where version 6 takes the function. */
class PriorityQueue extends Heap {
  constructor(compare, items) {
    super(compare?.compare ?? compare, items);
  }
}

/**
 * A queue by priority, lowest first where `sign` is 1. Version 5 hands out `{ priority, element }`
 * and version 6 the element. Made without options they look alike, so `isVersion5` decides.
 */
function byPriority(sign, isVersion5) {
  return class extends Heap {
    #entry;

    constructor(options, items = []) {
      const isWrapped = options ? Boolean(options.priority) : isVersion5;
      const priorityOf = options?.priority ?? (typeof options === "function" ? options : (x) => x);
      const key = isWrapped ? (entry) => entry.priority : priorityOf;
      super(options?.compare ?? ((a, b) => sign * order(key(a), key(b))));
      this.#entry = isWrapped
        ? (element, priority = priorityOf(element)) => ({ priority, element })
        : (element) => element;
      for (const item of items) this.enqueue(item);
    }
    enqueue(element, priority) {
      return this.insert(this.#entry(element, priority));
    }
  };
}

module.exports = (source) => {
  const isVersion5 = /\.(element|priority)\b|\{[\w\s:,]*\belement\b|\[["']element/.test(source);
  return {
    Deque,
    Queue,
    Heap,
    PriorityQueue,
    MinHeap: byPriority(1, false),
    MaxHeap: byPriority(-1, false),
    MinPriorityQueue: byPriority(1, isVersion5),
    MaxPriorityQueue: byPriority(-1, isVersion5),
  };
};
