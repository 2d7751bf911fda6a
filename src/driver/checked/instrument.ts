/** Adds a job's checks to the module of one C file. */
import { requestChecks } from "../../front/c/checked.ts";
import type { Global, TranslationUnit } from "../../front/c/tree/declarations.ts";
import type { Module } from "../../ir/module.ts";
import { instrument } from "../../opt/checked/instrument.ts";
import type { Session } from "../session.ts";

export function addChecks(session: Session, unit: TranslationUnit, module: Module): void {
  const isHeader = new Map<string, boolean>();
  const isOfLibrary = ({ position, name }: Global): boolean => {
    const file = module.locate(position)?.file ?? "";
    if (!isHeader.has(file)) isHeader.set(file, isLibraryHeader(session, file));
    return isHeader.get(file) === true || name.startsWith("__builtin_");
  };
  instrument(module, requestChecks(unit, session.checks, isOfLibrary), session.optimizeOptions);
}

/** Other libraries install their headers beside the system's, but the bundled libc has none such. */
function isLibraryHeader({ host, includeDirectories }: Session, file: string): boolean {
  return includeDirectories.some(({ path, kind }) => {
    if (kind !== "system" || !file.startsWith(`${path}/`)) return false;
    const name = file.slice(path.length + 1);
    const bundled = `${host.packageFolder}/runtime/libc/include/${name}`;
    return name.startsWith("bits/") || host.status(bundled) !== undefined;
  });
}
