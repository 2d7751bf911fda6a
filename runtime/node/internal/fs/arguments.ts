/** The forms that paths, options, modes and times may be given in. */
import { findEncoding } from "../buffer/encodings.ts";
import { checkInteger, invalidType, invalidValue } from "../errors.ts";
import { fileURLToPath, isUrl } from "../file-url.ts";
import { call, toCString, type Word } from "../system.ts";
import { fileError } from "../system-errors.ts";

export interface Options {
  readonly encoding?: BufferEncoding | "buffer" | null;
  readonly flag?: string | number;
  readonly mode?: number | string;
  readonly signal?: AbortSignal;
  readonly recursive?: boolean;
  readonly force?: boolean;
  readonly withFileTypes?: boolean;
  readonly throwIfNoEntry?: boolean;
  readonly bigint?: boolean;
}

export function pathOf(value: unknown, name = "path"): string {
  let path: string;
  if (typeof value === "string") path = value;
  else if (value instanceof Uint8Array) path = Buffer.from(value).toString();
  else if (isUrl(value)) path = fileURLToPath(value);
  else throw invalidType(name, "of type string or an instance of Buffer or URL", value);
  if (path.includes("\0"))
    throw invalidValue(name, path, "must be a string, Uint8Array, or URL without null bytes");
  return path;
}

/** A string alone is the encoding. */
export function optionsOf(given: unknown): Options {
  const options = typeof given === "string" ? { encoding: given } : (given ?? {});
  if (typeof options !== "object")
    throw invalidType("options", "one of type string or object", given);
  const { encoding } = options as Options;
  if (encoding !== "buffer" && findEncoding(encoding) === undefined)
    throw invalidValue("encoding", encoding, "is invalid encoding");
  return options;
}

export function modeOf(mode: unknown, usual: number): number {
  const number =
    typeof mode === "string" && /^[0-7]+$/.test(mode) ? Number.parseInt(mode, 8) : (mode ?? usual);
  checkInteger(number, "mode", 0, 2 ** 32 - 1);
  return number;
}

/** Two of `struct timespec`. */
export function timesOf(accessed: unknown, modified: unknown): BigInt64Array {
  const parts = [accessed, modified].flatMap((time) => {
    const seconds = time instanceof Date ? time.getTime() / 1000 : Number(time);
    if (!Number.isFinite(seconds))
      throw invalidType("time", "an instance of Date or an Time in seconds", time);
    const microseconds = Math.round(seconds * 1e6);
    const whole = Math.floor(microseconds / 1e6);
    return [BigInt(whole), BigInt((microseconds - whole * 1e6) * 1000)];
  });
  return BigInt64Array.from(parts);
}

/** A name that the system gave, in the encoding that the options ask for. */
export function encodeName(name: string, { encoding }: Options): string | Buffer {
  if (!encoding || encoding === "utf8") return name;
  return encoding === "buffer" ? Buffer.from(name) : Buffer.from(name).toString(encoding);
}

/** Throws if the call fails. */
export function callOnPath(name: string, path: string, second?: Word, third?: Word): number {
  const result = call(name, toCString(path), second, third);
  if (result < 0) throw fileError(result, name, path);
  return result;
}

export function callOnFile(name: string, file: unknown, second?: Word): void {
  checkInteger(file, "fd", 0, 2 ** 31 - 1);
  const result = call(name, file, second);
  if (result < 0) throw fileError(result, name);
}
