/** A program as the explorer holds it, and places in it. The page imports this, so it stays small. */
import { QuernError } from "../source/error.ts";

export const TARGET_TITLES = {
  "x86_64-linux": "x86-64",
  "aarch64-linux": "AArch64",
  "riscv64-linux": "RISC-V",
  "wasm32-wasi": "WebAssembly",
} as const;
export type TargetName = keyof typeof TARGET_TITLES;
export const TARGET_NAMES = Object.keys(TARGET_TITLES) as TargetName[];
export const LEVELS = ["0", "1", "2", "s"] as const;

export interface ProgramFile {
  readonly name: string;
  readonly text: string;
}

export interface Settings {
  readonly target: TargetName;
  readonly level: (typeof LEVELS)[number];
  /** Flags of `quern run`, and the program's own arguments. Spaces part both. */
  readonly flags: string;
  readonly args: string;
  readonly input: string;
}

export interface Program extends Settings {
  readonly files: readonly ProgramFile[];
}

export const DEFAULT_SETTINGS: Settings = {
  target: "x86_64-linux",
  level: "2",
  flags: "-Wall",
  args: "",
  input: "",
};

/** In the site: the program that the page opens with, or null. */
export const PROGRAM_FILE = "program.json";
export const MOST_FILES = 500;
export const MOST_CHARACTERS = 32 << 20;

export function isScriptName(name: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx)$/.test(name) && !/\.d\.[cm]?ts$/.test(name);
}

export function isFileName(name: string): boolean {
  return name.split("/").every((part) => /^(?!\.\.?$)[^\\\p{Cc}]{1,200}$/u.test(part));
}

/** Takes a program from a link or a file, and refuses whatever is not one. */
export function checkProgram(given: unknown): Program {
  const { files, target, level, flags, args, input } = {
    ...DEFAULT_SETTINGS,
    ...(given as Program),
  };
  const isSound =
    Array.isArray(files) &&
    files.length > 0 &&
    files.every((file) => typeof file?.name === "string" && typeof file.text === "string") &&
    new Set(files.map(({ name }) => name)).size === files.length &&
    [flags, args, input].every((text) => typeof text === "string") &&
    TARGET_NAMES.includes(target) &&
    LEVELS.includes(level);
  if (!isSound) throw new QuernError("this is not a program for the explorer");
  const misnamed = files.find(({ name }) => !isFileName(name));
  if (misnamed !== undefined) throw new QuernError(`'${misnamed.name}' cannot be a file's name`);
  if (files.length > MOST_FILES)
    throw new QuernError(`the explorer takes at most ${MOST_FILES} files`);
  if (files.reduce((total, { text }) => total + text.length, 0) > MOST_CHARACTERS)
    throw new QuernError(`the explorer takes at most ${MOST_CHARACTERS >> 20} MB of source`);
  return {
    files: files.map(({ name, text }) => ({ name, text })),
    target,
    level,
    flags,
    args,
    input,
  };
}

/** A line of one of the program's files, as one number. Lines count from 1. */
export type Origin = number;
export const NO_ORIGIN: Origin = 0;
const LINES_PER_FILE = 2 ** 32;

export function originAt(file: number, line: number): Origin {
  return file * LINES_PER_FILE + line;
}

export function fileOf(origin: Origin): number {
  return Math.floor(origin / LINES_PER_FILE);
}

export function lineOf(origin: Origin): number {
  return origin % LINES_PER_FILE;
}

/** A function of the program, with the first and last lines that its code comes from. */
export interface SourceFunction {
  readonly name: string;
  readonly first: Origin;
  readonly last: Origin;
}

/** Where the user is looking. A name settles it among functions that share the line. */
export interface Focus {
  readonly origin: Origin;
  readonly name?: string;
}

/** The innermost function around the focus, or else the nearest in its file. */
export function functionAt<Entry extends SourceFunction>(
  functions: readonly Entry[],
  { origin, name }: Focus,
): Entry | undefined {
  const distance = ({ first, last }: Entry): number => Math.max(first - origin, origin - last, 0);
  return functions
    .filter(({ first }) => fileOf(first) === fileOf(origin))
    .sort(
      (one, other) =>
        distance(one) - distance(other) ||
        Number(other.name === name) - Number(one.name === name) ||
        one.last - one.first - (other.last - other.first),
    )
    .at(0);
}
