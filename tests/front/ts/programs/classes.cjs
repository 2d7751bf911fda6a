// Fields, private members, inheritance and names.
function attempt(action) {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}

class Shape {
  static count = 0;
  static #secret = "static";
  static {
    Shape.ready = this.name;
  }
  #area = 0;
  id = ++Shape.count;
  read = () => this.#area;

  constructor(area) {
    this.#area = area;
    this.kind = new.target.name;
  }
  get #double() {
    return this.#area * 2;
  }
  set #double(value) {
    this.#area = value / 2;
  }
  #grow() {
    this.#double += 2;
    return this;
  }
  grow() {
    return this.#grow();
  }
  describe() {
    return `${this.kind} ${this.#area}`;
  }
  static has(value) {
    return #area in value;
  }
  static secret() {
    return Shape.#secret;
  }
}

class Square extends Shape {
  side = this.read();
  constructor(side) {
    super(side * side);
  }
  describe() {
    return `${super.describe()}!`;
  }
  static secret() {
    return super.secret().toUpperCase();
  }
}
class Implicit extends Square {}

const square = new Implicit(3);
console.log(square.grow().describe(), square.side, square.id, Shape.ready, Square.secret());
console.log(
  Shape.has(square),
  Shape.has({}),
  attempt(() => square.grow.call({})),
  attempt(() => Shape(1)),
);

class Late extends Shape {
  field = "set";
  constructor(isTwice) {
    const start = () => super(1);
    console.log(attempt(() => this));
    start();
    if (isTwice) console.log(attempt(start));
  }
}
console.log(new Late(true).field);
console.log(
  attempt(
    () =>
      new (class extends Shape {
        constructor() {}
      })(),
  ),
);
console.log(
  new (class extends Shape {
    constructor() {
      return { other: 1 };
    }
  })(),
);

const make = (key) =>
  class {
    #own = key;
    [key] = () => {};
    static same(value) {
      return #own in value;
    }
  };
const [One, Two] = [make("a"), make(Symbol("b"))];
console.log(One.same(new One()), One.same(new Two()), new One().a.name);

class Failure extends Error {
  name = "Failure";
}
class Stack extends Array {
  get top() {
    return this.at(-1);
  }
}
console.log(
  `${new Failure("no")}`,
  Stack.of(1, 2).top,
  new Stack(1, 2, 3).map((x) => x) instanceof Stack,
);

const base = {
  greet() {
    return "base";
  },
};
const derived = {
  __proto__: base,
  greet() {
    return `${super.greet()}+`;
  },
  get size() {
    return 1;
  },
  ["a" + "b"]() {},
};
console.log(
  derived.greet(),
  derived.ab.name,
  Object.getOwnPropertyDescriptor(derived, "size").get.name,
);
console.log(String(derived.greet), String(Implicit));
