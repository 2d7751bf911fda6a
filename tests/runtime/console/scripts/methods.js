// Format specifiers, and the methods other than log.
class Named {
  toString() {
    return "named";
  }
}
console.log("%s|%s|%s|%s|%s|%s", "a", -0, 1n, null, Symbol("s"), { a: { b: 1 } });
console.log("%s|%s|%s|%s", new Named(), [1, [2]], { toString: () => "own" }, new Map([[1, 2]]));
console.log("%d|%d|%d|%i|%i|%f|%f", "0x10", {}, 2n, "12.9px", -0.5, "1.5e3x", Symbol());
console.log("%j|%c|%O|%%|%x|%s", { a: [1] }, "color: red", { a: { b: { c: { d: 1 } } } });
const cycle = {};
cycle.self = cycle;
console.log("%j", cycle, "extra", [1]);
console.log("%o", [1, { a: new Proxy({}, {}) }, new Uint8Array(1)]);
console.log("100%", "%s");
console.log("%%");
console.log("%%", 1);
console.log(1, "%s", 2);
console.log();
console.info("info");
console.debug("debug");

const deep = { z: 1234567.12345, a: { b: { c: { d: [1, "two", null, undefined, 3n] } } } };
console.dir(deep, { depth: null });
console.dir(deep, { depth: 0, sorted: true, numericSeparator: true });
console.dir(deep, { depth: 5, colors: true });
console.dir(deep, { depth: 5, compact: false });
console.dir(deep, { depth: 5, compact: true, breakLength: 30 });
console.dir(deep, { depth: 5, breakLength: Number.POSITIVE_INFINITY, compact: 9 });
console.dir([1, 2, "three"], { maxArrayLength: 2 });
console.dir("a long text", { maxStringLength: 3 });
class Shape {
  get area() {
    return 6;
  }
}
console.dir(new Shape(), { showHidden: true, getters: true });

console.group("outer");
console.log("two\nlines", { a: "é" });
console.groupCollapsed();
console.log("inner");
console.groupEnd();
console.groupEnd();
console.groupEnd();
console.count();
console.count("label");
console.count();
console.countReset();
console.count();

console.table([{ a: 1, b: "x" }, { b: [1, 2, 3, 4], c: { p: 1, q: 2, r: 3 }, 1: "漢" }, 5]);
console.table({ first: { a: 1, b: 2 }, second: 2 }, ["b", "missing"]);
console.table(new Map([["k", { a: 1 }]]));
console.table(new Set([1, "a"]));
console.table([]);
console.table("plain");
