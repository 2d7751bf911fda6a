// util, assert, events, the web's events, timers and crypto.
import assert from "node:assert/strict";
import crypto from "node:crypto";
import EventEmitter, { on, once } from "node:events";
import { performance } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import util from "node:util";
import { show, showLater } from "./shared/show.mjs";

const circle = (value) => Object.assign(value, { self: value });
const VALUES = () => [
  0,
  -0,
  Number.NaN,
  "1",
  null,
  [],
  [1],
  { 0: 1 },
  { a: undefined },
  Object.create(null),
  {},
  new Date(1),
  /a/g,
  new Error("a"),
  new Set([{ a: 1 }]),
  new Set([{ a: 2 }]),
  new Map([[{}, 1]]),
  Uint8Array.of(1),
  Int8Array.of(1),
  Object(1),
  circle({}),
  new ArrayBuffer(1),
  Promise.resolve(),
  () => {},
  async function* () {},
];
for (const left of VALUES()) {
  const kinds = Object.keys(util.types).filter((name) => util.types[name](left));
  console.log(
    VALUES()
      .map((right) => Number(util.isDeepStrictEqual(left, right)))
      .join(""),
    kinds.sort().join(),
  );
}

const options = {
  name: { type: "string", short: "n" },
  all: { type: "boolean", short: "a", multiple: true },
  size: { type: "string", default: "9" },
};
for (const line of [
  "-aanx --all",
  "--name=a=b file -- -a",
  "--name",
  "--name -a",
  "--all=1",
  "--other",
  "-n x",
])
  show(() =>
    util.parseArgs({
      args: line.split(" "),
      options,
      allowPositionals: true,
      tokens: line.includes("file"),
    }),
  );

function Base() {}
function Heir() {}
util.inherits(Heir, Base);
show(
  () => util.format("%s:%d:%j %o", "a", "7", { b: 1 }, [1], "rest"),
  () => [
    util.inspect({ a: { b: { c: { d: 1 } } } }, { depth: 0, colors: true }),
    util.inspect({ [util.inspect.custom]: () => "own" }),
  ],
  () => util.stripVTControlCharacters(`\x1b[1;31mred\x1b[0m`),
  () => [new Heir() instanceof Base, util.getSystemErrorName(-2)],
  () => assert.equal(1, 2),
  () => assert.notEqual("a", "a"),
  () => assert.deepEqual({ a: 1, b: [2] }, { a: 1, b: [3] }),
  () => assert(false, "told so"),
  () => assert.match("abc", /x/),
  () => assert.throws(() => {}, TypeError),
  () => assert.throws(() => JSON.parse("{"), { name: "SyntaxError", message: /JSON/ }),
  () => assert.ifError(new Error("late")),
);

for (const name of ["md5", "sha1", "SHA256", "sha512"]) {
  const hash = crypto.createHash(name).update("é").update(Buffer.alloc(200, 1));
  console.log(
    hash.copy().digest("base64"),
    hash.update("ff", "hex").digest(),
    crypto
      .createHmac(name, "k".repeat(name.length * 20))
      .update("text")
      .digest("hex"),
  );
}
show(
  () => crypto.createHash("sha0"),
  () => [
    crypto.randomBytes(300).length,
    crypto.randomBytes(16).equals(crypto.randomBytes(16)),
    crypto.randomInt(5, 6),
    /^[\da-f-]{14}4[\da-f-]{21}$/.test(crypto.randomUUID()),
  ],
  () => crypto.timingSafeEqual(Buffer.from("a"), Buffer.from("b")),
);

const target = new EventTarget();
const controller = new AbortController();
target.addEventListener("ping", (event) => event.preventDefault(), { once: true });
target.addEventListener(
  "ping",
  { handleEvent: ({ type, detail }) => console.log(type, detail) },
  { signal: controller.signal },
);
const ping = () => target.dispatchEvent(new CustomEvent("ping", { detail: 1, cancelable: true }));
const either = AbortSignal.any([controller.signal]);
show(
  ping,
  ping,
  () => controller.abort(),
  ping,
  () => either.throwIfAborted(),
);

const emitter = new EventEmitter();
performance.mark("start", { startTime: 2 });
await showLater(
  () => Promise.all([once(emitter, "a"), emitter.emit("a", 1, 2), emitter.listenerCount("error")]),
  () => Promise.all([once(emitter, "a"), emitter.emit("error", new Error("broke"))]),
  async () => {
    const seen = [];
    setImmediate(() => [1, 2, 3].map((number) => emitter.emit("b", number)));
    for await (const [number] of on(emitter, "b")) if (seen.push(number) === 2) break;
    return [seen, emitter.eventNames()];
  },
  () => sleep(5000, 1, { signal: AbortSignal.timeout(1) }),
  () => util.promisify(setTimeout)(1, "woke"),
  () => assert.rejects(Promise.resolve()),
  () =>
    new Promise((resolve) =>
      util.callbackify(async (number) => number * 2)(4, (...all) => resolve(all)),
    ),
  () => globalThis.crypto.subtle.digest("SHA-1", Uint8Array.of(1)),
  async () => performance.measure("span", { start: "start", end: 5 }).duration,
);
