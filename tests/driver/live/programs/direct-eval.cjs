// `text` hides a string from the compiler, so that it is compiled as the program runs.
const text = (code) => [code][0];
const attempt = (run) => {
  try {
    return run();
  } catch (error) {
    return error.name;
  }
};

function readsAndWrites(parameter) {
  let local = 1;
  const fixed = 2;
  eval(text("local += parameter + fixed; parameter = arguments.length"));
  return [local, parameter, arguments[0], attempt(() => eval(text("fixed = 3")))];
}
console.log(readsAndWrites(10, 20));

var outer = "outer";
function declares() {
  const before = outer;
  eval(text("var outer = 'inner'; function made() { return this === globalThis; }"));
  const during = [outer, made(), eval(text("outer"))];
  return [before, during, eval(text("delete outer")), outer];
}
console.log(declares(), outer, typeof made);

function strictly() {
  "use strict";
  eval(text("var kept = 1"));
  return [typeof kept, attempt(() => eval(text("with ({}) {}")))];
}
console.log(strictly());

function conflicts(same) {
  let taken = 1;
  eval(text("var same = 'assigned'"));
  return [attempt(() => eval(text("var taken"))), same, taken++];
}
console.log(conflicts());
{
  let block = 1;
  try {
    eval(text("var block"));
  } catch (error) {
    console.log(error.name, block++);
  }
}

const counters = [];
for (let turn = 0; turn < 3; turn++) counters.push(eval(text("() => turn++")));
console.log(counters.map((count) => [count(), count()]));

function deadZone() {
  const read = eval(text("() => late"));
  const early = attempt(read);
  const late = "ready";
  return [early, read()];
}
console.log(deadZone());

class Base {
  greet() {
    return "base";
  }
}
class Derived extends Base {
  #secret = 7;
  field = eval(text("this.#secret + 1"));
  constructor() {
    super();
    this.target = eval(text("new.target.name"));
  }
  #method() {
    return "method";
  }
  get #accessor() {
    return "accessor";
  }
  greet() {
    return eval(text("[super.greet(), this.#method(), this.#accessor, #secret in this]"));
  }
}
console.log(new Derived(), new Derived().greet());

with ({ shadow: "with" }) console.log(eval(text("shadow")), eval(text("eval(text('shadow'))")));
console.log(eval(text(42)), eval(text("1; if (true) 2; var unused")));
console.log(
  attempt(() => eval(text("1 +"))),
  attempt(() => eval(text("return"))),
);
// biome-ignore lint/suspicious/noShadowRestrictedNames: only the built-in evaluates
console.log(((eval) => eval(text("outer")))((code) => `not ${code}`));
