/** From a program in the explorer to calls of the API. */
import { buildOn } from "../api/calls.ts";
import { type BuildDiagnostic, BuildError, type BuildOptions } from "../api/contract.ts";
import type { Observer } from "../driver/observer.ts";
import type { Host } from "../host/host.ts";
import { decodeText, encodeText } from "../source/text.ts";
import type { Problem } from "./model.ts";
import { fileOf, isScriptName, lineOf, NO_ORIGIN, type Program } from "./program.ts";
import { type Survey, shortened } from "./survey.ts";

const SOURCE = /\.(c|i|s|S|sx)$/;
const MOST_PROBLEMS = 200;
const LONGEST_MESSAGE = 4000;

/** Parts a text at its spaces, but for those in quotes. */
export function wordsOf(text: string): string[] {
  const words = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

/** The first script, which imports the others, and every file of C or assembly. */
export function inputsOf({ files }: Program): string[] {
  const names = files.map(({ name }) => name);
  const entry = names.find(isScriptName);
  return names.filter((name) => name === entry || SOURCE.test(name));
}

export function optionsOf(program: Program): BuildOptions {
  const { files, level, target, flags } = program;
  return {
    inputs: inputsOf(program),
    files: Object.fromEntries(files.map(({ name, text }) => [name, text])),
    optimize: level === "s" ? level : (Number(level) as 0 | 1 | 2),
    target,
    flags: wordsOf(flags),
  };
}

/** The least that has to be compiled to see a file: itself, or for a script or a header, more. */
export function sourcesFor(program: Program, file: number): string[] {
  const inputs = inputsOf(program);
  const name = program.files[file]?.name ?? "";
  if (SOURCE.test(name)) return [name];
  if (isScriptName(name)) return inputs.filter(isScriptName);
  const base = name.replace(/.*\//, "");
  const includer = program.files.find((each) => SOURCE.test(each.name) && each.text.includes(base));
  return includer === undefined ? inputs.slice(0, 1) : [includer.name];
}

/** Gives the diagnostics of a build, whether or not it fails. */
export function observeBuild(
  host: Host,
  options: BuildOptions,
  observer: Observer,
): readonly BuildDiagnostic[] {
  try {
    return buildOn(host, options, observer).diagnostics;
  } catch (error) {
    if (error instanceof BuildError) return error.diagnostics;
    throw error;
  }
}

export function problemsOf(survey: Survey, diagnostics: readonly BuildDiagnostic[]): Problem[] {
  const linesByFile = new Map<number, string[]>();
  const lineAt = (origin: number): string => {
    const file = fileOf(origin);
    const lines = linesByFile.get(file) ?? survey.program.files[file].text.split(/\r\n?|\n/);
    linesByFile.set(file, lines);
    return lines[lineOf(origin) - 1] ?? "";
  };
  const isCrowded = diagnostics.length > MOST_PROBLEMS;
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const chosen = isCrowded && errors.length > 0 ? errors : diagnostics;
  return chosen.slice(0, MOST_PROBLEMS).map(({ severity, message, name, location }) => {
    const origin = survey.originOf(location);
    const line = origin === NO_ORIGIN ? "" : lineAt(origin);
    return {
      severity,
      message: shortened(name === "" ? message : `${message} [-W${name}]`, LONGEST_MESSAGE),
      origin,
      column: decodeText(encodeText(line).subarray(0, (location?.column ?? 1) - 1)).length,
      place: location === null ? "" : `${location.file}:${location.line}:${location.column}`,
    };
  });
}
