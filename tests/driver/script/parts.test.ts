// At -O1 each file is compiled with no knowledge of the others.
import { expect, test } from "vitest";
import { project } from "../../support/quern.ts";
import { expectSameAsNode } from "../../support/scripts.ts";

const FILES = {
  "main.mjs": `import "./patch.mjs";
    import * as lib from "./lib.mjs";
    import { Point, add, count, bump, table, floor, first, makeSecret, walk } from "./lib.mjs";
    import { even } from "./even.mjs";
    import old from "./old.cjs";
    class Heir extends Point { set y(value) { console.log("setter", value); } }
    table.rate = "text";
    bump();
    console.log(new Heir(1.5, 2).x, new Point(1, 2).y, add(1n, 2n), add("a", 1), count, lib.rate());
    console.log(floor(1.5), first([, 1]), makeSecret().reveal(), [...walk(3)], even(10), old.name());
    console.log(Object.keys(lib).length, String(lib.outer()), (await import("./even.mjs")).early);
    try { old.call(lib.fail); } catch ({ stack }) { console.log(stack.match(/\\w+\\.[cm]js:\\d+/g)); }`,
  "patch.mjs": `Math.floor = () => "patched"; Array.prototype[0] = "inherited";
    Object.defineProperty(Object.prototype, "hidden", { set(value) { console.log("caught", value); } });`,
  "lib.mjs": `export class Point { constructor(x, y) { this.x = x; this.y = y; this.hidden = x; } }
    export const add = (a, b) => a + b;
    export let count = 0;
    export function bump() { count += 0.5; }
    export const table = { rate: 1.5 };
    export const rate = () => table.rate + 1;
    export const floor = (x) => Math.floor(x);
    export const first = (list) => list[0];
    class Secret { #value = 7; reveal() { return this.#value; } }
    export const makeSecret = () => new Secret();
    export function* walk(n) { while (n > 0) yield n--; }
    export function outer() { return function inner() { return "it lies within a wide text: \u2603"; }; }
    export function fail() { throw new Error("failed"); }`,
  "even.mjs": `import { odd, seen } from "./odd.mjs";
    export function even(n) { return n === 0 || odd(n - 1); }
    export const early = seen;`,
  "odd.mjs": `import { even, early } from "./even.mjs";
    export const odd = (n) => n !== 0 && even(n - 1);
    export let seen = typeof even;
    try { early; } catch (error) { seen += " " + error.name; }`,
  "old.cjs": `exports.name = () => "old";
    exports.call = (work) => { work(); };`,
};

test("files that reach into one another mean what they do in Node", () => {
  expectSameAsNode(project(FILES).path("main.mjs"), { levels: ["1"] });
});

test("stack traces cross files on a target with a shadow stack too", () => {
  const { quern } = project({
    "main.mjs": `import { fail } from "./lib.mjs";
      try { fail(); } catch ({ stack }) { console.log(stack.match(/\\w+\\.mjs:\\d+/g).join()); }`,
    "lib.mjs": "\n\nexport function fail() { throw new Error(); }",
  });
  expect(quern("run -O1 --target wasm32-wasi main.mjs").stdout).toBe("lib.mjs:3,main.mjs:2\n");
});
