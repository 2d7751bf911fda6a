/** Scripts to and from their section of a bytecode file. */
import { unwrapScript, wrapScript } from "../../bytecode/script.ts";
import { Image } from "../../front/ts/image/image.ts";
import type { ScriptProgram } from "../../front/ts/program.ts";
import { Evaluating } from "../../front/ts/scopes/model.ts";
import { buildSsa } from "../../front/ts/specialise/specialise.ts";
import { asIfAllThrow } from "../../front/ts/stored/format.ts";
import { listProgram } from "../../front/ts/stored/list.ts";
import { readProgram } from "../../front/ts/stored/read.ts";
import { writeProgram } from "../../front/ts/stored/write.ts";
import { WASM32_WASI } from "../../ir/target.ts";
import type { Diagnostics } from "../../source/diagnostics.ts";
import { aboutFile, QuernError } from "../../source/error.ts";
import { type InputFile, isScript } from "../job.ts";
import type { Session } from "../session.ts";
import { lowerScripts } from "./lower.ts";
import type { Manifest } from "./manifest.ts";

export function storeScripts(
  session: Session,
  manifest: Manifest,
  diagnostics: Diagnostics,
): Uint8Array {
  const image = new Image(manifest.createModule(session.job.target), asIfAllThrow(manifest));
  const program = lowerScripts(session, image, diagnostics, Evaluating.Both);
  return session.timed("store", () => {
    buildSsa(program);
    return wrapScript(writeProgram(program, image));
  });
}

/** The job's bytecode of scripts, if it has that in place of their sources. */
export function storedInputOf({ job }: Session): InputFile | undefined {
  const scripts = job.files.filter(isScript);
  const stored = scripts.find(({ language }) => language === "stored-script");
  if (stored === undefined || scripts.length === 1) return stored;
  throw new QuernError(`${stored.path}: holds a whole program, so no other script can join it`);
}

export function loadScripts(
  { job }: Session,
  { path, contents }: InputFile,
  image: Image,
): ScriptProgram {
  const program = aboutFile(path, () => readProgram(unwrapScript(contents as Uint8Array), image));
  return { ...program, isOpenWorld: program.isOpenWorld || job.isOpenWorld };
}

/** Its functions as IR, and before them the cells that they name. */
export function listScripts(file: Uint8Array, manifest: Manifest): string {
  const image = new Image(manifest.createModule(WASM32_WASI), manifest);
  const program = readProgram(unwrapScript(file), image);
  return listProgram(program, image);
}
