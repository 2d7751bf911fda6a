const text = (code) => [code][0];
const indirect = eval;
const hidden = "module";

console.log(indirect(text("typeof hidden")), hidden, indirect(text("this")) === globalThis);
indirect(text("var shared = 1; function bump() { return ++shared; } let kept = 2;"));
console.log(globalThis.bump(), globalThis.shared, typeof globalThis.kept);

const add = new Function("a", text("b = 2"), text("return a + b"));
console.log(add(1), add.name, add.length, `${add}`);
for (const parts of [["a) {", "}"], ["/*", "*/) {"], ["}"]]) {
  try {
    Function(...parts);
  } catch (error) {
    console.log(error.name);
  }
}

class Callable extends Function {}
console.log(new Callable(text("return 1")) instanceof Callable);

const makerOf = (sample) => Object.getPrototypeOf(sample).constructor;
console.log([...makerOf(function* () {})(text("yield 1; yield 2"))()]);
console.log(await makerOf(async () => {})("x", text("return await x"))(Promise.resolve(3)));
for await (const item of makerOf(async function* () {})(text("yield 4"))()) console.log(item);

// The heap has interned each of these keys before the code that names it is compiled.
const table = {};
let total = 0;
for (let round = 0; round < 20; round++) {
  const key = `key${round}`;
  table[key] = round;
  const read = Function("table", `return table.${key} + ({ ${key}: 1 })[arguments[1]]`);
  const garbage = Array.from({ length: 20000 }, (_, index) => ({ index }));
  total += read(table, key) + garbage.length + Number(indirect(`"${key}"`) === key);
}
console.log(total);

const site = "(strings => strings)`same`";
console.log(indirect(site) === indirect(site), indirect(text("'\ud800é'")).length);

// What was assumed of the program before must not outlive a change by evaluated code.
const sum = (items) => items.reduce((all, item) => all + item, 0);
console.log(sum([1, 2, 3]));
indirect(text("Array.prototype.reduce = () => 'replaced'"));
console.log(sum([1, 2, 3]));
