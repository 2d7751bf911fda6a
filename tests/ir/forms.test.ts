import fc from "fast-check";
import { expect, test } from "vitest";
import { DepthFirstOrder } from "../../src/ir/analysis/order.ts";
import { decodeModule, encodeModule, unpackBody } from "../../src/ir/binary/module.ts";
import { parseModule } from "../../src/ir/text/parse.ts";
import { printModule } from "../../src/ir/text/print.ts";
import { verifyModule } from "../../src/ir/verify.ts";
import { QuernError } from "../../src/source/error.ts";

const SAMPLE = String.raw`target "x86_64-linux"
interposable
assembly ".text\n"
data @table internal constant align 8 = 24 "\u0001ÿ", 8:8 @f+4, 16:4 @here minus @there
thread_local @"é x" weak hidden initial_exec used section ".tdata.x"
label @here internal
label @there internal
function @other alias @f

function @f cold ({16 align 8 0:f64 8:i32}, i8 signed, ...) -> (i64, f64) microsoft {
  label @here
  label @there
  slot $0 40 align 16 array scope 2 9 call 1
b0(%0: ptr, %1: i8):
  %2: i32 = load %0 #8 !volatile !int !8
  %3: i32 = add %2, i32 -5 !nsw
  %4: ptr = thread_local_address @"é x"
  store $0+8, f80 0x3fff8000000000000000
  %5: i32x4 = shuffle i32x4 0x1, i32x4 undefined [3, 2, 1, 0]
  %6: i64 = atomic_modify %4, i64 -9223372036854775808 #2 !sequential
  %7: void = call @other (%0, %1, %3) as ({16 align 8 0:f64 8:i32}, i8 signed, ..., i32) -> (i64, f64)
  %8: f64 = result %7 #1
  switch %3 [-1: 1, 5 ... 9: 2] -> b1, b2(%6), b3(i64 1)
b1:
  indirect_jump %4 [@here, @there] -> b2(i64 2), b3(%6)
b2(%9: i64):
  branch %2 !unlikely -> b2(%9), b3(%9)
b3(%10: i64):
  return (%10, %8)
}
constructor @f 101
`;

function readBack(bytes) {
  const module = decodeModule(bytes);
  for (const global of module.globals) {
    if (global.packedBody !== null) global.body = unpackBody(module, global);
  }
  return module;
}

test("text prints as it was parsed", () => {
  const module = parseModule(SAMPLE);
  verifyModule(module);
  expect(printModule(module)).toBe(SAMPLE);
});

test("the binary form keeps everything, and the places in the source", () => {
  const module = parseModule(SAMPLE);
  module.globals[0].position = 77;
  module.locate = (position) => (position === 77 ? { file: "a.c", line: 3, column: 9 } : null);
  const copy = readBack(encodeModule(module));
  expect(printModule(copy)).toBe(SAMPLE);
  expect(copy.locate(copy.globals[0].position)).toEqual({ file: "a.c", line: 3, column: 9 });
});

test("the binary form keeps the weights that a profile gave to edges", () => {
  const edgesOf = ({ globals }) =>
    globals
      .filter(({ body }) => body !== null)
      .flatMap(({ body }) =>
        new DepthFirstOrder(body).reversePostorder.flatMap((block) =>
          Array.from({ length: body.successorCount(block) }, (_, way) => [
            body,
            body.edge(block, way),
          ]),
        ),
      );
  const module = parseModule(SAMPLE);
  const weights = edgesOf(module).map(([fn, edge], index) => {
    fn.setEdgeWeight(edge, 1000 + index);
    return 1000 + index;
  });
  expect(weights.length).toBeGreaterThan(2);
  const copy = readBack(encodeModule(module));
  expect(edgesOf(copy).map(([fn, edge]) => fn.edgeWeight(edge))).toEqual(weights);
});

test("a binary form that is cut short or of another version is refused", () => {
  const bytes = encodeModule(parseModule(SAMPLE));
  for (let length = 0; length < bytes.length; length++) {
    expect(() => readBack(bytes.subarray(0, length))).toThrow(QuernError);
  }
  expect(() => readBack(bytes.with(9, 99))).toThrow("stored IR of version 99");
});

test("damaged text parses, or gets a message with its line", () => {
  const place = fc.nat(SAMPLE.length);
  const property = fc.property(place, fc.nat(6), (start, length) => {
    try {
      parseModule(SAMPLE.slice(0, start) + SAMPLE.slice(start + length));
    } catch (error) {
      expect(error.message).toMatch(/^IR line \d+: /);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ["%1: i32 = add %2, %0\n%2: i32 = neg %0\nreturn ()", "definition does not dominate"],
  ["%1: i32 = add %0, i64 1\nreturn ()", "its types do not fit"],
  ["%1: i32 = neg %0", "a block has no terminator"],
  ["return (%0)", "the results have the wrong types"],
  ["branch %0 -> b1\nb1:\ntrap", "the wrong number of edges"],
  ["jump -> b1(%0)\nb1:\ntrap", "an edge's arguments have the wrong types"],
  ["jump -> b0(%0)", "the entry has an incoming edge"],
])("the verifier rejects %j", (body, fault) => {
  const module = parseModule(`function @f (i32) -> () {\nb0(%0: i32):\n${body}\n}`);
  expect(() => verifyModule(module)).toThrow(fault);
});
