/**
 * The build cache, as one folder with a file for each entry. No lock is needed: an entry appears all
 * at once by a rename, and starts with a digest of its key and contents, so one that is damaged or
 * cut short only counts as missing. Reading an entry renews its date, and the oldest go first.
 */
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { QuernError } from "../source/error.ts";
import type { Cache } from "./cache.ts";
import { type Host, readRequiredFile } from "./host.ts";
import { cacheFolder } from "./node-cache-folder.ts";

/** The code whose results are kept. */
const BUNDLES = ["scripts.cjs", "quern.cjs", "checked.cjs"];
const DIGEST_BYTES = 32;
const DEFAULT_MEGABYTES = 1024;
/** Trimming goes this far below the limit, so that it is seldom needed. */
const SHARE_KEPT = 0.75;
/** What a file takes at least, on most disks. */
const BLOCK_BYTES = 4096;
/** Each build adds a line with the bytes that it wrote, which spares most of them a look at every file. */
const TALLY = "quern-tally";
/** Nothing else in the folder is ever removed. The ending is that of an entry being written. */
const ENTRY_NAME = /^quern-[0-9a-f]{64}(\.\w+)?$/;

/** Undefined if the user has turned it off. */
export function openCache(host: Host): Cache | undefined {
  const folder = cacheFolder(host);
  if (folder === undefined) return undefined;
  const size = host.environment("QUERN_CACHE_SIZE") || String(DEFAULT_MEGABYTES);
  if (!/^\d+(\.\d+)?$/.test(size))
    throw new QuernError(`QUERN_CACHE_SIZE is '${size}', and must be a number of megabytes`);
  const bundles = BUNDLES.map((name) =>
    readRequiredFile(host, `${host.packageFolder}/dist/${name}`),
  );
  return new FolderCache(folder, Number(size) * 2 ** 20, digestOf(bundles));
}

/** A full disk, a folder that is read-only and a file that another build has removed are all misses. */
function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function digestOf(parts: readonly (string | Uint8Array)[]): Buffer {
  const hash = createHash("sha256");
  for (const part of parts) {
    hash.update(`${typeof part}${part.length} `);
    // UTF-8 would lose the lone surrogates that a script's strings may hold.
    if (typeof part === "string") hash.update(part, "utf16le");
    else hash.update(part);
  }
  return hash.digest();
}

function roomFor(size: number): number {
  return Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES;
}

class FolderCache implements Cache {
  private written = 0;

  constructor(
    private readonly folder: string,
    private readonly limit: number,
    private readonly compiler: Uint8Array,
  ) {}

  keyOf(parts: readonly (string | Uint8Array)[]): string {
    return digestOf([this.compiler, ...parts]).toString("hex");
  }

  read(key: string): Uint8Array | undefined {
    const path = this.pathOf(key);
    const file = fs.existsSync(path) ? attempt(() => fs.readFileSync(path)) : undefined;
    if (file === undefined) return undefined;
    const bytes = new Uint8Array(file.buffer, file.byteOffset, file.length).subarray(DIGEST_BYTES);
    if (!digestOf([key, bytes]).equals(file.subarray(0, DIGEST_BYTES))) return undefined;
    const now = new Date();
    attempt(() => fs.utimesSync(path, now, now));
    return bytes;
  }

  write(key: string, bytes: Uint8Array): void {
    if (bytes.length > this.limit * SHARE_KEPT) return;
    const path = this.pathOf(key);
    const temporary = `${path}.${Math.random().toString(36).slice(2)}`;
    attempt(() => {
      // What a build makes can be as secret as its sources.
      if (this.written === 0) fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      this.written += roomFor(DIGEST_BYTES + bytes.length);
      try {
        const contents = Buffer.concat([digestOf([key, bytes]), bytes]);
        fs.writeFileSync(temporary, contents, { flag: "wx", mode: 0o600 });
        fs.renameSync(temporary, path);
      } catch {
        fs.unlinkSync(temporary);
      }
    });
  }

  trim(): void {
    if (this.written === 0) return;
    const tally = `${this.folder}/${TALLY}`;
    attempt(() => {
      const isKnown = fs.existsSync(tally);
      fs.appendFileSync(tally, `${this.written}\n`);
      const lines = fs.readFileSync(tally, "utf8").split("\n");
      const total = lines.reduce((sum, line) => sum + Number(line), 0);
      // A damaged tally adds up to NaN.
      if (!(isKnown && total <= this.limit)) fs.writeFileSync(tally, `${this.removeOldest()}\n`);
    });
    this.written = 0;
  }

  /** Gives the size of what is left. */
  private removeOldest(): number {
    const entries = fs.readdirSync(this.folder).flatMap((name) => {
      const path = `${this.folder}/${name}`;
      const status = ENTRY_NAME.test(name) ? attempt(() => fs.lstatSync(path)) : undefined;
      return status ? [{ path, size: roomFor(status.size), time: status.mtimeMs }] : [];
    });
    let total = entries.reduce((sum, { size }) => sum + size, 0);
    for (const { path, size } of entries.sort((one, other) => one.time - other.time)) {
      if (total <= this.limit * SHARE_KEPT) break;
      attempt(() => fs.unlinkSync(path));
      total -= size;
    }
    return total;
  }

  private pathOf(key: string): string {
    return `${this.folder}/quern-${key}`;
  }
}
