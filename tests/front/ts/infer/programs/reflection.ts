// biome-ignore-all lint/suspicious/noSparseArray: holes are among what is tested
// What inference has proved must hold whatever reflection does.
class Counter {
  count = 0;
  step() {
    return ++this.count;
  }
}
function stepTwice(counter) {
  counter.step();
  return counter.step();
}
const counter = new Counter();
console.log(stepTwice(counter));
const [hidden] = JSON.parse("[0]").map(() => counter);
hidden["co" + "unt"] = "1";
console.log(stepTwice(counter));
Object.getPrototypeOf(hidden).step = () => "replaced";
console.log(stepTwice(counter), stepTwice(new Counter()));

function readX(point) {
  return point.x;
}
const point = { x: 1, y: 2 };
console.log(readX(point));
delete point.x;
console.log(readX(point));
Object.defineProperty(point, "x", { get: () => "getter" });
console.log(readX(point));

function writeFrozen(target) {
  try {
    target.x = 2;
  } catch (error) {
    return error.name;
  }
  return target.x;
}
console.log(writeFrozen({ x: 1 }), writeFrozen(Object.freeze({ x: 1 })));

function useArrays() {
  const values = [1, , 3];
  values.push(4);
  let total = 0;
  for (const value of values) total += value;
  return [total, values[1], values.length];
}
console.log(useArrays());
const key = ["pu", "sh"].join("");
const inherited = [][["__pro", "to__"].join("")];
const { push } = inherited;
inherited[key] = function (value) {
  return push.call(this, value, value);
};
inherited[1] = 100;
console.log(useArrays().join());
delete inherited[1];
inherited.length = 0;
inherited[key] = push;

const floorOf = (value) => Math.floor(value);
console.log(floorOf(1.5));
Math.floor = () => "not a number";
console.log(floorOf(1.5));

class Parent {
  fromParent = 1;
}
class Child extends Parent {
  fromChild = 2;
}
const makeChild = () => new Child();
console.log(makeChild(), Reflect.construct(Parent, [], Child));
Object.setPrototypeOf(
  Child,
  class {
    other = 3;
  },
);
console.log(makeChild());
