/** Reads and lowers the scripts that a job names. */
import type { CImports } from "../../front/ts/foreign/imports.ts";
import type { Image } from "../../front/ts/image/image.ts";
import { lowerProgram } from "../../front/ts/lower/lower.ts";
import { withBuiltInModules } from "../../front/ts/modules/built-in.ts";
import { Goal } from "../../front/ts/parse.ts";
import type { ScriptProgram } from "../../front/ts/program.ts";
import type { Evaluating } from "../../front/ts/scopes/model.ts";
import type { FolderReader } from "../../host/host.ts";
import type { Diagnostics } from "../../source/diagnostics.ts";
import { isScript, type Language } from "../job.ts";
import type { Session } from "../session.ts";

const GOALS: Partial<Record<Language, Goal>> = { script: Goal.Script, module: Goal.Module };

export function lowerScripts(
  session: Session,
  image: Image,
  diagnostics: Diagnostics,
  evaluating: Evaluating,
  cImports?: CImports,
  wantsParts = false,
): ScriptProgram {
  const { files, isOpenWorld, embedded, observer } = session.job;
  const scripts = files.filter(isScript);
  const entries = scripts.map(({ path, language }) => ({ path, goal: GOALS[language] }));
  // A pipe has been read already, and cannot be read again.
  const { host } = session;
  const reader: FolderReader = {
    currentFolder: host.currentFolder,
    listFolder: (name) => host.listFolder(name),
    realPath: (name) => host.realPath(name),
    status: (name) => session.status(name),
    readFile: (name) => {
      session.progress.report("reading");
      return scripts.find((file) => file.path === name)?.contents ?? session.readFile(name);
    },
  };
  const allFiles = withBuiltInModules(reader, host.packageFolder);
  const lower = (): ScriptProgram =>
    lowerProgram(entries, allFiles, image, diagnostics, {
      evaluating,
      cImports,
      embedded,
      wantsParts,
      observer: observer?.script,
    });
  const program = session.timed("lower", lower);
  observer?.lowered?.(program.module);
  return { ...program, isOpenWorld };
}
