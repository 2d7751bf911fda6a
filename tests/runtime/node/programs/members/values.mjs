import assert from "node:assert";
import buffer from "node:buffer";
import crypto from "node:crypto";
import events from "node:events";
import querystring from "node:querystring";
import { urlToHttpOptions } from "node:url";
import util from "node:util";
import zlib from "node:zlib";
import { show, showLater } from "../shared/show.mjs";

function numbers() {
  const kinds = "Int8 UInt8 Uint8".split(" ");
  for (const kind of "Int16 UInt16 Int32 UInt32 Float Double BigInt64 BigUInt64 Int UInt".split(
    " ",
  ))
    kinds.push(`${kind}BE`, `${kind}LE`);
  for (const kind of kinds) {
    const bytes = Buffer.from("f1e2d3c4b5a69788796a", "hex");
    const size = /Int.E$/.test(kind) ? [5] : [];
    const value = bytes[`read${kind}`](1, ...size);
    show(
      () => [kind, value, bytes[`write${kind}`](value, 0, ...size), bytes],
      () => bytes[`read${kind}`](10, ...size),
    );
  }
  const eight = () => Buffer.from("abcdefgh");
  show(
    () => [eight().swap32(), eight().swap64(), eight().fill("xy", 1, 6), eight().toJSON()],
    () => [buffer.isAscii(eight()), buffer.kStringMaxLength, buffer.SlowBuffer(2).length],
    () => new buffer.File(["a"], "a.txt", { lastModified: 5 }).lastModified,
    () => [0, 1, 2, 3, 4].map((size) => eight().toString("base64", 0, size)),
    () => ["QUJD\nREVG", "QU JDé", "QUJD=REVG", "QQ"].map((text) => Buffer.from(text, "base64")),
  );
}

async function assertions() {
  const outcome = (check) => () => {
    try {
      return check();
    } catch (error) {
      return [error instanceof assert.AssertionError, error.operator, error.actual, error.expected];
    }
  };
  for (const name of "strictEqual notStrictEqual notDeepEqual notDeepStrictEqual".split(" "))
    show(...[1, "1", 2].map((other) => outcome(() => assert[name](1, other))));
  show(
    () => assert.fail("why"),
    () => assert.doesNotThrow(() => 1),
    outcome(() => assert.doesNotMatch("abc", /b/)),
    outcome(() => assert.deepStrictEqual({ a: [1] }, { a: [2] })),
  );
  await showLater(() => assert.doesNotReject(async () => 1));
}

function listeners() {
  const heard = [];
  const [first, second] = ["first", "second"].map((name) => () => heard.push(name));
  const emitter = new events().addListener("a", first).prependOnceListener("a", second);
  emitter.prependListener("b", first).setMaxListeners(3);
  const target = new EventTarget();
  const stop = (event) => {
    heard.push(event.eventPhase, event.composedPath().length, event.currentTarget === target);
    event.preventDefault();
    event.stopPropagation();
    event.stopImmediatePropagation();
  };
  for (const listener of [first, stop, second]) target.addEventListener("a", listener);
  target.removeEventListener("a", first);
  const event = new Event("a", { bubbles: true, cancelable: true });
  const controller = new AbortController();
  controller.signal.onabort = first;
  events.addAbortListener(controller.signal, second);
  show(
    () => [emitter.eventNames(), emitter.listeners("a"), emitter.rawListeners("a").length],
    () => [events.getMaxListeners(emitter), events.defaultMaxListeners],
    () => [emitter, target].map((source) => events.getEventListeners(source, "a")),
    () => [emitter.emit("a"), emitter.off("a", first).emit("a")],
    () => emitter.removeAllListeners().eventNames(),
    () => [target.dispatchEvent(event), event.defaultPrevented, event.returnValue, event.bubbles],
    () => [controller.abort(), heard],
  );
}

async function secrets() {
  const hex = (key) => Buffer.from(key).toString("hex");
  const later = (name, ...values) =>
    util
      .promisify(crypto[name])(...values)
      .then(hex);
  const filled = (bytes) => bytes.some((byte) => byte !== 0);
  show(
    () => crypto.getHashes().includes("sha256"),
    () => filled(crypto.randomFillSync(Buffer.alloc(600), 500).subarray(0, 500)),
    () => filled(crypto.webcrypto.getRandomValues(new Uint32Array(8))),
    () => new Set(Array.from({ length: 100 }, () => crypto.randomUUID())).size,
    () => crypto.pbkdf2Sync("a", "b", 0, 8, "sha1"),
  );
  await showLater(
    () => util.promisify(crypto.randomFill)(Buffer.alloc(32)).then(filled),
    () => later("pbkdf2", "secret é", "salt", 20, 70, "sha512"),
    () => later("scrypt", "secret", Buffer.from("salt"), 20, { N: 16, blockSize: 2 }),
    () => later("scrypt", "secret", "salt", 20, { N: 15 }).catch((error) => error.code),
    () => later("hkdf", "sha256", "secret", "salt", "info", 40),
  );
}

async function compression() {
  const forms = { deflate: "inflate", gzip: "gunzip", deflateRaw: "inflateRaw" };
  const create = (name) => zlib[`create${name[0].toUpperCase()}${name.slice(1)}`]();
  for (const [pack, unpack] of Object.entries(forms)) {
    const packed = await util.promisify(zlib[pack])("squeezed é");
    console.log(`${await util.promisify(zlib[unpack])(packed)}`);
    console.log(`${await create(pack).end("piped").pipe(create(unpack)).toArray()}`);
  }
  console.log(`${zlib.unzipSync(zlib.gzipSync("a"))}`, zlib.crc32("é", 5));
  console.log(`${await zlib.createUnzip().end(zlib.deflateSync("b")).toArray()}`);
}

function texts() {
  const parameters = new URLSearchParams("a=1&b=2&a=3");
  const headers = new Headers({ B: "1", a: "2" });
  const visited = [];
  for (const pairs of [parameters, headers])
    pairs.forEach((value, name) => void visited.push(name + value));
  const url = new URL("http://me:pw@example.com:81/a?b#c");
  const { hostname, port, path, auth } = urlToHttpOptions(url);
  show(
    () => [parameters, headers].map((all) => [all.get("a"), all.has("c"), ...all.values()]),
    () => [visited, hostname, port, path, auth],
    () => [querystring.escape("a é&"), querystring.unescape("a%20%C3%A9%")],
    () => new TextDecoder("utf-8", { ignoreBOM: true }).decode(Buffer.from("\uFEFFa")).length,
    () => [util.formatWithOptions({ colors: true }, "%O", 1), util.toUSVString("a\ud800")],
    () => [util.getSystemErrorMap().get(-2), util.debuglog("absent").enabled],
    () => util.deprecate((value) => value + 1, "old")(1),
    () => ["é\u0323", "ae\u0301\u0323o", "ﬁ 한", "\u0301a"].flatMap(normalForms),
  );
}

const normalForms = (text) =>
  ["NFC", "NFD", "NFKC", "NFKD"].map((form) => encodeURI(text.normalize(form)));

export async function values() {
  for (const part of [numbers, assertions, listeners, secrets, compression, texts]) await part();
}
