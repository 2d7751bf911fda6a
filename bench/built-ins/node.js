// Node's APIs, in the form of language.js. Files are made in the current folder.

import assert from "node:assert";
import { createHash, createHmac, randomBytes, randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import querystring from "node:querystring";
import { createInterface } from "node:readline";
import { PassThrough, Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { format, inspect } from "node:util";
import { gunzipSync, gzipSync } from "node:zlib";
import { bytes, each, integers, records, text, wideText, words } from "./samples.js";

const wideBytes = (count) => Buffer.from(wideText(count));
const hash = (name) => [bytes, (all) => createHash(name).update(all).digest("hex")];
const roundTrip = (encoding) => [bytes, (all) => Buffer.from(all.toString(encoding), encoding)];
const waitForAll = (schedule) => [
  integers,
  (items) => Promise.all(items.map(() => new Promise((resolve) => schedule(resolve)))),
];

function fileOf(count) {
  fs.writeFileSync("lines.txt", words(count).join("\n"));
  return "lines.txt";
}

async function countLines(name) {
  let count = 0;
  const lines = createInterface({ input: fs.createReadStream(name) });
  await once(
    lines.on("line", () => count++),
    "close",
  );
  return count;
}

function emitAll(items) {
  let sum = 0;
  const emitter = new EventEmitter().on("item", (item) => {
    sum += item;
  });
  for (const item of items) emitter.emit("item", item);
  return sum;
}

export const NODE = {
  buffer: {
    encode: [wideText, (all) => Buffer.from(all)],
    decode: [wideBytes, String],
    ascii: roundTrip("utf8"),
    base64: roundTrip("base64"),
    hex: roundTrip("hex"),
    latin1: roundTrip("latin1"),
    small: each(words, (word) => Buffer.from(word).toString()),
    byteLength: [wideText, (all) => Buffer.byteLength(all)],
    concat: [(count) => words(count).map((word) => Buffer.from(word)), Buffer.concat],
    indexOf: [bytes, (all) => all.indexOf("wzzzx")],
    compare: [bytes, (all) => all.equals(Buffer.from(all))],
    numbers: [bytes, (all) => all.subarray(4).map((_, index) => all.readUInt32BE(index))],
    coders: [wideText, (all) => new TextDecoder().decode(new TextEncoder().encode(all))],
    decoder: [wideBytes, (all) => new StringDecoder().write(all)],
    atob: [text, (all) => atob(btoa(all))],
  },
  crypto: {
    md5: hash("md5"),
    sha1: hash("sha1"),
    sha256: hash("sha256"),
    sha512: hash("sha512"),
    hmac: [bytes, (all) => createHmac("sha256", "key").update(all).digest("hex")],
    random: [bytes, (all) => randomBytes(all.length).length],
    uuid: each(integers, () => randomUUID().length),
  },
  zlib: {
    gzip: [bytes, (all) => gzipSync(all).length > 0],
    gunzip: [(count) => gzipSync(bytes(count)), (all) => gunzipSync(all)],
  },
  fs: {
    read: [fileOf, (name) => fs.readFileSync(name, "utf8")],
    promise: [fileOf, (name) => fs.promises.readFile(name)],
    write: [text, (all) => fs.writeFileSync("written.txt", all)],
    stat: each(integers, () => fs.statSync(".").isDirectory()),
    exists: each(words, fs.existsSync),
    lines: [fileOf, countLines],
  },
  path: {
    join: each(words, (word) => path.join("/usr/local", "../share", word)),
    relative: each(words, (word) => path.relative("/usr/local/bin", `/usr/${word}`)),
    parse: each(words, (word) => path.parse(`/usr/share/${word}.txt`)),
  },
  url: {
    parse: each(words, (word) => new URL(`http://example.com/a/${word}?q=1#top`).pathname),
    parameters: [
      (count) => words(count).join("=a+b&"),
      (all) => new URLSearchParams(all).toString(),
    ],
    querystring: each(words, (word) => querystring.parse(`a=${word}&b=c%20d`)),
  },
  util: {
    format: each(words, (word) => format("%s: %d", word, 5)),
    inspect: each(records, (record) => inspect(record)),
    deepEqual: [
      (count) => [records(count), records(count)],
      ([left, right]) => assert.deepStrictEqual(left, right),
    ],
    clone: [records, (items) => structuredClone(items)],
  },
  events: {
    emit: [integers, emitAll],
    pipe: [words, (items) => Readable.from(items).pipe(new PassThrough()).reduce(Boolean, false)],
    nextTick: waitForAll(process.nextTick),
    immediate: waitForAll(setImmediate),
    timeout: each(integers, (delay) => clearTimeout(setTimeout(() => {}, delay))),
    clock: each(integers, () => performance.now() > 0),
  },
};
