import { describe, expect, test } from "vitest";
import { readRuntimeSources } from "../../../../scripts/build/script-sources.ts";
import { compileRuntime } from "../../../../src/front/ts/system/compile.ts";
import { Attribute, Module } from "../../../../src/ir/module.ts";
import { X86_64_LINUX } from "../../../../src/ir/target.ts";
import { verifyFunction } from "../../../../src/ir/verify.ts";
import { ROOT } from "../../../support/quern.ts";

const IMPORTS = `import { Cell } from "./heap/cell.ts"; import { throwTypeError } from "./js/core/errors.ts"; import type { double, int, uint8, Value } from "./system.ts";`;

/** Each line of the first is outside the subset, for the reason in its comment. */
const FAULTY = `${IMPORTS}
function rounds(value: double): int { return value; } // double does not convert to int; use truncate
function tests(value: int): boolean { return value ? true : false; } // int does not convert to boolean
function guesses(value: Value): int { return value.length; } // Value has no members; narrow or cast it
function closes(): void { const inner = () => 1; } // this kind of expression (ArrowFunctionExpression) is not in the subset
function omits(value: int) { return value; } // the result needs a type
class Loose {} // a class must extend Cell
const EARLY = rounds(1.5); // this is not a constant
/** @collector */ function boxes(value: double): Value { return value; } // the collector must not allocate: faulty.boxes > boxDouble > heap_values.boxRareDouble
export function boxInteger(): void {} // heap/values.ts exports 'boxInteger' too
rounds(1.5); // the top level runs no code`;

const SOUND = `${IMPORTS}
export abstract class Figure extends Cell { small: uint8 = 1; owner: Value; abstract area(): int; }
export class Square extends Figure { constructor(readonly side: int) { super(); } area(): int { return this.side * this.side; } }
export class Blot extends Figure { area(): int { throwTypeError("no area"); } }
export function squareArea(figure: Square): int { return figure.area(); }
export function anyArea(figure: Figure): int { return figure.area(); }
export function areaOrZero(figure: Figure): int { try { return figure.area(); } catch { return 0; } }
export function sideOf(value: Value): int { return value instanceof Square ? value.side : 0; }
export function newSquare(): Square { return new Square(2); }
export function isEven(value: int): boolean { return value === 0 || isOdd(value - 1); }
export function isOdd(value: int): boolean { return value !== 0 && isEven(value - 1); }
export const UNIT = new Square(1 << 40);`;

const module = new Module(X86_64_LINUX);
const sources = readRuntimeSources(ROOT).set("faulty.ts", FAULTY).set("sound.ts", SOUND);
const runtime = compileRuntime(module, sources);

test("one run reports every error with its line, and the real runtime has none", () => {
  const expected = FAULTY.split("\n").flatMap((line, index) =>
    index === 0 ? [] : [`runtime/faulty.ts:${index + 1}: ${line.split("// ")[1]}`],
  );
  expect(runtime.errors.toSorted()).toEqual(expected.toSorted());
});

test("every function's IR is valid", () => {
  const bodies = module.globals.flatMap(({ body }) => body ?? []);
  expect(bodies.length).toBeGreaterThan(1000);
  for (const body of bodies) verifyFunction(module, body);
});

describe("effects", () => {
  const throws = (name) => runtime.functions.get(name).throws;
  const has = (name, attribute) => module.find(`js.${name}`).has(attribute);

  test("a function has a status only if a throw can leave it", () => {
    expect(["anyArea", "areaOrZero", "sideOf", "isEven"].map(throws)).toEqual([
      true,
      false,
      false,
      false,
    ]);
  });

  test("the overrides of one method share a status", () => {
    expect(throws("Square.area")).toBe(true);
  });

  test("a function that reaches no allocation is no safepoint", () => {
    const names = ["squareArea", "isEven", "newSquare", "anyArea"];
    expect(names.map((name) => has(name, Attribute.NeverCollects))).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });
});

test("fields follow those inherited, each at its own alignment", () => {
  const { fields, size } = runtime.classes.find(({ name }) => name === "Square");
  expect(Object.values(fields).map(({ offset }) => offset)).toEqual([0, 8, 16, 24]);
  expect(size).toBe(32);
});

test("'new' at the top level lays out a cell, with 64-bit arithmetic", () => {
  const { fields } = runtime.cells.get(runtime.constants.get("UNIT").id);
  expect(fields).toEqual({ small: 1n, owner: undefined, side: 1n << 40n });
});
