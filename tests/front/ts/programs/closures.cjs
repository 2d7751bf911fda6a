// Scopes, hoisting, dead zones, and what closures share.
function attempt(action) {
  try {
    return action();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
}

function counters() {
  const made = [];
  for (let index = 0; index < 3; index++) made.push(() => index++);
  for (var shared = 0; shared < 3; shared++) made.push(() => shared);
  for (const item of "ab") made.push(() => item);
  return made.map((read) => `${read()}${read()}`).join();
}
console.log(counters());

function mutual(limit) {
  const result = isEven(limit);
  return result;
  function isEven(n) {
    return n === 0 || isOdd(n - 1);
  }
  function isOdd(n) {
    return n !== 0 && isEven(n - 1);
  }
}
console.log(mutual(10), mutual(7));

function early() {
  const seen = attempt(read);
  const late = 5;
  function read() {
    return late;
  }
  return [seen, read(), hoisted];
  var hoisted = 1;
}
console.log(early());

function cases(which) {
  switch (which) {
    case 0:
      let only = "first";
    case 1:
      return attempt(() => only);
    default:
      return declared();
      function declared() {
        return "default";
      }
  }
}
console.log(cases(0), cases(1), cases(2));

for (let turn = 0; turn < 2; turn++) {
  console.log(attempt(() => fresh));
  let fresh = turn;
}

const named = function self(n) {
  self = null;
  return n === 0 ? typeof self : (() => self(n - 1))();
};
console.log(
  named(2),
  attempt(() => (named = 1)),
  attempt(() => missing),
  typeof missing,
);

function defaults(first, read = () => first, last = first + 1) {
  var first = 10;
  return [first, read(), last];
}
console.log(defaults(1), defaults.length);

function mapped(first, second) {
  arguments[0] = "changed";
  second = "too";
  return [first, arguments[1], arguments.length];
}
function unmapped(first) {
  "use strict";
  arguments[0] = "changed";
  return first;
}
console.log(mapped(1, 2), mapped(1), unmapped(1));

function blocks() {
  const before = typeof inner;
  {
    function inner() {}
  }
  return [before, typeof inner];
}
console.log(blocks());

const scoped = {
  x: 1,
  hidden: 2,
  [Symbol.unscopables]: { hidden: true },
  self() {
    return this === scoped;
  },
};
var hidden = "outer";
with (scoped) {
  x += 1;
  console.log(x, hidden, self());
}

function evaluated(local) {
  const before = typeof added;
  eval("var added = local + 1; let kept = 0;");
  return [before, added, typeof kept, delete added, typeof added];
}
console.log(evaluated(1), eval("1; if (true) { 2; } try { 3; } finally { 4; }"));
console.log(new Function("a", "b", "return a * b")(6, 7), (0, eval)("typeof evaluated"));
console.log(attempt(() => eval("let let")).split(":")[0]);

function lazy() {
  const before = [arguments.length, arguments[0], arguments[5], typeof arguments["callee"]];
  const spy = { apply: (_, list) => (list[0] = "spied") };
  return [before, Math.max.apply(null, arguments), spy.apply(0, arguments), arguments[0]];
}
console.log(lazy(1, 2));

const described = (parent) => class extends parent {};
class Callable extends described(Function) {
  constructor(factor) {
    super("value", "return arguments.callee.scale(value)");
    this.factor = factor;
  }
  scale(value) {
    return value * this.factor;
  }
}
class Idle extends Function {}
const callables = [new Callable(2), new Callable(3), new Idle()];
console.log(callables.map((callable) => [callable(7), callable instanceof Callable]));
