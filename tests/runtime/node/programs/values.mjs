// Buffer, path, the text codecs, structuredClone and Blob.
import { isUtf8 } from "node:buffer";
import path from "node:path";
import { StringDecoder } from "node:string_decoder";
import { randomness, show } from "./shared/show.mjs";

const { below, pick, text } = randomness(7);
const ENCODINGS = ["utf8", "latin1", "utf16le", "ascii", "hex", "base64", "base64url"];

for (let round = 0; round < 300; round++) {
  const encoding = pick(ENCODINGS);
  const source =
    encoding === "hex"
      ? text([..."09afAFx"], 9)
      : text(encoding.startsWith("base") ? [..."aZ9+/-_ "] : ["a", "é", "€", "😀", "\ud800"], 9);
  const bytes = Buffer.from(source, encoding);
  const small = Buffer.alloc(5);
  console.log(bytes, Buffer.byteLength(source, encoding), small.write(source, encoding), small);
  console.log(JSON.stringify(bytes.toString(pick(ENCODINGS), below(3), 2 + below(20))));
  const whole = Buffer.from(text(["a", "é", "€", "😀"], 6), pick(["utf8", "utf16le"]));
  const decoder = new StringDecoder(pick(["utf8", "base64", "hex"]));
  const cut = below(whole.length + 1);
  console.log(
    JSON.stringify(decoder.write(whole.subarray(0, cut)) + decoder.end(whole.subarray(cut))),
    isUtf8(whole),
  );
}

const numbers = Buffer.alloc(16);
for (const kind of [
  "Int8",
  "UInt8",
  "Int16LE",
  "UInt16BE",
  "Int32BE",
  "Uint32LE",
  "FloatLE",
  "DoubleBE",
]) {
  for (const value of [0, 1.5, -1, 200, 70000, -(2 ** 31), 2 ** 32 - 1])
    show(() =>
      [
        numbers[`write${kind}`](value, 1),
        numbers[`read${kind}`](1),
        numbers.toString("hex"),
      ].join(),
    );
}
const hello = Buffer.from("hello, hello");
show(
  () => numbers.readUint16LE(15),
  () => [
    numbers.writeIntBE(-123456789012, 2, 6),
    numbers.readIntBE(2, 6),
    numbers.readUIntLE(2, 5),
  ],
  () => [numbers.writeBigInt64LE(-5n), numbers.readBigUInt64LE(), numbers.readBigInt64BE(0)],
  () => [
    hello.indexOf("llo"),
    hello.indexOf("llo", -4),
    hello.lastIndexOf("h"),
    hello.indexOf(44),
    hello.includes("x"),
    hello.indexOf("", 99),
  ],
  () => Buffer.concat([hello, new Uint8Array([33])], 20),
  () => Buffer.alloc(70, "ab"),
  () => [
    Buffer.from("abcd").swap16(),
    Buffer.from([1, 257, "3"]),
    Buffer.from(new Uint16Array([258]).buffer, 1),
  ],
  () => [
    hello.copy(numbers, 12, 2),
    numbers,
    hello.slice(-3),
    hello.compare(numbers),
    hello.map((byte) => byte ^ 32),
  ],
  () => [
    JSON.stringify(Buffer.from("a")),
    Buffer.from({ type: "Buffer", data: [1] }),
    hello instanceof Uint8Array,
    hello.constructor.name,
  ],
  () => Buffer.from(5),
  () => Buffer.alloc(-1),
  () => hello.toString("utf9"),
  () => Buffer.concat([hello, "x"]),
);

for (let round = 0; round < 400; round++) {
  const [one, other] = [0, 1].map(() => text(["/", "/", ".", "..", "a", "b.c", ".d"], 6));
  const { dirname, basename, extname, normalize, join, resolve, relative } = path;
  console.log(
    JSON.stringify([
      one,
      other,
      dirname(one),
      basename(one),
      basename(`a${one}`, ".c"),
      extname(one),
      normalize(one),
      join(one, other),
      resolve("/r", one, other),
      relative(`/${one}`, `/${other}`),
    ]),
  );
}
const { win32 } = path;
show(
  () =>
    ["/a/b.c.d", "a", "./.e/", "/"].map((name) => [
      path.parse(name),
      path.format(path.parse(name)),
    ]),
  () => path.join("a", 1),
  () => [
    win32.join("C:/a", "..\\b"),
    win32.resolve("C:\\a", "D:\\b", "c"),
    win32.parse("\\\\host\\share\\a.b"),
    win32.relative("C:\\A\\b", "c:\\a\\Cd"),
    win32.isAbsolute("C:a"),
    path.posix.sep,
  ],
);

const decoder = new TextDecoder();
const cycle = {
  when: new Date(5),
  map: new Map([[1, new Set([/a/g])]]),
  bytes: new Uint16Array([1, 2]).subarray(1),
  error: 5n,
};
cycle.self = [cycle, cycle.map];
show(
  () => new TextEncoder().encode("é\ud800"),
  () => new TextEncoder().encodeInto("a😀é", new Uint8Array(6)),
  () =>
    [
      [0xef, 0xbb],
      [0xbf, 0xe2, 0x82],
      [0xac, 0xff],
    ].map((part) => decoder.decode(Uint8Array.from(part), { stream: true })),
  () => new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.of(0xc3)),
  () => new TextDecoder("utf-16le").decode(Uint8Array.of(0xff, 0xfe, 0xac, 0x20)),
  () => new TextDecoder("klingon"),
  () => [btoa("é!"), atob(" 6S E= ")],
  () => atob("*"),
  () => structuredClone(cycle),
  () => structuredClone(new RangeError("far")).message,
  () => structuredClone({ work() {} }),
);
const graphemes = new Intl.Segmenter().segment("ae\u0301\r\n🇫🇷🇩🇪👩🏽‍🔬한\u1112\u1161\u11ab1️⃣");
console.log(
  Array.from(graphemes, ({ segment }) => segment.length),
  graphemes.containing(2).index,
);
const blob = new Blob(["é", Uint8Array.of(33), new Blob(["?"])], { type: "Text/Plain" });
console.log(blob.size, blob.type, await blob.slice(2).text(), await blob.arrayBuffer());
