// Every method that reads or writes a number, at good and bad places; searches for a byte; Base64.
import { randomBytes, randomUUID } from "node:crypto";
import { crc32 } from "node:zlib";

function attempt(work) {
  try {
    return work();
  } catch ({ code, name }) {
    return code ?? name;
  }
}

const source = Buffer.from("80ff017f02fe1234c0de", "hex");
const places = [undefined, 0, 1, 2, 6, 7, 9, 10, -1, 1.5, "1", Number.NaN];
const values = [
  0,
  1,
  -1,
  127.9,
  128,
  -129,
  65535,
  65536,
  -(2 ** 31),
  2 ** 31,
  2 ** 32 - 1,
  2 ** 32,
  "5",
];
for (const kind of [
  "UInt8",
  "Int8",
  ...["UInt16", "Int16", "UInt32", "Int32", "Float", "Double", "BigInt64"].flatMap((stem) => [
    `${stem}LE`,
    `${stem}BE`,
  ]),
]) {
  console.log(kind, ...places.map((place) => attempt(() => source[`read${kind}`](place))));
  const write = (value, place) => {
    const bytes = Buffer.alloc(10);
    const given = kind.startsWith("Big") ? BigInt(Math.trunc(value)) : value;
    return attempt(() => `${bytes[`write${kind}`](given, place)}:${bytes.toString("hex")}`);
  };
  console.log(...values.map((value) => write(value, 1)), ...places.map((place) => write(3, place)));
}

for (const byte of [0xff, 0x1ff, -2, 1.5, 0, Number.NaN]) {
  const starts = [undefined, 0, 2, -3, -99, 99];
  console.log(...starts.flatMap((at) => [source.indexOf(byte, at), source.lastIndexOf(byte, at)]));
}

for (const text of [
  "QUJD",
  "QUJDRA==",
  "QUJD\nREVG",
  "QUJDR",
  "QU=JDREVG",
  "QUJDéREVG-_+/",
  "QUJDREVG",
]) {
  const tight = Buffer.alloc(4);
  console.log(Buffer.from(text, "base64"), tight.write(text, "base64"), tight);
}
for (let size = 0; size <= 10; size++) {
  const bytes = Buffer.concat([source.subarray(0, size), source]);
  console.log(bytes.toString("base64"), bytes.toString("base64url"), crc32(bytes, size));
}

const ids = new Set(Array.from({ length: 300 }, () => randomUUID()));
const shape = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/;
console.log(
  ids.size,
  [...ids].every((id) => shape.test(id)),
);
console.log(new Set(randomBytes(100_000).subarray(-9000)).size);
