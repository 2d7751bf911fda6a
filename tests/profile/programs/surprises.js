// Is recorded with no argument. With one, the same hot code then meets all that it never saw.
const isSurprising = process.argv.length > 2;
// A write under a computed key of an unknown object, so that inference proves next to nothing.
JSON.parse("{}")[process.argv[0]] = Object.getPrototypeOf([]);

function Point(x, y) {
  this.x = x;
  this.y = y;
}
Point.prototype.size = function () {
  return this.x * this.x + this.y * this.y;
};
Point.prototype.unit = 1;
class Box {
  #held = 1.5;
  get held() {
    return this.#held;
  }
  set held(value) {
    this.#held = value;
  }
}
function Wrapped() {
  // biome-ignore lint/complexity/noArguments: passing them on has a short cut of its own
  this.start.apply(this, arguments);
}
Wrapped.prototype.start = function (value) {
  Point.call(this, value, value);
};

const operators = (a, b) => [a + b, a - b, a * b, a / b, a % b, -a, ~a, a & b, a >>> b, ++a];
const doubles = (a, b) => [a * b + a, a - b, -a, Math.floor(a), Math.max(a, b), Math.abs(b)];
// biome-ignore lint/suspicious/noDoubleEquals: loose equality has short cuts of its own
const tests = (a, b) => [a < b, a >= b, a == b, a === b, !a];
// biome-ignore lint/suspicious/noDoubleEquals: as above
const identities = (a, b) => [a == b, a === b, a ? 1 : 0];
const usePoint = (point) => [point.size(), point.unit, point.absent, point.x++];
const useBox = (box, value) => {
  box.held = value;
  return box.held;
};
const useList = (list, index, value) => {
  const old = list[index];
  list[index] = value;
  return [old, list[index], list.length];
};
const useTyped = (list, index, value) => {
  list[index] = value;
  return [list[index], list.length];
};
const useStack = (stack, value) => [stack.push(value), stack.pop()];
const useText = (text, index) => [text.charCodeAt(index), text[index], text.length];
const isMade = (value, Maker) => value instanceof Maker;
const make = (Maker, value) => ({ ...new Maker(value, 2) });

const sample = new Point(0, 0);
const cases = [
  [operators, (round) => [round + 1, 3]],
  [doubles, (round) => [round + 0.5, round % 2 ? 2 : -2.5]],
  [tests, (round) => [round, 50]],
  [identities, (round) => [round % 2 ? cases : null, cases]],
  [usePoint, (round) => [new Point(round, 2)]],
  [useBox, (round) => [new Box(), round + 0.25]],
  [useList, (round) => [[1, 2, 3], round % 3, round]],
  [useTyped, (round) => [new Float64Array(2), round % 2, round + 0.5]],
  [useStack, (round) => [[], round]],
  [useText, (round) => ["text", round % 4]],
  [isMade, (round) => [round % 2 ? sample : round, Point]],
  [make, (round) => [round % 2 ? Point : Wrapped, round]],
];

function show(value) {
  if (Object.is(value, -0)) return "-0";
  if (typeof value !== "object" || value === null) return `${typeof value} ${String(value)}`;
  return `[${Object.entries(value).map(([key, item]) => `${key}: ${show(item)}`)}]`;
}

function attempt(use, values) {
  try {
    return show(use(...values));
  } catch (error) {
    return error.name;
  }
}

function runUsualCases(title) {
  for (const [use, valuesFor] of cases) {
    for (let round = 0; round < 200; round++) attempt(use, valuesFor(round));
    console.log(title, use.name, attempt(use, valuesFor(7)), attempt(use, valuesFor(8)));
  }
}

runUsualCases("at first");
if (isSurprising) {
  const oddities = [
    0,
    -0,
    -1,
    2 ** 53 - 1,
    0.5,
    1e-300,
    Number.NaN,
    "3",
    "",
    true,
    null,
    undefined,
  ];
  const objects = () => [
    { valueOf: () => 4, size: () => "own", y: 1, x: 2 },
    Object.freeze(new Point(1, 2)),
    Object.freeze([1, 2]),
    new Array(4),
    new Int8Array(1),
    new Proxy(new Point(3, 4), {}),
    Box,
    5n,
  ];
  for (const [use, valuesFor] of cases) {
    for (const position of valuesFor(1).keys()) {
      const results = [...oddities, ...objects()].map((odd) =>
        attempt(use, valuesFor(1).with(position, odd)),
      );
      console.log(use.name, position, results.join(" "));
    }
  }
  const changes = [
    () => Object.assign(Point.prototype, { size: () => "replaced", unit: 2 }),
    () => Object.assign(Object.prototype, { absent: "inherited" }),
    () => Object.defineProperty(Point.prototype, "y", { set() {}, get: () => 9 }),
    () => Object.defineProperty(Box.prototype, "held", { value: "fixed", writable: true }),
    () => Object.assign(Point, { prototype: { size: () => 0 }, call() {} }),
    () => Object.defineProperty(Point, Symbol.hasInstance, { value: (value) => value === 8 }),
    () => Object.assign(Wrapped.prototype, { start() {} }),
    () => Object.assign(Math, { floor: () => "floor" }),
    () => Object.assign(String.prototype, { charCodeAt: () => -1 }),
    () => Object.defineProperty(Float64Array.prototype, "length", { value: 77 }),
  ];
  for (const [index, change] of changes.entries()) {
    change();
    runUsualCases(`after change ${index}`);
  }
}
