/** Writes bytecode, links it, and compiles it ahead of time. docs/reference/bytecode.md describes the file. */
import { WasmBackEnd } from "../back/wasm/back-end.ts";
import { barrierResults } from "../back/wasm/lower/barriers.ts";
import { isBytecode, readContainer, type Section, writeContainer } from "../bytecode/container.ts";
import { joinModules, type LoadedModule, readModules, writeModules } from "../bytecode/program.ts";
import { holdsScript } from "../bytecode/script.ts";
import { readRequiredFile } from "../host/host.ts";
import { ENTRY, NO_VALUE } from "../ir/ids.ts";
import { Linkage, type Module } from "../ir/module.ts";
import { Op } from "../ir/ops.ts";
import { Archive, isArchive } from "../object/archive.ts";
import { LazyFile } from "../object/lazy-file.ts";
import type { ObjectFile } from "../object/model.ts";
import { optimizeModule } from "../opt/optimize.ts";
import { aboutFile, QuernError } from "../source/error.ts";
import { extensionOf } from "../source/path.ts";
import type { ImageRequest } from "../vm/image.ts";
import { compileFunctions } from "./generate.ts";
import type { LinkArgument } from "./link.ts";
import type { Session } from "./session.ts";

/** The linker's arguments that mean nothing for bytecode, or that it does anyway. */
const IDLE_ARGUMENTS = /^(--gc-sections|-s|-L.*|--(no-)?as-needed|--(start|end)-group|-[()])$/;

/** A file of bytecode, or a member of an archive of them. */
interface Piece {
  readonly name: string;
  readonly sections: readonly Section[];
  /** It joins the program only if it defines a name that is wanted. */
  readonly isOptional: boolean;
}

/** One source file's module, as a file that can be run or linked. */
export function generateBytecode(session: Session, module: Module): Uint8Array {
  module.tracksInlining = true;
  session.timed("optimise module", () => optimizeModule(module, session.optimizeOptions));
  refuseAssembly(session, module);
  return session.timed("pack", () => writeContainer(writeModules([module])));
}

/** Says now what the VM would say when it came to the function. */
function refuseAssembly(session: Session, module: Module): void {
  new WasmBackEnd(module, session.job.codeOptions).refuseWhatIsLacking();
  for (const { body: fn } of module.globals) {
    for (
      let block = ENTRY;
      fn !== null && fn.assemblies.length > 0 && block < fn.blockCount;
      block++
    ) {
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        if (fn.op(inst) !== Op.Assembly) continue;
        fn.setPosition(inst, module.innermostPosition(fn.position(inst)));
        barrierResults(fn, inst);
      }
    }
  }
}

/** A script's bytecode is no linker's input: it is compiled from there on, as its source would be. */
export function findStoredScripts(session: Session): void {
  const { inputs } = session.job;
  for (const [index, input] of inputs.entries()) {
    if (
      typeof input === "string" ||
      input.language !== "linker" ||
      extensionOf(input.path) !== ".qbc"
    )
      continue;
    const contents = session.readFile(input.path);
    if (contents !== undefined && holdsScript(contents))
      inputs[index] = { path: input.path, language: "stored-script", contents };
  }
}

/** Joins files of bytecode. A program that is about to be run is linked then, and need not be now. */
export function linkBytecode(session: Session, inputs: readonly LinkArgument[]): Uint8Array {
  const { job, host, toolchain } = session;
  const pieces = inputs.flatMap((input) => {
    if (typeof input !== "string")
      return piecesOf(session, input.name, input.contents as Uint8Array);
    if (IDLE_ARGUMENTS.test(input) || toolchain.isBuiltIn(input)) return [];
    const path = input.startsWith("-") ? findLibrary(session, inputs, input) : input;
    return piecesOf(session, path, readRequiredFile(session, path));
  });
  if (job.hasScript) {
    if (pieces.length === 1) return writeContainer(pieces[0].sections);
    throw new QuernError("bytecode holds either scripts or C, and not both");
  }
  const isChecked = job.linkKind === "executable" && !job.isRunAtOnce;
  const modules = new Map<Piece, LoadedModule[]>();
  if (isChecked || pieces.some(({ isOptional }) => isOptional))
    for (const piece of pieces)
      modules.set(
        piece,
        aboutFile(piece.name, () => readModules(piece.sections)),
      );
  const chosen = modules.size === 0 ? pieces : choosePieces(modules);
  if (isChecked) {
    const vm = host.loadPart("vm") as { checkLink(request: ImageRequest): void };
    const units = chosen.flatMap((piece) => modules.get(piece) ?? []);
    vm.checkLink({ units, undefinedHint: (symbol) => toolchain.hintAboutSymbol(symbol) });
  }
  return writeContainer(joinModules(chosen.map(({ sections }) => sections)));
}

