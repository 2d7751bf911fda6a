/** Lists, makes, copies and removes folders. */
import { failure } from "../errors.ts";
import { dirname, join, resolve } from "../path/posix.ts";
import { call, toCString } from "../system.ts";
import { Errno, fileError } from "../system-errors.ts";
import { callOnPath, encodeName, modeOf, type Options, optionsOf, pathOf } from "./arguments.ts";
import { constants } from "./constants.ts";
import { findEmbedded } from "./embedded.ts";
import { copyFileSync } from "./files.ts";
import { chmodSync, readlinkSync, symlinkSync, unlinkSync, utimesSync } from "./names.ts";
import { lstatSync, type Stats, statSync, Typed } from "./stats.ts";

/** From a `d_type` to the bits of a mode. */
const TYPE_SHIFT = 12;
const NAME_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const IF_ANY = { throwIfNoEntry: false };

export class Dirent extends Typed {
  readonly #type: number;
  name: string;
  parentPath: string;
  path: string;

  constructor(name: string, type: number, folder: string) {
    super();
    this.#type = type;
    this.name = name;
    this.parentPath = folder;
    this.path = folder;
  }

  protected get type(): number {
    return this.#type;
  }
}

/** Sorted by their bytes, as libuv sorts them. */
function list(path: string): Dirent[] {
  const types = new Map<string, number>();
  const folder = call("scandir", toCString(path));
  const embedded = findEmbedded(path);
  if (folder < 0 && typeof embedded !== "object") throw fileError(folder, "scandir", path);
  const entry = Buffer.allocUnsafe(258);
  for (
    let size = folder < 0 ? 0 : call("readdir", folder, entry);
    size > 0;
    size = call("readdir", folder, entry)
  ) {
    const name = entry.toString("latin1", 1, size);
    if (name !== "." && name !== "..") types.set(name, entry[0] << TYPE_SHIFT);
  }
  if (folder >= 0) call("closedir", folder);
  for (const name of typeof embedded === "object" ? embedded : [])
    types.set(Buffer.from(name).toString("latin1"), 0);
  return [...types.keys()].sort().map((bytes) => {
    const name = /[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, "latin1").toString() : bytes;
    return new Dirent(
      name,
      types.get(bytes) || (lstatSync(join(path, name), IF_ANY)?.mode ?? 0) & constants.S_IFMT,
      path,
    );
  });
}

export function readdirSync(given: unknown, settings?: unknown): unknown[] {
  const options = optionsOf(settings);
  const found: unknown[] = [];
  const folders = [{ path: pathOf(given), prefix: "" }];
  // The list grows as it is walked.
  for (const { path, prefix } of folders) {
    for (const entry of list(path)) {
      found.push(options.withFileTypes ? entry : encodeName(prefix + entry.name, options));
      if (options.recursive && entry.isDirectory())
        folders.push({ path: join(path, entry.name), prefix: `${prefix}${entry.name}/` });
    }
  }
  return found;
}

/** Gives the first folder that it had to make. */
function makeWithParents(path: string, mode: number, asked: string): string | undefined {
  let result = call("mkdir", toCString(path), mode);
  let first = path;
  if (result === Errno.NoEntry && dirname(path) !== path) {
    first = makeWithParents(dirname(path), mode, asked) ?? path;
    result = call("mkdir", toCString(path), mode);
  }
  if (result === 0) return first;
  if (statSync(path, IF_ANY)?.isDirectory()) return undefined;
  throw fileError(result, "mkdir", asked);
}

export function mkdirSync(given: unknown, settings?: unknown): string | undefined {
  const path = pathOf(given);
  const options = (typeof settings === "object" ? (settings ?? {}) : { mode: settings }) as Options;
  if (options.recursive) return makeWithParents(path, modeOf(options.mode, 0o777), path);
  callOnPath("mkdir", path, modeOf(options.mode, 0o777));
  return undefined;
}

export function mkdtempSync(given: unknown, options?: unknown): string | Buffer {
  const prefix = pathOf(given, "prefix");
  for (const random = new Uint8Array(6); ; ) {
    call("getentropy", random, random.length);
    const path =
      prefix + Array.from(random, (byte) => NAME_LETTERS[byte % NAME_LETTERS.length]).join("");
    const result = call("mkdir", toCString(path), 0o700);
    if (result === 0) return encodeName(path, optionsOf(options));
    if (result !== Errno.Exists) throw fileError(result, "mkdtemp", `${prefix}XXXXXX`);
  }
}

function refusal(code: string, message: string): Error {
  return Object.assign(failure(code, message), { name: "SystemError" });
}

function removeTree(path: string): void {
  for (const entry of list(path)) {
    // Not `join`, which would take a `..` after a symbolic link elsewhere.
    if (entry.isDirectory()) removeTree(`${path}/${entry.name}`);
    else unlinkSync(`${path}/${entry.name}`);
  }
  callOnPath("rmdir", path);
}

