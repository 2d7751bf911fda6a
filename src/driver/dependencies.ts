/** The makefile rules that `-M` and its family write. */
import type { Dependency } from "../front/c/preprocess/preprocessor.ts";
import { QuernError } from "../source/error.ts";
import type { DependencyRequest } from "./job.ts";

const LINE_WIDTH = 78;

/** Spells a path so that make reads it as one plain name. Make knows a drive letter for what it is. */
export function quoteForMake(path: string): string {
  if (/[\n\r]/.test(path)) {
    throw new QuernError(`a makefile rule cannot name ${JSON.stringify(path)}`);
  }
  return path
    .replace(/^(\.\/+)+/, "")
    .replace(/(\\*)([ \t#]|(?<!^[A-Za-z]):|:(?![\\/]))/g, "$1$1\\$2")
    .replaceAll("$", "$$$$");
}

/** `dependencies` starts with the source file itself. */
export function dependencyRule(
  request: DependencyRequest,
  defaultTarget: string,
  dependencies: readonly Dependency[],
  isForWindows: boolean,
): string {
  // Every make takes slashes on Windows, while backslashes are escapes to some.
  const quote = (path: string): string =>
    quoteForMake(isForWindows ? path.replaceAll("\\", "/") : path);
  const listed = dependencies.filter(({ isSystem }) => request.listsSystemHeaders || !isSystem);
  const [source, ...headers] = new Set(listed.map(({ path }) => quote(path)));
  const targets = request.targets.length > 0 ? request.targets : [quote(defaultTarget)];
  const lines = [targets.join(" ") + ":"];
  for (const path of source === "<stdin>" ? headers : [source, ...headers]) {
    if (lines[lines.length - 1].length + path.length >= LINE_WIDTH) lines.push("");
    lines[lines.length - 1] += " " + path;
  }
  const phonyRules = request.addsPhonyTargets ? headers.map((path) => `${path}:\n`) : [];
  return `${lines.join(" \\\n")}\n${phonyRules.join("")}`;
}
