// Stands in for the functions of lodash that solutions commonly use.
"use strict";

const order = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const isList = (collection) => typeof collection?.length === "number";
const values = (collection) =>
  isList(collection) ? Array.from(collection) : Object.values(collection ?? {});
const entries = (collection) =>
  isList(collection) ? [...values(collection).entries()] : Object.entries(collection ?? {});

/** A function, a property's name, or nothing for the item itself. */
function getter(by) {
  if (by === undefined) return (item) => item;
  if (typeof by === "object") throw new TypeError("this form of lodash iteratee is not supplied");
  return typeof by === "function" ? by : (item) => item[by];
}

function best(sign, items, by) {
  const key = getter(by);
  const better = (a, b) => (sign * order(key(b), key(a)) > 0 ? b : a);
  return items?.length ? values(items).reduce(better) : undefined;
}

function bisect(items, value, by, isAfterEquals) {
  const key = getter(by);
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const side = order(key(items[middle]), key(value));
    if (side < 0 || (side === 0 && isAfterEquals)) low = middle + 1;
    else high = middle;
  }
  return low;
}

function isEqual(a, b) {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return a === b || Object.is(a, b);
  if (a.constructor !== b.constructor) return false;
  if (a instanceof Set || a instanceof Map) return require("util").isDeepStrictEqual(a, b);
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((k) => k in b && isEqual(a[k], b[k]));
}

function copy(value, inner) {
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Map) return new Map([...value].map(([key, item]) => [key, inner(item)]));
  if (value instanceof Set) return new Set([...value].map(inner));
  if (isList(value)) return value.map((item) => inner(item));
  return Object.assign(Object.create(Object.getPrototypeOf(value)), _.mapValues(value, inner));
}

const visit = (collection, by) => {
  const call = getter(by);
  return ([key, item]) => call(item, key, collection);
};

const _ = {
  sum: (items) => _.sumBy(items),
  sumBy: (items, by) => values(items).reduce((total, item) => total + getter(by)(item), 0),
  mean: (items) => _.sum(items) / items.length,
  max: (items) => best(1, items),
  min: (items) => best(-1, items),
  maxBy: (items, by) => best(1, items, by),
  minBy: (items, by) => best(-1, items, by),
  clamp: (number, ...bounds) =>
    Math.max(Math.min(number, bounds.at(-1)), bounds.length > 1 ? bounds[0] : -Infinity),
  inRange: (number, a, b = 0) => Math.min(a, b) <= number && number < Math.max(a, b),
  range(start, end, step) {
    if (end === undefined) [start, end] = [0, start];
    step ??= start < end ? 1 : -1;
    return _.times(Math.ceil((end - start) / (step || 1)), (index) => start + index * step);
  },
  times: (length, make) => Array.from({ length }, (_item, index) => getter(make)(index)),
  constant: (value) => () => value,
  identity: (value) => value,

  sortedIndex: (items, value) => bisect(items, value, undefined, false),
  sortedIndexBy: (items, value, by) => bisect(items, value, by, false),
  sortedLastIndex: (items, value) => bisect(items, value, undefined, true),
  sortedLastIndexBy: (items, value, by) => bisect(items, value, by, true),
  sortedIndexOf(items, value) {
    const index = _.sortedIndex(items, value);
    return items[index] === value ? index : -1;
  },
  sortBy: (collection, ...by) => _.orderBy(collection, by.flat()),
  orderBy(collection, by = [], directions = []) {
    const keys = [by].flat().length > 0 ? [by].flat().map(getter) : [getter()];
    const signs = keys.map((_key, index) => ([directions].flat()[index] === "desc" ? -1 : 1));
    const compare = (a, b) =>
      keys.reduce((side, key, index) => side || signs[index] * order(key(a), key(b)), 0);
    return values(collection).sort(compare);
  },

  head: (items) => items?.[0],
  first: (items) => items?.[0],
  last: (items) => items?.[items.length - 1],
  take: (items, count = 1) => values(items).slice(0, Math.max(count, 0)),
  takeRight: (items, count = 1) => _.drop(items, items.length - count),
  drop: (items, count = 1) => values(items).slice(Math.max(count, 0)),
  dropRight: (items, count = 1) => _.take(items, items.length - count),
  chunk: (items, size = 1) =>
    _.range(0, size < 1 ? 0 : items.length, size).map((at) => values(items.slice(at, at + size))),
  compact: (items) => items.filter(Boolean),
  flatten: (items) => items.flat(),
  flattenDeep: (items) => items.flat(Infinity),
  reverse: (items) => items.reverse(),
  fill: (items, ...rest) => items.fill(...rest),
  zip: (...lists) => _.unzip(lists),
  unzip: (lists) => _.times(_.max(_.map(lists, "length")), (at) => lists.map((list) => list[at])),
  uniq: (items) => [...new Set(items)],
  sortedUniq: (items) => _.uniq(items),
  uniqBy(items, by) {
    const seen = new Set();
    return items.filter((item) => seen.size < seen.add(getter(by)(item)).size);
  },
  union: (...lists) => _.uniq(lists.flat()),
  intersection: (first, ...others) =>
    others.map((list) => new Set(list)).reduce((a, b) => a.filter((x) => b.has(x)), _.uniq(first)),
  difference(items, ...others) {
    const excluded = new Set(others.flat());
    return items.filter((item) => !excluded.has(item));
  },
  without: (items, ...excluded) => _.difference(items, excluded),

  values,
  keys: (object) => Object.keys(object ?? {}),
  toPairs: (object) => (object instanceof Map ? [...object] : Object.entries(object ?? {})),
  entries: (object) => _.toPairs(object),
  fromPairs: Object.fromEntries,
  size: (collection) =>
    collection instanceof Map || collection instanceof Set
      ? collection.size
      : values(collection).length,
  isEmpty: (collection) => _.size(collection) === 0,
  map: (collection, by) => entries(collection).map(visit(collection, by)),
  flatMap: (collection, by) => _.map(collection, by).flat(),
  filter: (collection, by) => _.map(entries(collection).filter(visit(collection, by)), 1),
  find: (collection, by) => entries(collection).find(visit(collection, by))?.[1],
  every: (collection, by) => entries(collection).every(visit(collection, by)),
  some: (collection, by) => entries(collection).some(visit(collection, by)),
  mapValues: (object, by) =>
    _.fromPairs(Object.entries(object).map((entry) => [entry[0], visit(object, by)(entry)])),
  groupBy(collection, by) {
    const groups = Object.create(null);
    for (const item of values(collection)) (groups[getter(by)(item)] ??= []).push(item);
    return { ...groups };
  },
  countBy: (collection, by) => _.mapValues(_.groupBy(collection, by), "length"),

  isEqual,
  clone: (value) => copy(value, _.identity),
  cloneDeep: (value) => copy(value, _.cloneDeep),
  memoize(compute, keyOf = _.identity) {
    function memoized(...args) {
      const key = keyOf(...args);
      if (!memoized.cache.has(key)) memoized.cache.set(key, compute.apply(this, args));
      return memoized.cache.get(key);
    }
    memoized.cache = new Map();
    return memoized;
  },
};

function missing(name) {
  throw new TypeError(`${name} is not among the lodash functions that Tribunal supplies`);
}

module.exports = new Proxy(() => missing("_(...)"), {
  get: (_target, name) => _[name] ?? (() => missing(`_.${String(name)}`)),
});
