// The edges of the runtime's short cuts, in loops so that the compiler's are tried too.
function attempt(action) {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}

class Stamp extends function (object) {
  return object;
} {
  #mark = 1;
  static isOn = (object) => #mark in object;
}

// Frozen arrays share their shapes and a table of indexes.
for (const length of [0, 1, 20, 148, 20, 30, 5000]) {
  const [array, twin] = [0, 1].map(() => Array.from({ length }, (_, index) => index + 0.5));
  const marks = new Map([[array, "kept"]]);
  Object.freeze(array);
  Object.freeze(twin);
  new Stamp(array);
  const changes = [
    () => array.push(1),
    () => array.pop(),
    () => Reflect.set(array, 0, 1),
    () => Reflect.set(array, "length", 1),
    () => Reflect.deleteProperty(array, 0),
    () => Reflect.defineProperty(array, 0, { value: 0.5 }),
    () => Reflect.setPrototypeOf(array, null),
  ];
  console.log(changes.map(attempt).join(), marks.get(array), Stamp.isOn(array), Stamp.isOn(twin));
  console.log(Object.isFrozen(array), Object.isSealed(twin), array.slice(-2), [...twin].length);
  console.log(array[length - 1], twin[length], length in twin, Reflect.ownKeys(twin).slice(-2));
  console.log(Object.getOwnPropertyDescriptor(twin, 0), Object.create(twin)[0]);
}
console.log(
  Object.freeze([1, [2]]),
  Object.freeze(new Array(2)),
  Object.isFrozen(Object.seal([1])),
);
const thawed = { ...Object.freeze({ a: 1, b: 2 }), ...Object.freeze({ b: 3 }) };
thawed.a++;
console.log(thawed, Object.isFrozen(thawed), Object.isFrozen(Object.preventExtensions({})));

// One place reads a key from several slots, some of them outside the object.
const records = [0, 2, 9, 40, 200].map((count) => {
  const record = {};
  for (let index = 0; index < count; index++) record[`key${index}`] = index;
  record.wanted = count;
  return record;
});
let sum = 0;
for (let round = 0; round < 300; round++) {
  for (const record of records.slice(round / 100, round / 100 + 3)) sum += record.wanted ?? 1000;
  if (round === 150) delete records[3].wanted;
  if (round === 250) Object.defineProperty(records[4], "wanted", { get: () => -1 });
}
console.log(sum);

const revocable = Proxy.revocable([], {});
revocable.revoke();
const values = [null, undefined, 65, 65.5, -1, "66", true, 1n, [], {}, attempt, Object("66")];
for (const value of [...values, new Proxy([], {}), new Proxy(attempt, {})]) {
  const floats = new Float32Array(1);
  const bytes = new Uint8ClampedArray(1);
  const stored = [floats, bytes, new BigInt64Array(1)].map((array) =>
    attempt(() => {
      for (const index of [-1, 0, 1]) array[index] = value;
      return `${array[-1]} ${array[0]} ${array[1]}`;
    }),
  );
  // biome-ignore lint/suspicious/noDoubleEquals: under test
  const equals = values.map((other) => Number(value == other)).join("");
  const unit = attempt(() => String.fromCharCode(value).charCodeAt(0));
  console.log(typeof value === "object", Array.isArray(value), unit, equals, stored);
}
console.log(attempt(() => Array.isArray(revocable.proxy)));

// Iteration notices a change to the methods that it has cached.
function* count() {
  yield 1;
}
for (let round = 0; round < 4; round++) {
  const replacement = [round][Symbol.iterator]();
  if (round === 1) count.prototype.next = () => replacement.next();
  if (round === 2) count.prototype = { [Symbol.iterator]: () => replacement };
  console.log([...count()]);
}
