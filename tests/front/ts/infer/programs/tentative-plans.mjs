// Classes whose assignments may meet setters, in a program where that cannot be ruled out.
function put(holder, key, descriptor) {
  Object.defineProperty(JSON.parse("[0]").concat([holder])[1], key, descriptor);
}

const seen = [];
const spy = (name) => ({
  set(value) {
    seen.push(`${name}=${value} beside ${JSON.stringify(this)}`);
  },
  configurable: true,
});

class Base {
  declared;
  constructor(first, during) {
    this.declared = 0.5;
    this.first = first;
    this.second = during();
    this.first++;
  }
}

class Derived extends Base {
  #hidden = 7;
  constructor(first, during, later = () => 3) {
    super(first, during);
    this.third = later();
    this.fourth = this.#hidden + 0.25;
  }
}

function show(title, during = () => 2, later = undefined) {
  for (let round = 0; round < 20; round++) {
    const step = round === 10 ? during : () => 2;
    for (const make of [
      () => new Derived(round, step, round === 10 ? later : undefined),
      () => new Base(round, () => 2),
    ]) {
      try {
        const made = make();
        if (round >= 9 && round <= 11) console.log(title, JSON.stringify(made), seen.splice(0));
      } catch (error) {
        if (round === 11) console.log(title, error.name);
      }
    }
  }
  seen.length = 0;
  for (const holder of [Object.prototype, Base.prototype, Derived.prototype]) {
    for (const key of ["first", "second", "third", "fourth"]) delete holder[key];
  }
}

show("plain");
put(Object.prototype, "second", spy("root"));
show("a setter on every object");
put(Derived.prototype, "first", spy("derived"));
show("a setter on the subclass");
put(Base.prototype, "third", { value: 1, configurable: true });
show("a constant");
show("a setter comes in the base constructor", () => put(Base.prototype, "second", spy("late")));
show("one comes for the subclass", () => put(Derived.prototype, "fourth", spy("late")));
show("one comes after super", undefined, () => put(Base.prototype, "third", spy("late")));
show("an unrelated change", () => put(Base.prototype, "other", { value: 1, configurable: true }));
show("a proxy joins the chain", () => {
  Object.setPrototypeOf(Base.prototype, new Proxy({}, { set: (_, key) => seen.push(key) }));
});
Object.setPrototypeOf(Base.prototype, Object.prototype);
show("plain again");

// A plan with no assignments stays sure, in a constructor that runs once.
class Sure {
  #count = 1;
  #next() {
    return this.#count + 1;
  }
  read() {
    return this.#next();
  }
}
put(Sure.prototype, "other", { value: 1 });
console.log(new Sure().read());
