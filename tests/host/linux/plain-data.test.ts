import fc from "fast-check";
import { expect, test } from "vitest";
import { DataReader, DataWriter } from "../../../src/host/linux/plain-data.ts";
import { Reader, Writer } from "../../../src/ir/binary/stream.ts";

function copy(values) {
  const out = new Writer();
  const writer = new DataWriter(out);
  for (const value of values) writer.write(value);
  const reader = new DataReader(new Reader(out.take()));
  return values.map(() => reader.read());
}

test("plain data comes back as it would from a thread", () => {
  const key = fc.constantFrom("a", "b", "é");
  const data = fc.anything({ key, withBigInt: true, withMap: true, withSet: true });
  const values = fc.array(fc.oneof(data, fc.uint8Array(), fc.int32Array()));
  fc.assert(
    fc.property(values, (given) => {
      expect(copy(given)).toEqual(given);
    }),
    { seed: 1 },
  );
});

test("what cannot be copied is refused", () => {
  expect(() => copy([{ run() {} }])).toThrow("a function is not plain data");
  expect(() => copy([new Float64Array(1)])).toThrow("plain data");
});
