/** The meanings of the values that flags take. */
import type { Dialect } from "../../front/c/dialect.ts";
import { findTarget, TARGETS, type Target } from "../../ir/target.ts";
import type { WarningOptions } from "../../source/diagnostics.ts";
import { QuernError } from "../../source/error.ts";
import type { Job, Language } from "../job.ts";

const STANDARD_YEARS: ReadonlyMap<string, Dialect["year"]> = new Map([
  ["89", 1989],
  ["90", 1989],
  ["1990", 1989],
  ["199409", 1989],
  ["99", 1999],
  ["9x", 1999],
  ["1999", 1999],
  ["11", 2011],
  ["1x", 2011],
  ["2011", 2011],
  ["17", 2017],
  ["18", 2017],
  ["2017", 2017],
  ["2018", 2017],
  ["2x", 2023],
  ["23", 2023],
]);

function refuse(flag: string, value: string, choices: readonly string[]): never {
  throw new QuernError(`'${value}' is not a value of ${flag}; use ${choices.join(", ")}`);
}

export function oneOf<const Choice extends string>(
  flag: string,
  value: string,
  choices: readonly Choice[],
): Choice {
  return choices.find((choice) => choice === value) ?? refuse(flag, value, choices);
}

export function valueFrom<Value>(flag: string, key: string, table: Record<string, Value>): Value {
  return table[oneOf(flag, key, Object.keys(table))];
}

export function parseCount(flag: string, value: string): number {
  return /^\d+$/.test(value) ? Number(value) : refuse(flag, value, ["a whole number"]);
}

export function parseThreshold(flag: string, value: string): number {
  return /^0*[1-9]\d{0,8}$/.test(value)
    ? Number(value)
    : refuse(flag, value, ["a number from 1 to 999999999"]);
}

/** A size such as `64M`, `1.5GB` or `65536`, in bytes. */
export function parseSize(flag: string, value: string): number {
  const match = /^(\d+(?:\.\d+)?)(?:([kmg])(?:i?b)?|b)?$/i.exec(value);
  if (match === null) refuse(flag, value, ["a number of bytes, or one with K, M or G after it"]);
  return Math.floor(Number(match[1]) * 1024 ** " kmg".indexOf(match[2]?.toLowerCase() ?? " "));
}

/** A time such as `2`, `0.5s`, `300ms` or `5m`, in seconds. */
export function parseSeconds(flag: string, value: string): number {
  const match = /^(\d+(?:\.\d+)?|\.\d+)(ms|s|m|h)?$/.exec(value);
  if (match === null || Number(match[1]) === 0)
    refuse(flag, value, ["a number of seconds above 0, or one with ms, m or h after it"]);
  const units: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600 };
  return Number(match[1]) * units[match[2] ?? "s"];
}

export const BYTECODE_TARGET = "bytecode";

export function parseTarget(triple: string): Target {
  const names = [...TARGETS.map((target) => target.name), BYTECODE_TARGET];
  return findTarget(triple) ?? refuse("--target", triple, names);
}

function refuseCPlusPlus(flag: string, value: string): void {
  if (value.includes("++")) throw new QuernError(`${flag}${value}: Quern does not compile C++`);
}

export function parseStandard(name: string): Dialect {
  refuseCPlusPlus("-std=", name);
  const match = /^(c|gnu|iso9899:)(.+)$/.exec(name);
  const year = STANDARD_YEARS.get(match?.[2] ?? "");
  if (year === undefined) refuse("-std", name, ["c89, c99, c11, c17, c23 or their gnu forms"]);
  return { year, gnu: match?.[1] === "gnu" };
}

export function parseLevel(level: string): Job["optimization"] {
  if (level === "") return "1";
  if (level === "g") return "0";
  if (level === "s" || level === "z") return "s";
  if (level === "fast" || parseCount("-O", level) >= 2) return "2";
  return Number(level) === 0 ? "0" : "1";
}

export function parseLanguage(name: string): Language | undefined {
  refuseCPlusPlus("-x ", name);
  return valueFrom<Language | undefined>("-x", name, {
    c: "c",
    "c-header": "c-header",
    "cpp-output": "preprocessed",
    javascript: "javascript",
    script: "script",
    module: "module",
    assembler: "assembler",
    "assembler-with-cpp": "assembler-with-cpp",
    none: undefined,
  });
}

/** The directive that `-DNAME` or `-DNAME=VALUE` stands for. Like gcc, it ends at a newline. */
export function defineLine(definition: string): string {
  const line = definition.split(/[\r\n]/)[0];
  const directive = `#define ${line.includes("=") ? line.replace("=", " ") : `${line} 1`}`;
  // The comment keeps a last backslash from joining the next line.
  return /\\\s*$/.test(directive) ? directive + "/**/" : directive;
}

export function parsePrefixPair(flag: string, pair: string): [string, string] {
  const equals = pair.lastIndexOf("=");
  if (equals < 0) refuse(flag, pair, ["OLD=NEW"]);
  return [pair.slice(0, equals), pair.slice(equals + 1)];
}

/** Any `-WNAME` is accepted, since a warning that Quern lacks changes no program. */
export function applyWarningFlag(warnings: WarningOptions, flag: string): void {
  const isOn = !flag.startsWith("no-");
  const name = isOn ? flag || "extra" : flag.slice("no-".length);
  if (name === "error") {
    warnings.areErrors = isOn;
  } else if (/^error[=-]/.test(name)) {
    const promoted = name.slice("error=".length).split("=")[0];
    warnings.promoted.set(promoted, isOn);
    if (isOn) warnings.enabled.set(promoted, true);
  } else if (name === "fatal-errors") {
    if (isOn) warnings.errorLimit = 1;
  } else {
    warnings.enabled.set(name.split("=")[0], isOn && !name.endsWith("=0"));
  }
}
