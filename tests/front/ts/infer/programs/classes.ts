// biome-ignore-all lint/correctness/noConstructorReturn: that is among what is tested
// biome-ignore-all lint/correctness/noUnusedPrivateClassMembers: a mark need not be read
// Instances that are allocated with their fields must look as if they had gained them one by one.
class Early {
  a = 1;
  b = Object.keys(this).join();
  c = this.d;
  d = 4;
}
console.log(new Early());

class Conditional {
  constructor(isFull) {
    this.first = 1;
    if (isFull) this.middle = 2;
    this.last = 3;
  }
}
console.log(new Conditional(true), new Conditional(false));

class Base {
  constructor(value) {
    this.value = value;
    this.after = "base";
  }
}
class Intercepting extends Base {
  set value(given) {
    this.seen = given;
  }
}
class Forwarding extends Base {
  #secret = 5;
  extra = this.value + 1;
  secret() {
    return this.#secret++;
  }
}
const forwarding = new Forwarding(3, "ignored");
console.log(
  new Base(1),
  new Intercepting(2),
  forwarding,
  forwarding.secret(),
  forwarding.secret(),
  new Forwarding(),
);

class Leaking {
  constructor() {
    this.describe();
  }
  describe() {
    console.log("before the subclass's fields", this.late, Object.keys(this));
  }
}
class Late extends Leaking {
  late = 1;
}
console.log(new Late());

class Replacing {
  own = 1;
  constructor(other) {
    if (other) return other;
  }
}
class Stamping extends Replacing {
  #mark = 2;
  added = 3;
}
const plain = { plain: true };
console.log(new Stamping(plain) === plain, plain, new Stamping());
try {
  new Stamping(plain);
} catch (error) {
  console.log(error.name);
}

class Shape {
  get area() {
    return 0;
  }
  describe() {
    return `${this.constructor.name} ${this.area}`;
  }
}
class Square extends Shape {
  side = 2;
  get area() {
    return this.side ** 2 + super.area;
  }
  set area(area) {
    this.side = Math.sqrt(area);
  }
}
const square = new Square();
square.area = 81;
for (const shape of [new Shape(), square]) console.log(shape.describe(), shape instanceof Square);

// The runtime reads these under names that no access in the program spells.
class Reading {
  static get name() {
    return "Renamed";
  }
  get computed() {
    return 6;
  }
}
console.log(new Reading(), JSON.stringify(new Reading(), ["computed"]));
