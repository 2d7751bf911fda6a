import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assemble } from "../../src/asm/assemble.ts";
import { objdump } from "../../src/cli/objdump.ts";
import { X86_64_LINUX } from "../../src/ir/target.ts";
import type { ObjectFile } from "../../src/object/model.ts";
import { writeObject } from "../../src/object/write.ts";
import { Diagnostics } from "../../src/source/diagnostics.ts";
import { QuernError } from "../../src/source/error.ts";
import { SourceMap } from "../../src/source/source-map.ts";
import { runTool } from "../support/oracles.ts";

/** The object, and each message as `file:line: severity: text`. */
export function tryAssembling(source, files = {}, target = { name: X86_64_LINUX.name }) {
  const diagnostics = new Diagnostics(new SourceMap());
  const reader = {
    readFile: (path) => (Object.hasOwn(files, path) ? Buffer.from(files[path]) : undefined),
  };
  let object: ObjectFile | undefined;
  try {
    const options = { path: "a.s", target, diagnostics, files: reader };
    object = assemble(Buffer.from(source), options);
  } catch (error) {
    if (!(error instanceof QuernError)) throw error;
    diagnostics.fatal(error);
  }
  const messages = diagnostics.reported.map(({ position, severity, message }) => {
    const { file, line } =
      position === 0 ? { file: "", line: 0 } : diagnostics.sources.locate(position);
    return `${file}:${line}: ${severity}: ${message}`;
  });
  return { object: diagnostics.hasErrors ? undefined : object, messages };
}

export function assembled(source, files = {}, target = undefined) {
  const { object, messages } = tryAssembling(source, files, target);
  if (object === undefined) throw new Error(messages.join("\n"));
  return object;
}

/** Assembles with Quern and with GNU as, and returns the paths of the two objects. */
export function assembleBoth(source, folder) {
  const [ours, theirs] = [join(folder, "ours.o"), join(folder, "theirs.o")];
  runTool("as", ["-o", theirs], { input: source });
  writeFileSync(ours, writeObject(assembled(source)));
  return { ours, theirs };
}

export function ourObjdump(args, readFile = (path) => readFileSync(path)) {
  let text = "";
  objdump(args, { readFile, writeOutput: (piece) => (text += piece) });
  return text;
}

/** The first lines that differ, which says more than a diff of two huge texts does. */
export function differences(ours, theirs) {
  const [ourLines, theirLines] = [ours.split("\n"), theirs.split("\n")];
  const found = [];
  for (let at = 0; at < Math.max(ourLines.length, theirLines.length) && found.length < 20; at++) {
    if (ourLines[at] !== theirLines[at]) found.push(`${ourLines[at]}  IS NOT  ${theirLines[at]}`);
  }
  return found;
}
