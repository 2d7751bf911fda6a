// Hot code bets on what inference predicts. Each prediction here is then made wrong, out of its sight.
const hide = (value) => Reflect.get(new Proxy({}, { get: () => value }), "any");
const call = (target, ...values) => Reflect.apply(hide(target), undefined, hide(values));

function report(title, target, ...values) {
  try {
    console.log(title, String(call(target, ...values)));
  } catch (error) {
    console.log(title, error.name);
  }
}

class Shape {
  constructor(width) {
    this.width = width;
    this.scale = 1.5;
  }
  area() {
    return this.width * this.scale;
  }
  get half() {
    return this.width >> 1;
  }
}

class Square extends Shape {
  area() {
    return this.width * this.width;
  }
}

function Legacy(width) {
  this.scale = 2;
  if (width > 3) {
    this.width = width;
    this.mark = 0;
  } else {
    this.mark = 1;
    this.width = width;
  }
}
Legacy.prototype.area = function () {
  return this.width + this.mark;
};

function measure(shapes) {
  let sum = 0;
  for (let index = 0; index < shapes.length; index++) {
    const shape = shapes[index];
    shape.width = shape.width + 1;
    shape.scale *= 1.25;
    sum += shape.area() + (shape.half ?? 0);
  }
  return sum;
}

function mix(numbers, table, text) {
  let hash = 0;
  const copy = [];
  for (let index = 0; index < numbers.length; index++) {
    hash = (hash * 31 + numbers[index] + table[index & 3] + text.charCodeAt(index)) | 0;
    table[index & 3] = Math.max(hash >>> 20, index);
    copy[index] = numbers[index] * -index + text[index];
    copy.push(numbers[index] < index);
  }
  return `${hash} ${copy}`;
}

const shapes = () => [new Shape(1), new Square(2), new Legacy(3), new Legacy(4)];
const numbers = () => [0, 2, 3, 4, 5, 6];
for (let round = 0; round < 300; round++) {
  measure(shapes());
  mix(numbers(), new Int32Array(4), "abcdef");
}

const CHANGES = {
  nothing: () => {},
  frozen: Object.freeze,
  deleted: (shape) => delete shape.width,
  text: (shape) => Object.assign(shape, { width: "7" }),
  "no scale": (shape) => Object.assign(shape, { scale: undefined }),
  "big width": (shape) => Object.assign(shape, { width: 2 ** 53 - 1 }),
  "own method": (shape) => Object.assign(shape, { area: () => 100 }),
  getter: (shape) => Object.defineProperty(shape, "width", { get: () => 9, set() {} }),
  reparented: (shape) => Object.setPrototypeOf(shape, { area: () => -1, half: 4 }),
  grown: (shape) => Object.assign(shape, { a: 1, b: 2, c: 3, d: 4, e: 5 }),
};
for (const [title, change] of Object.entries(CHANGES)) {
  const changed = shapes();
  for (const shape of hide(changed)) call(change, shape);
  report(title, measure, [...shapes(), ...changed, ...changed, ...shapes()]);
}
report("heirs", measure, shapes().map(hide((shape) => Object.create(shape))));
report("primitives", measure, [new Shape(1), 5]);
for (const maker of hide([Shape, Square, Legacy])) {
  maker.prototype[hide("area")] = () => maker.name.length;
  report(`a new method of ${maker.name}`, measure, [...shapes(), ...shapes()]);
}

const table = () => new Int32Array(4);
report("doubles", mix, [0.5, -0, 1e300, Number.NaN, 2 ** 53, 1e-300], table(), "abcdef");
report("strings", mix, ["1", "x", null, true, { valueOf: () => 3 }], table(), "abcdef");
report("BigInts", mix, [1n], table(), "abcdef");
report("holes", mix, new Array(4), table(), "ab");
report("other arrays", mix, new Float64Array([1.5, 2]), new Uint8ClampedArray(2), "é€");
report("a plain table", mix, numbers(), [1.5], `${"a".repeat(30)}${hide("€".repeat(30))}`);
report("a subclass", mix, numbers(), new (class extends Int32Array {})(4), Object("abcdef"));
hide(Array.prototype)[1] = 77;
report("an inherited item", mix, new Array(4), table(), "abcdef");
delete hide(Array.prototype)[1];
hide(Math).max = () => 5;
hide(String.prototype).charCodeAt = () => 1;
report("new built-ins", mix, numbers(), table(), "abcdef");
