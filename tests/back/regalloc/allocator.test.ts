import { describe, expect, test } from "vitest";
import { InstructionFlag } from "../../../src/back/machine/function.ts";
import { RegisterAllocator } from "../../../src/back/regalloc/allocator.ts";
import { checkAllocation } from "../../../src/back/regalloc/checker.ts";
import { QuernError } from "../../../src/source/error.ts";
import { randomProgram, registerFile } from "./random-program.ts";
import { Sketch } from "./sketch.ts";

describe("random programs pass the checker", () => {
  test.each([4, 5, 8, 14, 32])("with %i registers", (registerCount) => {
    const allocator = new RegisterAllocator();
    const file = registerFile(registerCount);
    for (let seed = 0; seed < 400; seed++) {
      const fn = randomProgram(seed * 64 + registerCount, 1 + (seed % (seed % 10 === 0 ? 61 : 11)));
      expect(
        () => checkAllocation(fn, file, allocator.allocate(fn, file)),
        `seed ${seed}`,
      ).not.toThrow();
    }
  });
});

test("a value lives through a chain of 100,000 blocks", () => {
  const code = new Sketch(1);
  const [value] = code.arguments(1);
  for (let block = 1; block <= 100_000; block++) {
    code.jump(code.fn.newBlock(1));
    code.block(block);
    code.store(value);
    if (block % 2 === 0) code.call();
  }
  code.return(value);
  expect(code.allocate(4)).toMatchObject({ loads: 50_000, stores: 1 });
}, 60_000);

test("a loop's variables need no moves", () => {
  const code = new Sketch(1, 10, 1);
  const [start, step] = code.arguments(2);
  code.jump(1, start);
  const [sum] = code.block(1, 1);
  const next = code.add(step, sum);
  code.branch([1, next], [2]);
  code.block(2);
  code.return(next);
  expect(code.allocate(4)).toMatchObject({ moves: 0, loads: 0, stores: 0 });
});

test("a pointer is advanced after its last use, in place", () => {
  const code = new Sketch(1, 10, 1);
  code.jump(1, code.load());
  const [pointer] = code.block(1, 1);
  const next = code.increment(pointer);
  code.store(pointer, code.constant());
  code.branch([1, next], [2]);
  code.block(2);
  code.return();
  expect(code.allocate(4)).toMatchObject({ moves: 0, constants: 1 });
});

test("parameters that exchange places take three moves", () => {
  const code = new Sketch(1);
  const [first, second] = code.arguments(2);
  code.return(second, first);
  expect(code.allocate(4)).toMatchObject({ moves: 3, loads: 0, stores: 0 });
});

test("what a crowded loop does not use waits in memory", () => {
  const code = new Sketch(1, 100, 1);
  const [outer] = code.arguments(1);
  const inner = Array.from({ length: 4 }, () => code.load());
  code.jump(1);
  code.block(1);
  code.store(...inner);
  code.branch([1], [2]);
  code.block(2);
  code.return(outer);
  expect(code.allocate(4)).toMatchObject({ loads: 1, stores: 1 });
});

test("a rare call in a loop pays for saving the loop's variables", () => {
  const code = new Sketch(1, 100, 0.1, 100, 1);
  const [start, step] = code.arguments(2);
  code.jump(1, start);
  const [sum] = code.block(1, 1);
  const next = code.add(sum, step);
  code.branch([2], [3]);
  code.block(2);
  code.call();
  code.jump(3);
  code.block(3);
  code.branch([1, next], [4]);
  code.block(4);
  code.return(next);
  expect(code.allocate(4)).toMatchObject({ moves: 0, loads: 0.2, stores: 0.2 });
});

test("a value that never changes is stored once, not at every call", () => {
  const code = new Sketch(1, 100, 1);
  const [value] = code.arguments(1);
  code.jump(1);
  code.block(1);
  code.store(value);
  code.call();
  code.branch([1], [2]);
  code.block(2);
  code.return();
  expect(code.allocate(4)).toMatchObject({ loads: 100, stores: 1 });
});

test("a spilled counter is modified in its slot", () => {
  const code = new Sketch(1, 100, 1);
  code.jump(1, code.load());
  const [count] = code.block(1, 1);
  code.call();
  const next = code.add(code.load(), count);
  code.call();
  code.branch([1, next], [2]);
  code.block(2);
  code.return(next);
  expect(code.allocate(4).text).toMatch(/(\[spill\+0\]) = add v\d+:\1/);
});

test("a constant is made before a loop, and again rather than kept across a call", () => {
  const code = new Sketch(1, 100, 1);
  const constant = code.constant();
  code.jump(1);
  code.block(1);
  code.store(constant);
  code.branch([1], [2]);
  code.block(2);
  code.call();
  code.return(constant);
  expect(code.allocate(8)).toMatchObject({ constants: 2, moves: 0, loads: 0, stores: 0 });
});

test.each([
  [false, 8],
  [true, 16],
])("values share a slot unless the function returns twice (%s)", (returnsTwice, bytes) => {
  const code = new Sketch(1);
  code.fn.returnsTwice = returnsTwice;
  for (let i = 0; i < 2; i++) {
    const value = code.load();
    code.call();
    code.store(value);
  }
  code.return();
  expect(code.allocate(4).allocation.spillBytes).toBe(bytes);
});

test("an early return skips the prologue", () => {
  const code = new Sketch(1, 0.5, 1);
  const [value] = code.arguments(1);
  code.branch([1], [2]);
  code.block(1);
  for (let i = 0; i < 4; i++) {
    code.call();
    code.store(value);
  }
  code.jump(2);
  code.block(2);
  code.return(value);
  const { allocation, stores } = code.allocate(8);
  expect(allocation.savedRegisters[0]).not.toBe(0);
  expect(stores).toBe(0);
  expect([allocation.hasFrame(0), allocation.hasFrame(allocation.edgeTarget(1))]).toEqual([
    false,
    false,
  ]);
});

test("every handler gets its own copy of the dispatch", () => {
  const code = new Sketch(1, 100, 50, 50);
  code.jump(1);
  code.block(1);
  code.branch([2], [3]);
  code.fn.addFlags(InstructionFlag.Replicated);
  for (const handler of [2, 3]) {
    code.block(handler);
    code.store();
    code.jump(1);
  }
  expect(code.allocate(4).text.match(/branch/g)).toHaveLength(3);
});

test("an instruction that needs more registers than exist is refused", () => {
  const code = new Sketch(1);
  code.store(...Array.from({ length: 5 }, () => code.load()));
  code.return();
  expect(() => code.allocate(4)).toThrow(QuernError);
});
