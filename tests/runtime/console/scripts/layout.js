// Seeded values of every shape and size, for where lines break and columns fall.
let state = 7;
function below(limit) {
  state = (Math.imul(state, 1103515245) + 12345) >>> 0;
  return (state >>> 8) % limit;
}
const pick = (choices) => choices[below(choices.length)];
const several = (most, make) => Array.from({ length: below(most + 1) }, make);
const word = () =>
  several(pick([3, 8, 30]), () => pick([..."aaeeiost_ 1", "\n", "'", "漢"])).join("");
const LEAVES = [
  () => below(10),
  () => below(10 ** below(8)) / pick([1, 1, -8]),
  () => BigInt(below(1000)),
  () => pick([null, undefined, true, -0, Symbol("s"), () => {}, /x/g, new Date(0), Object(1)]),
  word,
];
class Item {}

function value(depth, outer) {
  if (depth === 0 || below(4) === 0) return below(30) === 0 ? outer : pick(LEAVES)();
  const self = pick([() => ({}), () => new Item(), () => [], () => new Map(), () => new Set()])();
  const inner = () => value(depth - 1, pick([self, outer]));
  if (Array.isArray(self)) {
    self.push(...(below(2) === 0 ? several(pick([8, 40, 130]), pick(LEAVES)) : several(8, inner)));
    if (below(5) === 0) self[self.length + below(4)] = 1;
  } else if (self instanceof Map) several(3, () => self.set(inner(), inner()));
  else if (self instanceof Set) several(4, () => self.add(inner()));
  if (self.size === undefined && !Array.isArray(self))
    several(5, () => Reflect.set(self, word(), inner()));
  else if (below(6) === 0) self.extra = inner();
  return self;
}

for (let round = 0; round < 300; round++) {
  const shown = value(4, null);
  console.log([shown]);
  console.dir(shown, {
    depth: pick([0, 1, 3, null]),
    compact: pick([1, 3, 3, 5, true, false]),
    breakLength: pick([30, 80, 120]),
    maxArrayLength: pick([0, 7, 100]),
    colors: below(3) === 0,
    sorted: below(4) === 0,
    showHidden: below(6) === 0,
  });
}
