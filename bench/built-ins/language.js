// ECMAScript's built-ins. An operation is a sample of a given size, and the work to time on it.

import {
  dictionary,
  each,
  fractions,
  integers,
  range,
  records,
  text,
  wideText,
  words,
} from "./samples.js";

const json = (count) => JSON.stringify(records(count));
const floats = (count) => Float64Array.from(fractions(count));
const dates = (count) => integers(count).map((value) => new Date(value * 17_000_003));
const digits = (count) => `7${integers(count).join("").slice(0, count)}`;
const big = (count) => BigInt(digits(count));
const size = (count) => count;

function drain(items, take) {
  const rest = [...items];
  let last;
  while (rest.length > 0) last = take(rest);
  return last;
}

function fill(collection, items, add) {
  for (const item of items) add(collection, item);
  return collection;
}

function* yieldAll(items) {
  for (const item of items) yield item;
}

async function* yieldLater(items) {
  for (const item of items) yield item;
}

function throwAndCatch(value) {
  try {
    throw new RangeError(value);
  } catch (error) {
    return error.message;
  }
}

export const LANGUAGE = {
  array: {
    slice: [integers, (items) => items.slice(1)],
    concat: [integers, (items) => items.concat(items)],
    spread: [integers, (items) => [0, ...items]],
    from: [integers, (items) => Array.from(items, (item) => item + 1)],
    fill: [size, (count) => new Array(count).fill(1)],
    indexOf: [integers, (items) => items.indexOf(-1)],
    includes: [words, (items) => items.includes("absent")],
    callbacks: [integers, (items) => items.filter((item) => item & 1).reduce((a, b) => a + b, 0)],
    flatMap: [integers, (items) => items.flatMap((item) => [item, item])],
    join: [integers, (items) => items.join()],
    reverse: [integers, (items) => items.toReversed()],
    sort: [fractions, (items) => items.toSorted((a, b) => a - b)],
    "sort strings": [words, (items) => items.toSorted()],
    shift: [integers, (items) => drain(items, (rest) => rest.shift())],
    unshift: [integers, (items) => fill([], items, (list, item) => list.unshift(item))],
    splice: [integers, (items) => drain(items, (rest) => rest.splice(rest.length >> 1, 1))],
    entries: [integers, (items) => [...items.entries()]],
  },
  string: {
    split: [text, (all) => all.split(" ")],
    characters: [wideText, (all) => [...all]],
    append: [words, (items) => items.reduce((all, word) => `${all}${word},`, "").indexOf("!")],
    indexOf: [text, (all) => all.indexOf("wzzzx")],
    lastIndexOf: [text, (all) => all.lastIndexOf("wzzzx")],
    replaceAll: [text, (all) => all.replaceAll(" ", ", ")],
    consume: [text, (all) => fill([all], range(all.length >> 2), (r) => r.push(r.pop().slice(4)))],
    case: [text, (all) => all.toUpperCase()],
    "wide case": [wideText, (all) => all.toUpperCase()],
    normalize: [wideText, (all) => all.normalize("NFD")],
    pad: each(words, (word) => word.padStart(12).trim()),
    startsWith: each(words, (word) => word.startsWith("w1") || word.endsWith("ax")),
    localeCompare: each(words, (word) => word.localeCompare("w5x")),
    fromCharCode: each(integers, (code) => String.fromCharCode(code & 127, 65)),
    repeat: [size, (count) => "ab".repeat(count).indexOf("!")],
    uri: [wideText, (all) => decodeURIComponent(encodeURIComponent(all))],
  },
  regexp: {
    test: each(words, (word) => /^w\d[a-z]+$/.test(word)),
    exec: each(words, (word) => /(\d)(?<rest>\w*)/.exec(word)?.[2]),
    scan: [text, (all) => /\d{5}|[A-Z]q/.test(all)],
    match: [text, (all) => all.match(/\w+/g)],
    matchAll: [text, (all) => [...all.matchAll(/w(\d)/g)].length],
    replace: [text, (all) => all.replace(/(\d)([a-z])/g, "$2$1")],
    callback: [text, (all) => all.replace(/\d+/g, (found) => found.length)],
    split: [text, (all) => all.split(/\s+/)],
    unicode: [wideText, (all) => all.match(/\p{L}+/giu)],
    construct: each(words, (word) => new RegExp(`^${word}$`).test(word)),
  },
  object: {
    build: [words, (items) => fill({}, items, (object, word) => Reflect.set(object, word, 1))],
    keys: [dictionary, Object.keys],
    entries: [dictionary, (object) => Object.fromEntries(Object.entries(object))],
    "small keys": each(records, (record) => Object.keys(record)),
    values: each(records, (record) => Object.values(record)),
    assign: each(records, (record) => Object.assign({}, record)),
    spread: each(records, (record) => ({ ...record, extra: 1 })),
    rest: each(records, ({ id, ...rest }) => id + rest.score),
    freeze: each(words, (word) => Object.freeze({ word })),
    define: each(words, (value) => Object.defineProperty({}, "key", { value }).key),
    descriptor: each(records, (record) => Object.getOwnPropertyDescriptor(record, "id")),
    create: each(records, (record) => Object.create(record).id),
    hasOwn: each(records, (record) => Object.hasOwn(record, "name")),
    tag: each(records, (record) => Object.prototype.toString.call(record.tags)),
    proxy: each(records, (record) => new Proxy(record, { get: Reflect.get }).id),
    symbol: each(words, (word) => Symbol.for(word).description),
  },
  function: {
    apply: each(integers, (value) => Math.max.apply(undefined, [value, 50])),
    bind: each(integers, (value) => Math.max.bind(undefined, value)(50)),
    throw: each(words, throwAndCatch),
    stack: each(words, (word) => typeof new Error(word).stack),
    generator: [integers, (items) => [...yieldAll(items)]],
  },
  collection: {
    set: [words, (items) => new Set(items).size],
    map: [integers, (items) => [...fill(new Map(), items, (map, key) => map.set(key, key))]],
    objects: [records, (items) => new Set(items).size],
    fractions: [fractions, (items) => new Set(items).size],
    evict: [
      words,
      (items) => fill(new Set(items), items, (set) => set.delete(set.keys().next().value)).size,
    ],
    weak: [records, (items) => fill(new WeakMap(), items, (map, key) => map.set(key, 1)).has({})],
  },
  number: {
    print: each(fractions, String),
    "print integers": each(integers, (value) => `${value * 1001}`),
    radix: each(integers, (value) => value.toString(16)),
    toFixed: each(fractions, (value) => value.toFixed(2)),
    toPrecision: each(fractions, (value) => value.toPrecision(4)),
    parse: each((count) => fractions(count).map(String), Number),
    parseInt: each(words, (word) => Number.parseInt(word, 36)),
    trigonometry: each(fractions, (value) => Math.sin(value) + Math.atan2(value, 3)),
    power: each(fractions, (value) => Math.round(Math.log(value ** 1.5) + Math.exp(-value))),
    random: each(integers, () => Math.random() < 1),
  },
  bigint: {
    small: each(integers, (value) => (BigInt(value) * 6364136223846793005n + 1n) % 1000003n),
    multiply: [big, (value) => value * value],
    divide: [big, (value) => value ** 2n / (value + 1n)],
    print: [big, String],
    parse: [digits, BigInt],
  },
  json: {
    parse: [json, JSON.parse],
    revive: [json, (all) => JSON.parse(all, (_, value) => value)],
    stringify: [records, JSON.stringify],
    indent: [records, (items) => JSON.stringify(items, undefined, 2)],
    "long string": [wideText, (all) => JSON.parse(JSON.stringify(all))],
  },
  date: {
    fields: each(integers, (value) => new Date(2020, 1, value % 400).getDay()),
    iso: each(dates, (date) => date.toISOString()),
    print: each(dates, String),
    parse: each((count) => dates(count).map((date) => date.toJSON()), Date.parse),
    now: each(integers, () => Date.now() > 0),
  },
  "typed array": {
    allocate: [size, (count) => new Int32Array(count).fill(3)],
    from: [integers, (items) => Int32Array.from(items)],
    convert: [floats, (items) => new Int32Array(items)],
    slice: [floats, (items) => items.slice(1)],
    subarray: [floats, (items) => items.map((_, index) => items.subarray(index).length)],
    indexOf: [floats, (items) => items.indexOf(-1)],
    sort: [floats, (items) => items.toSorted()],
    view: [
      floats,
      (items) => {
        const view = new DataView(items.buffer);
        return range(items.length).map((index) => view.getUint32(index * 8));
      },
    ],
  },
  promise: {
    all: [integers, (items) => Promise.all(items.map(async (item) => await item))],
    chain: [integers, (items) => items.reduce((last) => last.then(Number), Promise.resolve(1))],
    iterate: [
      integers,
      async (items) => {
        let sum = 0;
        for await (const item of yieldLater(items)) sum += item;
        return sum;
      },
    ],
  },
};
