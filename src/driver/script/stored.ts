/** Scripts to and from their section of a bytecode file. */
import type { ScriptLister } from "../../bytecode/listing.ts";
import { unwrapScript, wrapScript } from "../../bytecode/script.ts";
import { Image } from "../../front/ts/image/image.ts";
import type { ScriptProgram } from "../../front/ts/program.ts";
import { Evaluating } from "../../front/ts/scopes/model.ts";
import { buildSsa } from "../../front/ts/specialise/specialise.ts";
import { asIfAllThrow } from "../../front/ts/stored/format.ts";
import { listFunctions, listProgram } from "../../front/ts/stored/list.ts";
import { readProgram } from "../../front/ts/stored/read.ts";
import { writeProgram } from "../../front/ts/stored/write.ts";
import { readRequiredFile } from "../../host/host.ts";
import { WASM32_WASI } from "../../ir/target.ts";
import type { Diagnostics } from "../../source/diagnostics.ts";
import { aboutFile, QuernError } from "../../source/error.ts";
import { type InputFile, isScript } from "../job.ts";
import type { Session } from "../session.ts";
import { runtimeFolder } from "../toolchain.ts";
import { lowerScripts } from "./lower.ts";
import { MANIFEST_FILES, Manifest } from "./manifest.ts";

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

export const listScript: ScriptLister["listScript"] = (file, { showsSymbols, showsCode }, host) => {
  const folder = runtimeFolder(host.packageFolder, WASM32_WASI);
  const manifest = new Manifest(readRequiredFile(host, `${folder}/${MANIFEST_FILES.gc}`));
  const image = new Image(manifest.createModule(WASM32_WASI), manifest);
  const program = readProgram(unwrapScript(file), image);
  const symbols = showsSymbols ? [`Functions:\n${listFunctions(program)}`] : [];
  return [...symbols, ...(showsCode ? [listProgram(program, image)] : [])].join("\n");
};
