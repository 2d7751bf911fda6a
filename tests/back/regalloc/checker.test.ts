import { expect, test } from "vitest";
import { checkAllocation } from "../../../src/back/regalloc/checker.ts";
import { Sketch } from "./sketch.ts";

/** A loop with a call, across which one value lives. */
function allocated() {
  const code = new Sketch(1, 100, 1);
  const value = code.load();
  code.jump(1);
  code.block(1);
  code.store(value);
  code.call();
  code.branch([1], [2]);
  code.block(2);
  code.return();
  const { allocation, file } = code.allocate(8);
  return { allocation, check: () => checkAllocation(code.fn, file, allocation) };
}

test("a use in the wrong register is caught", () => {
  const { allocation, check } = allocated();
  allocation.operandLocations.items[1] = 0;
  expect(check).toThrow(/v0 is not where/);
});

test("a value lost only on the way round a loop is caught", () => {
  const { allocation, check } = allocated();
  allocation.operandLocations.items.fill(0, 0, 2);
  expect(check).toThrow(/v0 is not where/);
});

test("an unsaved callee-saved register is caught", () => {
  const { allocation, check } = allocated();
  allocation.savedRegisters[0] = 0;
  expect(check).toThrow(/callee-saved/);
});

test("a missing prologue is caught", () => {
  const { allocation, check } = allocated();
  allocation.prologues.items.fill(0);
  allocation.framed.items.fill(0);
  expect(check).toThrow(/frame|callee-saved/);
});

test("a branch to the wrong block is caught", () => {
  const { allocation, check } = allocated();
  allocation.edgeTargets.items[1] = allocation.edgeTarget(2);
  expect(check).toThrow(/instruction is missing/);
});
