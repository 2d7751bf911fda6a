// Jumps, exceptions, iteration, destructuring and operators.
const log = [];
const flush = (label) => console.log(label, log.splice(0).join(" "));

function tracked(name, count) {
  let index = 0;
  return {
    [Symbol.iterator]() {
      return this;
    },
    next: () => ({ value: index, done: index++ >= count }),
    return() {
      log.push(`close-${name}`);
      return {};
    },
  };
}

outer: for (const row of tracked("rows", 3)) {
  for (const column of tracked("columns", 3)) {
    try {
      if (column === 1 && row === 0) continue outer;
      if (column === 1) break outer;
    } finally {
      log.push(`${row}${column}`);
    }
  }
}
flush("labels");

function overridden() {
  for (const item of tracked("loop", 2)) {
    try {
      try {
        throw item;
      } finally {
        log.push("inner");
      }
    } catch (caught) {
      return caught;
    } finally {
      log.push("outer");
    }
  }
}
log.push(overridden());
flush("finally");

const [first, , third = "default", ...others] = tracked("all", 2);
const [only] = tracked("some", 5);
log.push(first, third, others.length, only);
flush("arrays");

const { a, b: { c = 3 } = {}, ["d" + 1]: computed, ...rest } = { a: 1, d1: 4, e: 5, f: 6 };
console.log(a, c, computed, rest, { ...rest, e: 0, ...null, ..."hi" });
let left = 1,
  right = 2;
[left, right] = [right, left];
const holder = {};
[holder.x, holder["y"] = 9] = [left];
console.log(left, right, holder, Math.max(...[1, 5], 3), [..."ab", , ...new Set([1])]);

const chain = {
  list: [{ get: () => 1 }],
  self() {
    return this;
  },
};
console.log(
  chain?.list[0].get(),
  chain.none?.deep.deeper(),
  chain.none?.(),
  (chain?.self)() === chain,
);
console.log(delete chain?.list, delete chain.none?.x, "list" in chain);

let count = 0;
const key = { toString: () => `k${count++}` };
const target = { k0: 1 };
target.lazy ??= "set";
target.lazy ||= "ignored";
target.k0 &&= target.k0 + 1;
console.log(
  target,
  { [key]: 1, [key]: 2 },
  2 ** 10,
  -7 % 3,
  1 << 31,
  -1 >>> 28,
  null ?? 0,
  "5" * "2",
);

const inherited = Object.create({ parent: 1, hidden: 1 });
Object.defineProperty(inherited, "hidden", { value: 0 });
Object.assign(inherited, { own: 1, 2: 1, gone: 1 });
for (const name in inherited) {
  delete inherited.gone;
  log.push(name);
}
flush("for-in");

const tag = (strings, ...values) => [strings.raw.join("|"), values, Object.isFrozen(strings)];
const site = () => ((strings) => strings)`same`;
console.log(tag`a\n${1}b${2}`, site() === site(), `${1}${"x"}${[1, 2]}`);

for (const value of [1, "1", 2, null]) {
  switch (value) {
    default:
      log.push("default");
    case 1:
      log.push("one");
      break;
    case 2:
      log.push("two");
  }
}
flush("switch");

for (const faulty of [
  () => chain.none.x,
  () => chain.none(),
  () => new chain.self(),
  () => {
    const { x } = chain.none;
  },
  () => {
    for (const item of count);
  },
]) {
  try {
    faulty();
  } catch (error) {
    console.log(error.message);
  }
}

function returnsPastLoop(work, items) {
  try {
    return work(items);
  } finally {
    for (let index = 0; index < 2; index++) items[index] = { index };
  }
}
console.log(returnsPastLoop(Object.keys, [1]), returnsPastLoop(String, [2]));
