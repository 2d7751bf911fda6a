/**
 * The sections of a C program's bytecode: a `module` for each source file, as the optimiser's first
 * stage left it, and before them the `operations` that say what the numbers of ops mean.
 */
import { readSignature, writeSignature } from "../ir/binary/details.ts";
import { decodeFunction, encodeFunction } from "../ir/binary/function.ts";
import { decodeModule, encodeModule } from "../ir/binary/module.ts";
import { Reader, Writer } from "../ir/binary/stream.ts";
import type { Module } from "../ir/module.ts";
import { OPS, type Op } from "../ir/ops.ts";
import { QuernError } from "../source/error.ts";
import type { Section } from "./container.ts";
import { readPlaces, writePlaces } from "./places.ts";
import { referencesOf, verifyBody, verifyGlobals } from "./verify.ts";

const OPERATIONS = "operations";
const MODULE = "module";

export interface LoadedModule {
  /** Its bodies are packed. */
  readonly module: Module;
  /** By function: the globals that its body names. */
  readonly references: readonly (readonly number[])[];
}

function operationNames(): string[] {
  return Object.values(OPS).map(({ name }) => name);
}

/** The modules' bodies may be packed or not. */
export function writeModules(modules: readonly Module[]): Section[] {
  const out = new Writer();
  out.list(operationNames(), (name) => out.text(name));
  const sections = [{ name: OPERATIONS, bytes: out.take() }];
  for (const module of modules) {
    out.bytes(encodeModule(module, false));
    out.list(module.castSignatures, (signature) => writeSignature(out, signature));
    writePlaces(out, module);
    sections.push({ name: MODULE, bytes: out.take() });
  }
  return sections;
}

/** Joins the sections of several files, without repeating their operations. */
export function joinModules(files: readonly (readonly Section[])[]): Section[] {
  let numbering = "";
  return files.flat().filter(({ name, bytes }) => {
    if (name !== OPERATIONS) return true;
    const previous = numbering;
    numbering = bytes.join();
    return numbering !== previous;
  });
}

/** Verifies every function, one at a time, and keeps none unpacked. */
export function readModules(sections: readonly Section[]): LoadedModule[] {
  const modules: LoadedModule[] = [];
  let numbering: Op[] = [];
  for (const { name, bytes } of sections) {
    const input = new Reader(bytes);
    if (name === OPERATIONS) numbering = readNumbering(input);
    else if (name === MODULE) modules.push(readModule(input, numbering));
    else
      throw new QuernError(`the bytecode has a section '${name}', which this Quern does not know`);
  }
  return modules;
}

/** An op that this release lacks is -1, which is refused only where it is used. */
function readNumbering(input: Reader): Op[] {
  const known = operationNames();
  return input.list(() => known.indexOf(input.text()));
}

function readModule(input: Reader, numbering: readonly Op[]): LoadedModule {
  const module = decodeModule(input.bytes());
  for (const signature of input.list(() => readSignature(input)))
    module.castSignatures.push(signature);
  readPlaces(input, module);
  verifyGlobals(module);
  const isRenumbered = numbering.some((op, stored) => op !== stored);
  const references = module.globals.map((global) => {
    if (global.packedBody === null) return [];
    const fn = decodeFunction(module.target, global.packedBody, numbering);
    verifyBody(module, global, fn);
    if (isRenumbered) global.packedBody = encodeFunction(fn);
    return referencesOf(fn);
  });
  return { module, references };
}
