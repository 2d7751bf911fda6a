import fc from "fast-check";
import { expect, test } from "vitest";
import { CodeBuffer, NOPS } from "../../src/back/code-buffer.ts";
import { UNCONDITIONAL, X64_CODE } from "../../src/back/x64/instructions/rules.ts";

function targetOfJump(bytes, at) {
  const view = new DataView(bytes.buffer);
  return bytes[at] === 0xeb ? at + 2 + view.getInt8(at + 1) : at + 5 + view.getInt32(at + 1, true);
}

test("every branch reaches its label, and aligned labels are aligned", () => {
  const block = fc.record({ size: fc.nat(70), target: fc.nat(), isAligned: fc.boolean() });
  const code = new CodeBuffer(X64_CODE);
  const holds = (blocks) => {
    code.reset();
    const labels = blocks.map(() => code.newLabel());
    blocks.forEach(({ size, target, isAligned }, index) => {
      if (isAligned) code.alignCode(16, 16, NOPS);
      code.bind(labels[index]);
      code.branch(UNCONDITIONAL, labels[target % labels.length]);
      code.append(new Uint8Array(size));
    });
    const { bytes } = code.finishCode();
    blocks.forEach(({ target, isAligned }, index) => {
      const at = code.offsetOf(labels[index]);
      expect(targetOfJump(bytes, at)).toBe(code.offsetOf(labels[target % labels.length]));
      if (isAligned) expect(at % 16).toBe(0);
    });
  };
  fc.assert(fc.property(fc.array(block, { maxLength: 40, size: "max" }), holds), { seed: 1 });
});

test("a chain in which each branch pushes the one before out of reach is settled", () => {
  const count = 50_000;
  const code = new CodeBuffer(X64_CODE);
  const starts = Array.from({ length: count }, () => code.newLabel());
  const targets = Array.from({ length: count }, () => code.newLabel());
  for (let index = 0; index < count; index++) {
    code.bind(starts[index]);
    code.branch(UNCONDITIONAL, targets[index]);
    if (index > 0) code.bind(targets[index - 1]);
    code.run(index === count - 1 ? 200 : 125, 0);
  }
  code.bind(targets[count - 1]);
  const { bytes } = code.finishCode();
  const landings = starts.map((start) => targetOfJump(bytes, code.offsetOf(start)));
  expect(landings).toEqual(targets.map((target) => code.offsetOf(target)));
});

test("relocations and label differences move with the code", () => {
  const code = new CodeBuffer(X64_CODE);
  const start = code.mark();
  const end = code.newLabel();
  code.branch(UNCONDITIONAL, end);
  code.relocate(2, 7, -4);
  code.run(200, 0);
  code.bind(end);
  code.fixUp(4, end, start, 0);
  code.integer(0, 4);
  const { bytes, relocations } = code.finishCode();
  expect(relocations).toEqual([{ offset: 5, type: 2, symbol: 7, addend: -4 }]);
  expect([...bytes.subarray(205)]).toEqual([205, 0, 0, 0]);
});
