/** IR that the user edits: it is read, verified, and given to one pass or to the VM. */
import { buildOn } from "../api/calls.ts";
import { writeContainer } from "../bytecode/container.ts";
import { writeModules } from "../bytecode/program.ts";
import type { Host } from "../host/host.ts";
import type { Func } from "../ir/function.ts";
import type { Module } from "../ir/module.ts";
import { WASM32_WASI } from "../ir/target.ts";
import { parseModule } from "../ir/text/parse.ts";
import { listFunction, Numbering, printModule } from "../ir/text/print.ts";
import { InvalidIrError, verifyModule } from "../ir/verify.ts";
import { optimizeModule, runPass } from "../opt/optimize.ts";
import { QuernError } from "../source/error.ts";
import { decodeText } from "../source/text.ts";
import { optionsOf, sourcesFor } from "./builds.ts";
import { differenceOf } from "./difference.ts";
import { type DifferenceRow, MOST_ROWS, type PassTrial, type Row } from "./model.ts";
import { NO_ORIGIN, type Program } from "./program.ts";
import { shortened } from "./survey.ts";

export function lowerFile(host: Host, program: Program, file: number): string {
  const inputs = sourcesFor(program, file);
  const options = {
    ...optionsOf(program),
    inputs,
    target: WASM32_WASI.name,
    emit: "lowered",
  } as const;
  return decodeText(buildOn(host, options).output);
}

function readModule(text: string): Module {
  try {
    const module = parseModule(text);
    verifyModule(module);
    return module;
  } catch (error) {
    throw error instanceof InvalidIrError ? new QuernError(error.message) : error;
  }
}

export function tryPass(text: string, pass: string): PassTrial {
  const module = readModule(text);
  const texts = new Map<Func, string>();
  const changes: DifferenceRow[][] = [];
  for (const { body } of module.globals) {
    if (body === null) continue;
    const numbering = new Numbering();
    const list = (): string[] => listFunction(module, body, numbering).map((line) => line.text);
    const asRows = (lines: readonly string[]): Row[] =>
      lines.map((line) => ({ origin: NO_ORIGIN, text: shortened(line) }));
    const before = list();
    runPass(module, body, pass);
    const after = list();
    texts.set(body, after.join("\n"));
    if (before.join("\n") !== texts.get(body))
      changes.push(differenceOf(asRows(before), asRows(after)));
  }
  return {
    text: printModule(module, (_, fn) => texts.get(fn) ?? ""),
    rows: changes.flat().slice(0, MOST_ROWS),
  };
}

export function bytecodeOf(text: string): Uint8Array {
  const module = readModule(text);
  if (module.isManaged)
    throw new QuernError("the IR of a script cannot run apart from its program");
  if (module.target !== WASM32_WASI)
    throw new QuernError(`only IR that starts with 'target "${WASM32_WASI.name}"' can run`);
  optimizeModule(module, { level: 0 });
  return writeContainer(writeModules([module]));
}
