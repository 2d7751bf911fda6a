/** From a module of IR to machine code: the optimiser and the back end. */
import { type BackEnd, createBackEnd, type FunctionCode } from "../back/back-end.ts";
import { encodeModule, packBodies, packBody, unpackBody } from "../ir/binary/module.ts";
import { Writer } from "../ir/binary/stream.ts";
import type { Func } from "../ir/function.ts";
import type { Global, Module } from "../ir/module.ts";
import { printModule } from "../ir/text/print.ts";
import { Visibility } from "../object/elf.ts";
import { type ObjectFile, SpecialSection } from "../object/model.ts";
import type { Sites } from "../opt/managed/sites.ts";
import { lowerManaged, optimizeFunction, optimizeModule } from "../opt/optimize.ts";
import { QuernError } from "../source/error.ts";
import { UNPACKING } from "./observer.ts";
import type { Session } from "./session.ts";

/** With less packed IR than this, a worker would still be warming up when the work is done. */
const PARALLEL_IR_BYTES = 400_000;
const LONG_IR_BYTES = 6_000_000;

/**
 * Returns text if the job asks for IR or assembly, or if inline assembly needs the assembler.
 * `complete` may change which functions go into an object, once the module's own are compiled.
 */
export function generateCode(
  session: Session,
  module: Module,
  complete?: (codes: FunctionCode[]) => FunctionCode[],
): ObjectFile | string {
  if (session.job.observer?.upTo !== undefined) return "";
  session.timed("optimise module", () => optimizeModule(module, session.optimizeOptions));
  if (module.isManaged) lowerReferences(session, module);
  return compileFunctions(session, module, complete);
}

/** Packs each function at once, since this stage makes them much larger. */
export function lowerReferences(
  session: Session,
  module: Module,
  ownSites?: ReadonlyMap<number, Sites>,
): void {
  const out = new Writer();
  const pack = (fn: Func): void => {
    // The back end must yet see any inline assembly.
    if (fn.assemblies.length === 0) packBody(module.globals[fn.global], out);
  };
  session.timed("lower references", () =>
    lowerManaged(module, session.optimizeOptions, ownSites, pack),
  );
}

/** As `generateCode`, for a module that has had the optimiser's first stage. */
export function compileFunctions(
  session: Session,
  module: Module,
  complete = (codes: FunctionCode[]): FunctionCode[] => codes,
): ObjectFile | string {
  const job = session.job;
  const backEnd = createBackEnd(module, job.codeOptions);
  backEnd.prepare();
  if (job.product === "ir") {
    for (const global of packFunctions(session, module))
      global.body = finishBody(session, module, backEnd, global);
    return printModule(module);
  }
  const isWanted = job.observer?.onlyCodeOf;
  if (isWanted !== undefined) {
    for (const global of packFunctions(session, module))
      if (isWanted(module, global)) compileFunction(session, module, backEnd, global);
    return "";
  }
  const codes = emitFunctions(session, module, backEnd);
  if (backEnd.emitsText) return backEnd.printAssembly(codes);
  const all = complete(codes);
  const object = session.timed("build object", () => backEnd.buildObject(all));
  if (module.isManaged) revealImports(object);
  job.observer?.assembled?.(module.sourceName, object);
  return object;
}

/** Every function goes through the packed form, so that its code is the same on any thread. */
function packFunctions(session: Session, module: Module): Global[] {
  session.timed("pack", () => packBodies(module));
  return module.globals.filter((global) => global.packedBody !== null);
}

/** The optimiser's second stage and the back end, for each function. */
export function emitFunctions(session: Session, module: Module, backEnd: BackEnd): FunctionCode[] {
  const { job } = session;
  return session.threads.map(packFunctions(session, module), {
    sizeOf: (global) => global.packedBody?.length ?? 0,
    leastSize: PARALLEL_IR_BYTES,
    longSize: LONG_IR_BYTES,
    describe: (ordered) => ({
      kind: "functions",
      job,
      module: encodeModule(module, false),
      globals: ordered.map((global) => global.id),
    }),
    advance: (share) => session.progress.report("making code", share),
    run: (global) => compileFunction(session, module, backEnd, global),
  });
}

/** A script's data is all hidden, so that code reaches it directly. Some may yet be a shared library's. */
function revealImports({ symbols }: ObjectFile): void {
  for (const symbol of symbols)
    if (symbol.section === SpecialSection.Undefined) symbol.visibility = Visibility.Default;
}

export function compileFunction(
  session: Session,
  module: Module,
  backEnd: BackEnd,
  global: Global,
): FunctionCode {
  try {
    const body = finishBody(session, module, backEnd, global);
    const code = session.timed("emit", () => backEnd.emitFunction(body));
    session.job.observer?.code?.emitted(module, code);
    return code;
  } catch (error) {
    const isInlined = error instanceof QuernError && error.position < 0;
    throw isInlined
      ? new QuernError(error.message, module.innermostPosition(error.position))
      : error;
  }
}

function finishBody(session: Session, module: Module, backEnd: BackEnd, global: Global): Func {
  const body = session.timed("unpack", () => unpackBody(module, global));
  session.optimizeOptions.observer?.(UNPACKING, module, body);
  session.timed("lower calls", () => backEnd.lowerAbi(body));
  session.optimizeOptions.observer?.("lower-calls", module, body);
  session.timed("optimise functions", () =>
    optimizeFunction(module, body, session.optimizeOptions),
  );
  return body;
}
