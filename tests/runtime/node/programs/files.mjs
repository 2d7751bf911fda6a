// fs in its three styles, its streams, os, and compression.
import fs from "node:fs";
import * as promises from "node:fs/promises";
import os from "node:os";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { show, showLater } from "./shared/show.mjs";

const home = fs.mkdtempSync(`${os.tmpdir()}/files é `);
process.chdir(home);
const kinds = (entry) => [entry.isFile(), entry.isDirectory(), entry.isSymbolicLink()];
show(
  () => fs.mkdirSync("a/b/c", { recursive: true }) !== undefined,
  () => fs.mkdirSync("a/b", { recursive: true }),
  () => fs.mkdirSync("a"),
  () => fs.writeFileSync("a/é.txt", "\uFEFFone\r\ntwo\n\nthree", { mode: 0o600 }),
  () => fs.appendFileSync("a/é.txt", "21", "hex"),
  () => [fs.readFileSync("a/é.txt"), fs.readFileSync(new URL(`file://${home}/a/é.txt`), "utf8")],
  () => fs.writeFileSync("a/é.txt", "", { flag: "wx" }),
  () => fs.writeFileSync("a/é.txt", 5),
  () => fs.readFileSync("a"),
  () => fs.readFileSync("absent"),
  () => fs.readFileSync("nul\0"),
  () => fs.statSync({}),
  () => [
    fs.symlinkSync("é.txt", "a/link"),
    fs.readlinkSync("a/link"),
    fs.realpathSync("a/link") === `${process.cwd()}/a/é.txt`,
  ],
  () => [
    kinds(fs.statSync("a/link")),
    kinds(fs.lstatSync("a/link")),
    fs.statSync("absent", { throwIfNoEntry: false }),
  ],
  () => fs.utimesSync("a/é.txt", 1.5, new Date(86400123)),
  () => {
    const { size, mode, mtime, atimeMs, nlink, uid } = fs.statSync("a/é.txt");
    return [
      size,
      mode,
      mtime,
      atimeMs,
      nlink,
      uid === process.getuid(),
      fs.statSync("a/link", { bigint: true }).size,
    ];
  },
  () => fs.readdirSync("a", { withFileTypes: true }).map((entry) => [entry.name, kinds(entry)]),
  () => fs.cpSync("a", "copy", { recursive: true, filter: (name) => !name.endsWith("c") }),
  () => fs.readdirSync("copy", { recursive: true }).sort(),
  () => fs.copyFileSync("a/é.txt", "copy/é.txt", fs.constants.COPYFILE_EXCL),
  () => [fs.copyFileSync("a/é.txt", "a/link"), fs.statSync("a/é.txt").size],
  () => fs.renameSync("absent", "there"),
  () => fs.rmdirSync("copy"),
  () => fs.rmSync("copy"),
  () => [
    fs.rmSync("copy", { recursive: true }),
    fs.existsSync("copy"),
    fs.existsSync("a/é.txt"),
    fs.rmSync("copy", { force: true }),
  ],
  () => {
    const file = fs.openSync("raw", "w+");
    const bytes = Buffer.alloc(6);
    const counts = [
      fs.writeSync(file, "abcdef"),
      fs.writeSync(file, Buffer.from("XYZ"), 1, 2, 1),
      fs.readSync(file, bytes, 1, 4, 0),
    ];
    fs.ftruncateSync(file, 2);
    return [counts, bytes, fs.fstatSync(file).size, fs.closeSync(file)];
  },
  () => fs.closeSync(900),
);

const large = Buffer.from(
  Array.from({ length: 30000 }, (_, index) => `${(index * index) % 977}`).join(),
);
await showLater(
  () => promisify(fs.readFile)("raw", "latin1"),
  () => promisify(fs.access)("absent"),
  () => promises.writeFile("large", [large, "!"]),
  async () => {
    const handle = await promises.open("large");
    const { bytesRead, buffer } = await handle.read(Buffer.alloc(4), 0, 4, 2);
    return [bytesRead, buffer, (await handle.stat()).size, await handle.close(), handle.fd];
  },
  async () => {
    const names = [];
    for await (const { name } of await promises.opendir("a")) names.push(name);
    for await (const line of createInterface({
      input: fs.createReadStream("a/é.txt", { highWaterMark: 7 }),
      crlfDelay: Infinity,
    }))
      names.push(line);
    return names.sort();
  },
  () =>
    pipeline(
      fs.createReadStream("large", { start: 2, end: 99999 }),
      zlib.createGzip(),
      fs.createWriteStream("large.gz"),
    ),
  () =>
    pipeline(
      fs.createReadStream("large.gz", { highWaterMark: 5 }),
      zlib.createGunzip(),
      fs.createWriteStream("again"),
    ),
  async () => (await promises.readFile("again")).equals(large.subarray(2, 100000)),
  () => pipeline(fs.createReadStream("absent"), fs.createWriteStream("never")),
  async () => `${await promisify(zlib.unzip)(zlib.deflateSync("both ways"))}`,
);

const made = Buffer.from("H4sIAAAAAAAAA8tIzcnJBwCGphA2BQAAAA==", "base64");
show(
  () => `${zlib.gunzipSync(Buffer.concat([made, made]))}`,
  () => `${new zlib.Gunzip()._processChunk(made, zlib.constants.Z_FINISH)}`,
  () => zlib.createDeflate() instanceof zlib.Deflate,
  () => zlib.inflateRawSync(zlib.deflateRawSync(large, { level: 9 })).equals(large),
  () => zlib.gunzipSync(zlib.gzipSync("")),
  () => zlib.gunzipSync(made.subarray(0, 20)),
  () => zlib.gunzipSync(made.with(17, 0)),
  () => zlib.inflateSync("not so"),
  () => [
    os.EOL,
    os.type(),
    os.arch(),
    os.hostname(),
    os.homedir(),
    os.totalmem(),
    os.cpus().length,
    os.availableParallelism(),
    os.userInfo().username,
    os.constants.signals.SIGTERM,
  ],
);
fs.rmSync(home, { recursive: true });
