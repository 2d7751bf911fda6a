/** Starts a child with its standard streams. As in libuv, a pipe is a pair of sockets. */
import { checkString, invalidValue, unsupported } from "../errors.ts";
import { pathOf } from "../fs/arguments.ts";
import { CLOSE_ON_EXEC, constants } from "../fs/constants.ts";
import { SIGNAL_NAMES } from "../signal-numbers.ts";
import { call, linux, toCString } from "../system.ts";
import { Errno, type SystemError, systemError } from "../system-errors.ts";

declare function nativeAddressOf(bytes: Uint8Array): number;
declare function nativeSpawn(
  path: Uint8Array,
  words: Uint8Array,
  variables: Uint8Array,
  files: Int32Array,
  folder: Uint8Array | undefined,
  isDetached: boolean,
): number;

export interface Options {
  readonly cwd?: unknown;
  readonly env?: NodeJS.ProcessEnv;
  readonly argv0?: string;
  readonly stdio?: string | readonly unknown[];
  readonly shell?: boolean | string;
  readonly detached?: boolean;
  readonly uid?: number;
  readonly gid?: number;
  readonly timeout?: number;
  readonly killSignal?: string | number;
  readonly signal?: AbortSignal;
  readonly maxBuffer?: number;
  readonly encoding?: BufferEncoding | "buffer" | null;
  readonly input?: unknown;
}

export interface Command {
  readonly file: string;
  /** With the program's name first. */
  readonly words: readonly string[];
  readonly options: Options;
}

export interface Launched {
  /** Negative if it could not be started. */
  readonly id: number;
  /** This side's end of each pipe, or -1. */
  readonly pipes: readonly number[];
}

export interface Ending {
  readonly status: number | null;
  readonly signal: string | null;
}

export const USUAL_MAX_BUFFER = 1024 * 1024;
const NO_ACCESS = -13;
const NOT_EXECUTABLE = -8;
const SET_FLAGS = 4;
const DUPLICATE_CLOSING_ON_EXEC = 1030;
const NO_HANG = 1;

/** From `(file, words, options)`, where either of the last two may be missing. */
export function commandOf(file: unknown, second?: unknown, third?: unknown): Command {
  checkString(file, "file");
  const given = Array.isArray(second) ? second.map(String) : [];
  const last = Array.isArray(second) ? third : (second ?? third);
  const options: Options = typeof last === "object" ? { ...last } : {};
  if (file === "") throw invalidValue("file", file, "cannot be empty");
  for (const word of [file, ...given])
    if (word.includes("\0"))
      throw invalidValue("args", word, "must be a string without null bytes");
  if (options.uid !== undefined || options.gid !== undefined) throw unsupported("uid and gid");
  if (!options.shell) return { file, words: [options.argv0 ?? file, ...given], options };
  const shell = options.shell === true ? "/bin/sh" : options.shell;
  return { file: shell, words: [shell, "-c", [file, ...given].join(" ")], options };
}

/** A list of pointers that ends in null, followed by the strings that they point to. */
function tableOf(texts: readonly string[]): Uint8Array {
  const table = Buffer.concat([Buffer.alloc(8 * texts.length + 8), ...texts.map(toCString)]);
  for (
    let index = 0, at = 8 * texts.length + 8;
    index < texts.length;
    index++, at = table.indexOf(0, at) + 1
  )
    table.writeUIntLE(nativeAddressOf(table) + at, 8 * index, 6);
  return table;
}

/** Gives the child's descriptor, and this side's if it is a pipe. */
function connect(wanted: unknown, index: number, count: number): [theirs: number, ours: number] {
  const kind = wanted ?? (index < 3 ? "pipe" : "ignore");
  const ends = Int32Array.of(-1, -1);
  let source =
    kind === "inherit"
      ? index
      : typeof kind === "object"
        ? ((kind as { channel?: { file: number } }).channel?.file ?? (kind as { fd?: unknown }).fd)
        : kind;
  if (kind === "ipc") throw unsupported("ipc");
  if (kind === "pipe" || kind === "overlapped") {
    linux("socketpair", 1, 1 | CLOSE_ON_EXEC, 0, ends);
    linux("fcntl", ends[1], SET_FLAGS, constants.O_NONBLOCK);
  } else if (kind === "ignore")
    ends[0] = call("open", toCString("/dev/null"), constants.O_RDWR | CLOSE_ON_EXEC, 0);
  if (typeof source === "string" && /^(pipe|overlapped|ignore)$/.test(source)) source = ends[0];
  if (typeof source !== "number") throw invalidValue("stdio", wanted);
  // Above all that the child is given, so that giving it one cannot overwrite another.
  const theirs = linux("fcntl", source, DUPLICATE_CLOSING_ON_EXEC, count);
  if (ends[0] >= 0) call("close", ends[0]);
  return [theirs, ends[1]];
}

export function launch({ file, words, options }: Command): Launched {
  const { stdio = "pipe", env = process.env, cwd, detached = false } = options;
  const streams = typeof stdio === "string" ? [stdio, stdio, stdio] : stdio;
  const count = Math.max(streams.length, 3);
  const folder = cwd ? toCString(pathOf(cwd, "options.cwd")) : undefined;
  const ends = Array.from({ length: count }, (_, index) => connect(streams[index], index, count));
  const files = Int32Array.from(ends, ([theirs]) => theirs);
  const variables = tableOf(
    Object.entries(env).flatMap(([name, value]) =>
      value === undefined ? [] : [`${name}=${value}`],
    ),
  );
  const start = (path: string, all: readonly string[]): number =>
    nativeSpawn(toCString(path), tableOf(all), variables, files, folder, detached);
  const paths = file.includes("/")
    ? [file]
    : (env.PATH ?? "/usr/local/bin:/bin:/usr/bin")
        .split(":")
        .map((place) => `${place || "."}/${file}`);
  let id: number = Errno.NoEntry;
  for (const path of paths) {
    if (
      path.startsWith("/") &&
      paths.length > 1 &&
      call("access", toCString(path), constants.F_OK) < 0
    )
      continue;
    const result = start(path, words);
    if (result === Errno.NoEntry || result === Errno.NotFolder) continue;
    id =
      result === NOT_EXECUTABLE ? start("/bin/sh", ["/bin/sh", path, ...words.slice(1)]) : result;
    if (id !== NO_ACCESS) break;
  }
  for (const theirs of files) call("close", theirs);
  return { id, pipes: ends.map(([, ours]) => ours) };
}

export function launchError(errno: number, call: string, { file, words }: Command): SystemError {
  return Object.assign(systemError(errno, `${call} ${file}`), {
    path: file,
    spawnargs: words.slice(1),
  });
}

/** Undefined if it still runs. */
export function collect(id: number, waits: boolean): Ending | undefined {
  const status = new Int32Array(1);
  if (linux("wait4", id, status, waits ? 0 : NO_HANG, 0) <= 0) return undefined;
  const signal = status[0] & 0x7f;
  return signal === 0
    ? { status: (status[0] >> 8) & 0xff, signal: null }
    : { status: null, signal: SIGNAL_NAMES[signal] };
}

export function decodeOutput(
  chunks: readonly Uint8Array[],
  { encoding }: Options,
): string | Buffer {
  const bytes = Buffer.concat(chunks);
  return encoding && encoding !== "buffer" ? bytes.toString(encoding) : bytes;
}
