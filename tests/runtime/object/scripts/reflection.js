// Object's functions, bound functions and proxies, with the messages of their errors.
const symbol = Symbol("s");
const record = { b: 1, 2: "two", a: 2, [symbol]: 3, 1: "one" };
Object.defineProperty(record, "hidden", { value: 4 });
console.log(Object.keys(record), Object.entries(record), Reflect.ownKeys(record));
console.log(Object.assign({}, record, "ab", null), Object.getOwnPropertyDescriptors(record));
const shrinking = {
  get a() {
    delete this.b;
    return 1;
  },
  b: 2,
  c: 3,
};
console.log(
  Object.values(shrinking),
  Object.fromEntries(
    new Map([
      ["a", 1],
      [2, 3],
    ]),
  ),
);
const source = { a: 1, b: 2, c: 3 };
console.log(
  Object.assign(
    {
      set a(_) {
        delete source.b;
        source.c = 4;
      },
    },
    source,
  ),
);

const frozen = [1, 2].map((value) =>
  Object.freeze({
    value,
    get twice() {
      return value * 2;
    },
  }),
);
const sealed = [1, 2].map((value) => Object.seal({ value }));
for (const object of [...frozen, ...sealed, { value: 3 }]) {
  const changes = [
    Reflect.set(object, "value", 9),
    Reflect.set(object, "other", 9),
    Reflect.deleteProperty(object, "value"),
  ];
  console.log(changes, Object.isFrozen(object), Object.isSealed(object), object);
}
for (const value of [
  null,
  1,
  [],
  () => {},
  new Error(),
  new Date(),
  /x/,
  new Map(),
  new Proxy([], {}),
]) {
  console.log(Object.prototype.toString.call(value));
}

function list(...values) {
  return `${this.name}(${values})`;
}
const letters = [..."abcdef"];
for (let bound = 0; bound <= 5; bound++) {
  const partial = list.bind({ name: "bound" }, ...letters.slice(0, bound));
  console.log(
    [0, 1, 2, 3, 4, 5].map((count) => partial(...[1, 2, 3, 4, 5].slice(0, count))).join(),
  );
  console.log(list.call({ name: "call" }, ...letters.slice(0, bound)));
}
class Pair {
  constructor(first, second) {
    Object.assign(this, { first, second, maker: new.target.name });
  }
}
const Half = Pair.bind(null, 1);
console.log(new Half(2), new Half() instanceof Half, Half.name, Half.length, String(Half));

const traps = [];
const spy = new Proxy(
  {},
  {
    get:
      (_, name) =>
      (...values) => {
        traps.push(name);
        return Reflect[name](...values);
      },
  },
);
const watched = new Proxy([1, 2], spy);
watched.reverse().concat(watched);
Object.freeze(watched);
console.log(new new Proxy(Pair, spy)(1, 2), traps.join());

const fixed = Object.freeze({ key: 1 });
for (const fault of [
  () => Object.defineProperty(fixed, "key", { value: 2 }),
  () => Object.defineProperty({}, "key", { get: 1 }),
  () => Object.defineProperty({}, "key", { get() {}, value: 1 }),
  () => Object.create(1),
  () => Object.setPrototypeOf(fixed, {}),
  () => Object.setPrototypeOf(record, Object.create(record)),
  () => Object.fromEntries([1]),
  () => Reflect.get(1),
  () => Reflect.apply(1),
  () => Symbol.keyFor("a"),
  () => new Proxy(1, {}),
  () => new Proxy(fixed, { get: () => 2 }).key,
  () => "key" in new Proxy(fixed, { has: () => false }),
  () => Object.keys(new Proxy(fixed, { ownKeys: () => [] })),
  () => Object.keys(new Proxy({}, { ownKeys: () => ["a", "a"] })),
  () => Object.getOwnPropertyDescriptor(new Proxy(fixed, { getOwnPropertyDescriptor() {} }), "key"),
  () => Reflect.deleteProperty(new Proxy(fixed, { deleteProperty: () => true }), "key"),
  () => [].reduce(list),
  () => [].map(1),
  () => [].sort(1),
  () => [].with(1),
  () => new Array(-1),
]) {
  try {
    fault();
  } catch (error) {
    console.log(String(error));
  }
}