export function rmdirSync(given: unknown, options?: unknown): void {
  const path = pathOf(given);
  if (optionsOf(options).recursive && lstatSync(path)?.isDirectory()) removeTree(path);
  else callOnPath("rmdir", path);
}

export function rmSync(given: unknown, options?: unknown): void {
  const path = pathOf(given);
  const { force, recursive } = optionsOf(options);
  const stats = lstatSync(path, { throwIfNoEntry: !force });
  if (stats === undefined) return;
  if (!stats.isDirectory()) unlinkSync(path);
  else if (recursive) removeTree(path);
  else
    throw refusal(
      "ERR_FS_EISDIR",
      `Path is a directory: rm returned EISDIR (is a directory) ${path}`,
    );
}

interface CopyOptions extends Options {
  readonly dereference?: boolean;
  readonly errorOnExist?: boolean;
  readonly preserveTimestamps?: boolean;
  readonly verbatimSymlinks?: boolean;
  readonly filter?: (from: string, to: string) => unknown;
}

/** Yields each answer of the filter, and is given it back once that is settled. */
function* copySteps(
  from: string,
  to: string,
  options: CopyOptions,
): Generator<unknown, void, unknown> {
  if (options.filter !== undefined && !(yield options.filter(from, to))) return;
  const stats = (options.dereference ? statSync(from) : lstatSync(from)) as Stats;
  if (`${resolve(to)}/`.startsWith(`${resolve(from)}/`))
    throw refusal(
      "ERR_FS_CP_EINVAL",
      `Invalid src or dest: cp returned EINVAL (cannot copy ${from} to itself) ${to}`,
    );
  const old = lstatSync(to, IF_ANY);
  mkdirSync(dirname(to), { recursive: true });
  if (stats.isDirectory()) {
    if (!options.recursive)
      throw refusal(
        "ERR_FS_EISDIR",
        `Path is a directory: cp returned EISDIR (${from} is a directory (not copied)) ${from}`,
      );
    mkdirSync(to, { recursive: true });
    for (const { name } of list(from)) yield* copySteps(join(from, name), join(to, name), options);
    if (old === undefined) chmodSync(to, stats.mode | (findEmbedded(from) ? 0o200 : 0));
  } else if (old !== undefined && options.force === false) {
    if (options.errorOnExist)
      throw refusal(
        "ERR_FS_CP_EEXIST",
        `Target already exists: cp returned EEXIST (${to} already exists) ${to}`,
      );
  } else {
    if (old !== undefined && (old.ino !== stats.ino || old.dev !== stats.dev)) unlinkSync(to);
    copyOne(from, to, stats, options);
  }
}

function copyOne(from: string, to: string, stats: Stats, options: CopyOptions): void {
  if (stats.isSymbolicLink()) {
    const target = `${readlinkSync(from)}`;
    symlinkSync(options.verbatimSymlinks ? target : resolve(dirname(from), target), to);
    return;
  }
  copyFileSync(from, to);
  if (options.preserveTimestamps) utimesSync(to, stats.atime, stats.mtime);
}

export function cpSync(from: unknown, to: unknown, options?: unknown): void {
  const steps = copySteps(pathOf(from, "src"), pathOf(to, "dest"), optionsOf(options));
  for (let step = steps.next(); !step.done; ) step = steps.next(step.value);
}

export class Dir {
  readonly #entries: Dirent[];
  readonly path: string;

  constructor(path: string, options: Options) {
    this.path = path;
    this.#entries = (
      readdirSync(path, { recursive: options.recursive, withFileTypes: true }) as Dirent[]
    ).reverse();
  }

  readSync(): Dirent | null {
    return this.#entries.pop() ?? null;
  }

  closeSync(): void {
    this.#entries.length = 0;
  }

  read(callback?: (error: null, entry: Dirent | null) => void): unknown {
    return callback
      ? void setImmediate(callback, null, this.readSync())
      : Promise.resolve(this.readSync());
  }

  close(callback?: (error: null) => void): unknown {
    this.closeSync();
    return callback ? void setImmediate(callback, null) : Promise.resolve();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Dirent> {
    for (let entry = this.readSync(); entry !== null; entry = this.readSync()) yield entry;
  }
}

export function opendirSync(path: unknown, options?: unknown): Dir {
  return new Dir(pathOf(path), optionsOf(options));
}

/** Its filter may give promises. */
export async function copyTree(from: unknown, to: unknown, options?: unknown): Promise<void> {
  const steps = copySteps(pathOf(from, "src"), pathOf(to, "dest"), optionsOf(options));
  for (let step = steps.next(); !step.done; ) step = steps.next(await step.value);
}