function findLibrary(session: Session, inputs: readonly LinkArgument[], argument: string): string {
  if (!argument.startsWith("-l"))
    throw new QuernError(`the linker's option '${argument}' is not supported for bytecode`);
  const folders = inputs.flatMap((input) =>
    typeof input === "string" && input.startsWith("-L") ? [input.slice(2)] : [],
  );
  const name = argument.startsWith("-l:") ? argument.slice(3) : `lib${argument.slice(2)}.a`;
  const found = folders.map((folder) => `${folder}/${name}`).find((path) => session.status(path));
  if (found === undefined) throw new QuernError(`cannot find ${argument}`);
  return found;
}

function piecesOf(session: Session, name: string, bytes: Uint8Array): Piece[] {
  const piece = (label: string, contents: Uint8Array, isOptional: boolean): Piece => {
    if (!isBytecode(contents))
      throw new QuernError(`${label}: is not bytecode; compile it with --target bytecode`);
    return { name: label, sections: aboutFile(label, () => readContainer(contents)), isOptional };
  };
  if (!isArchive(bytes)) return [piece(name, bytes, false)];
  const archive = new Archive(new LazyFile(bytes), name, (path) => session.readFile(path));
  return archive.members().map((member) => piece(`${name}(${member.name})`, member.contents, true));
}

/** Takes from the archives the first member that defines each name that is wanted. */
function choosePieces(modules: ReadonlyMap<Piece, readonly LoadedModule[]>): Piece[] {
  const definers = new Map<string, Piece>();
  const all = [...modules.keys()];
  const chosen = new Set(all.filter(({ isOptional }) => !isOptional));
  for (const piece of [...chosen, ...all]) {
    for (const global of modules.get(piece)?.flatMap(({ module }) => module.globals) ?? []) {
      const isOffered = global.isDefined() && global.linkage !== Linkage.Internal;
      if (isOffered && !definers.has(global.name)) definers.set(global.name, piece);
    }
  }
  const want = (name: string): void => {
    const definer = definers.get(name);
    if (definer !== undefined) chosen.add(definer);
  };
  want("main");
  // The set grows as it is walked.
  for (const piece of chosen) {
    for (const { module, references } of modules.get(piece) ?? []) {
      const named = module.globals.flatMap(
        ({ data }) => data?.relocations.map(({ target }) => target) ?? [],
      );
      for (const id of named.concat(references.flat())) {
        const global = module.globals[id];
        if (!global.isDefined() && global.linkage === Linkage.External) want(global.name);
      }
    }
  }
  return all.filter((piece) => chosen.has(piece));
}

/** Puts objects in the place of each `.qbc` file among a link's inputs. */
export function compileBytecodeInputs(
  session: Session,
  inputs: readonly LinkArgument[],
): LinkArgument[] {
  return inputs.flatMap((input): LinkArgument[] => {
    if (typeof input !== "string" || input.startsWith("-") || extensionOf(input) !== ".qbc")
      return [input];
    if (session.job.target.cpu !== "wasm32")
      throw new QuernError(
        `${input}: bytecode has wasm32's layout, so it needs --target wasm32-wasi`,
      );
    const bytes = readRequiredFile(session, input);
    try {
      return aboutFile(input, () =>
        readModules(readContainer(bytes)).map(({ module }) => ({
          name: module.sourceName,
          contents: compileFunctions(session, module) as ObjectFile,
        })),
      );
    } finally {
      session.threads.stop();
    }
  });
}
