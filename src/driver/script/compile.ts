/** Takes a job's scripts, with their imports and what they reach of the runtime, to one object. */

import { explain } from "../../front/ts/explain.ts";
import { CellLayout } from "../../front/ts/image/cell-layout.ts";
import { Image } from "../../front/ts/image/image.ts";
import { splitCoroutines } from "../../front/ts/lower/coroutines.ts";
import type { ScriptProgram } from "../../front/ts/program.ts";
import { Evaluating } from "../../front/ts/scopes/model.ts";
import { specialise } from "../../front/ts/specialise/specialise.ts";
import type { Cache } from "../../host/cache.ts";
import { readRequiredFile } from "../../host/host.ts";
import { printModule } from "../../ir/text/print.ts";
import { writeObject } from "../../object/write.ts";
import type { Diagnostics } from "../../source/diagnostics.ts";
import { QuernError } from "../../source/error.ts";
import { encodeText } from "../../source/text.ts";
import { generateCode } from "../generate.ts";
import type { CCompiler } from "../imported-c.ts";
import { isScript, type Product } from "../job.ts";
import { createDebugUnit } from "../origin.ts";
import { reportOn } from "../report.ts";
import { NO_COUNTING } from "../sandbox.ts";
import type { Session } from "../session.ts";
import type { CompiledUnit } from "../unit.ts";
import { ForeignBuild } from "./foreign.ts";
import { lowerScripts } from "./lower.ts";
import { MANIFEST_FILES, Manifest } from "./manifest.ts";
import { PartsBuild, wantsParts } from "./parts/compile.ts";
import { addReachableRuntime, offerInlineBodies } from "./runtime.ts";
import { loadScripts, storedInputOf, storeScripts } from "./stored.ts";

const PRODUCTS: readonly Product[] = ["nothing", "lowered", "ir", "asm", "object", "linked"];

export function compileScripts(session: Session, c?: CCompiler, cache?: Cache): CompiledUnit {
  const foreign = c && !session.job.isForVm ? new ForeignBuild(session, c) : undefined;
  let output: Uint8Array | undefined;
  const report = reportOn((diagnostics) => {
    output = compile(session, diagnostics, foreign, cache);
  }, session.job.warnings);
  session.threads.stop();
  session.finish();
  const dependencies = [...session.pathsRead].map((path) => ({ path, isSystem: false }));
  return { output, dependencies, functions: [], report, imported: foreign?.units };
}

export function readManifest({ host, toolchain, job }: Session): Manifest {
  return new Manifest(readRequiredFile(host, toolchain.runtimeFile(MANIFEST_FILES[job.memory])));
}

/** From a lowered program to an object, or to the text that the job asks for. */
export function finishProgram(
  session: Session,
  program: ScriptProgram,
  image: Image,
  manifest: Manifest,
  foreign?: ForeignBuild,
): Uint8Array {
  const { module } = image;
  session.progress.report("inferring types");
  session.timed("specialise", () =>
    specialise(program, image, session.optimizeOptions.level, session.profiling),
  );
  splitCoroutines(program, image);
  const { observer } = session.optimizeOptions;
  for (const { body } of observer === undefined ? [] : module.globals)
    if (body !== null) observer?.("specialise", module, body);
  foreign?.compile(image);
  const { level, forSize } = session.optimizeOptions;
  if (level === 2 && !forSize) program.patterns?.compileMatchers();
  new CellLayout(image).outlineOwnCells();
  session.timed("unpack runtime", () => offerInlineBodies(module, manifest));
  const code = generateCode(session, module, (own) =>
    session.timed("add runtime", () => addReachableRuntime(image, manifest, own)),
  );
  return typeof code === "string" ? encodeText(code) : writeObject(code);
}

function compile(
  session: Session,
  diagnostics: Diagnostics,
  foreign: ForeignBuild | undefined,
  cache: Cache | undefined,
): Uint8Array | undefined {
  const { product, target, files, memory, isForVm, writesBytecode } = session.job;
  const [{ path }] = files.filter(isScript);
  session.progress.subject = path;
  if (!PRODUCTS.includes(product))
    throw new QuernError(`${path}: a script has no '${product}' form`);
  if (isForVm && memory !== "gc") throw new QuernError(NO_COUNTING);
  const manifest = session.timed("read runtime", () => readManifest(session));
  const stored = storedInputOf(session);
  if (writesBytecode && stored === undefined) return storeScripts(session, manifest, diagnostics);
  const image = new Image(manifest.createModule(target), manifest);
  image.module.sourceName = path;
  image.module.debug = createDebugUnit(session, { path });
  const program =
    stored === undefined
      ? lowerScripts(
          session,
          image,
          diagnostics,
          isForVm ? Evaluating.Both : Evaluating.Early,
          foreign?.imports,
          wantsParts(session),
        )
      : loadScripts(session, stored, image);
  if (writesBytecode) return stored?.contents;
  foreign?.writeDeclarations(diagnostics);
  if (!diagnostics.hasErrors && product === "nothing") explain(program, image, diagnostics);
  if (diagnostics.hasErrors || product === "nothing") return undefined;
  if (session.job.observer?.upTo === "lowering") return undefined;
  if (product === "lowered") return encodeText(printModule(image.module));
  if (!program.isDivisible) return finishProgram(session, program, image, manifest, foreign);
  const parts = new PartsBuild(session, program, image, manifest);
  return writeObject(parts.run(diagnostics.sources, cache));
}
