// What the inspector shows of each kind of value.
const log = console.log;
const range = (length, make = (index) => index) =>
  Array.from({ length }, (_, index) => make(index));

log(1, -0, 1.5, 1e21, Number.NaN, true, null, undefined, 10n, Symbol("s"), "text");
log([-0, "a", "it's", 'it\'s "so"', "`'\"", "\n\t\v\x00\x7f\\", "\ud800 \ud83d\ude00"]);
log({ a: 1, "b-c": 2, 3: 3, $: 4, _x1: 5, [Symbol("k\n")]: 6, ["__proto__"]: 7, "": 8 });
log({ a: { b: { c: { d: 1 } } } }, [[[[1]]]], { a: { b: { c: {}, d: [] } } });
log({ text: "one line of some length\n".repeat(5) }, ["x".repeat(10010)].join().length);
log(["x".repeat(10002)]);

for (const length of [0, 6, 7, 16, 26, 100, 101, 250]) log(range(length));
log(range(30, (index) => index ** 4));
log(range(30, (index) => `item ${index * 37}`));
log(range(12, (index) => ({ index })));
log(range(9, (index) => range(index)));
log(range(28, (index) => (index % 3 ? "漢字" : "😀é")));
log({ nested: { list: range(40, (index) => index / 8) } });

const holes = [1, 2, 3];
holes[7] = 4;
holes.length = 12;
holes.extra = true;
const sparse = [];
sparse[4e9] = "far";
sparse[2] = "near";
log(holes, sparse, new Array(5), Object.freeze([1, [2]]));

class Point {
  x = 1;
  #hidden = 2;
  get hidden() {
    return this.#hidden;
  }
}
class Pixel extends Point {
  static count = 0;
}
class Stack extends Array {}
class Tagged {
  get [Symbol.toStringTag]() {
    return "Tag";
  }
}
log(
  new Point(),
  new Pixel(),
  Point,
  Pixel,
  class {},
  Stack.of(1, 2),
  new Tagged(),
  Point.prototype,
);
log([[[new Point(), Stack.of(1), Object.assign(Object.create(null), { a: 1 })]]]);
log(Object.create(null), Object.create(Object.create(null)), Object.create({ a: 1 }));
log(Object.setPrototypeOf([1], null), Object.setPrototypeOf(new Map([[1, 2]]), null));

function named() {}
named.extra = 1;
log(named, () => {}, named.bind(null), Math.max, Map);
log(
  async function first() {},
  function* second() {},
  async function* third() {},
);
log((function* () {})(), [].values(), Math, Reflect);
log({
  get a() {
    return 1;
  },
  set b(_) {},
  get c() {
    return 1;
  },
  set c(_) {},
});
log(
  (function () {
    // biome-ignore lint/complexity/noArguments: it is the value under test
    return arguments;
  })(1, "two"),
);

const cycle = { name: "cycle", list: [] };
cycle.self = cycle;
cycle.list.push(cycle.list, cycle);
log(cycle);

log(Object(1), Object("ab"), Object(false), Object(Symbol("s")), Object(2n));
log(Object.assign(Object("ab"), { extra: 1 }), new (class Count extends Number {})(3));
log(
  new Map(),
  new Set(),
  new Map([
    ["a", { b: 1 }],
    [{}, [2]],
  ]),
  new Set([1, "a", new Set([2])]),
);
log(new Set(range(102)));
const map = new Map([
  [1, 2],
  [3, 4],
]);
const keys = map.keys();
keys.next();
log(keys, map.entries(), map.values(), new Set([1]).entries(), new Set([1]).values());
log(new WeakMap(), new WeakSet());
const rejected = Promise.reject(3);
rejected.catch(() => {});
log(Promise.resolve({ a: 1 }), new Promise(() => {}), rejected);
log(new Date(0), new Date(Number.NaN), /a\/b/giu, Object.assign(/x/, { extra: 1 }));
log(new (class Day extends Date {})(86400000), { date: new Date(1e12) });

log(new Uint8Array(0), new Float64Array([1.5, -0]), new BigInt64Array([-1n]), new Int16Array(120));
log(new ArrayBuffer(3), new SharedArrayBuffer(2), new ArrayBuffer(102));
log(new DataView(new ArrayBuffer(4), 1));
const { proxy, revoke } = Proxy.revocable({}, {});
revoke();
log(new Proxy({ a: 1 }, { get: () => 2 }), new Proxy([1], {}), proxy);

function withStack(error, frames) {
  error.stack = `${error.name}: ${error.message}${frames.map((at) => `\n    at ${at}`).join("")}`;
  return error;
}
class Failure extends Error {}
class Oddity extends TypeError {}
log(withStack(new Error("plain"), ["a", "b"]), withStack(new RangeError("bare"), []));
log({ inner: withStack(Object.assign(new Failure("coded"), { code: 7 }), ["a"]) });
log(withStack(new Oddity("odd"), ["a"]), withStack(new AggregateError([1], "many"), ["a"]));
const shared = ["c", "d", "e", "f", "g"];
const cause = withStack(new Error("cause"), ["x", ...shared]);
log(withStack(new Error("effect", { cause }), ["y", "z", ...shared]));

const custom = Symbol.for("nodejs.util.inspect.custom");
log({ a: { [custom]: (depth) => `depth\n${depth}` }, b: { [custom]: () => ({ other: 1 }) } });
log({
  [custom]: (_, options, inspect) => options.stylize(inspect([[1]], { depth: 0 }), "special"),
});
