import { expect, test } from "vitest";
import { Op } from "../../src/ir/ops.ts";
import { parseModule } from "../../src/ir/text/parse.ts";
import { printFunction } from "../../src/ir/text/print.ts";
import { verifyFunction } from "../../src/ir/verify.ts";
import { FunctionContext } from "../../src/opt/context.ts";
import { sinkCells } from "../../src/opt/managed/sink-cells.ts";
import { runPass } from "../../src/opt/optimize.ts";

/** The function's text, once no cell can sink into a block that traps. */
function sunk(text) {
  const module = parseModule(`managed\nfunction @keep\n${text}`);
  const fn = module.globals.at(-1).body;
  const isExit = (block) => fn.op(fn.terminator(block)) === Op.Trap;
  while (sinkCells(new FunctionContext(module, fn, { level: 2 }), isExit)) {
    for (const pass of ["local-cells", "simplify", "dead-code"]) runPass(module, fn, pass);
    verifyFunction(module, fn);
  }
  return printFunction(module, fn);
}

test("a cell and the one that it holds are made only in the exit that needs them", () => {
  const text = sunk(`function @f (ref, ref, i32) -> (ref) {
b0(%0: ref, %1: ref, %2: i32):
  %3: ref = allocate %0, i64 16
  %4: ptr = cell_address %3
  store %4, %1 #8
  %5: ref = allocate %0, i64 24
  %6: ptr = cell_address %5
  store %6, %3 #16
  branch %2 -> b1, b2
b1:
  %7: ref = load %4 #8
  return (%7)
b2:
  call @keep (%5, %3) as (ref, ref) -> ()
  trap
}`);
  expect(text).toBe(`function @f (ref, ref, i32) -> (ref) {
b0(%0: ref, %1: ref, %2: i32):
  branch %2 -> b1, b2
b1:
  return (%1)
b2:
  %3: ref = allocate %0, i64 16
  %4: ptr = cell_address %3
  store %4, %1 #8
  %5: ref = allocate %0, i64 24
  %6: ptr = cell_address %5
  store %6, %3 #16
  call @keep (%5, %3) as (ref, ref) -> ()
  trap
}`);
});

test("a cell that escapes on another path stays where it is", () => {
  const text = `function @f (ref, i32) -> (ref) {
b0(%0: ref, %1: i32):
  %2: ref = allocate %0, i64 16
  branch %1 -> b1, b2
b1:
  return (%2)
b2:
  call @keep (%2) as (ref) -> ()
  trap
}`;
  expect(sunk(text)).toBe(text);
});
