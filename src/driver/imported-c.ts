/** What the compiler for scripts, which is a bundle of its own, asks of the compiler for C. */
import { findExports } from "../front/c/exports/exports.ts";
import type { CExports } from "../front/foreign.ts";
import { WarningOptions } from "../source/diagnostics.ts";
import { createPreprocessor } from "./preprocess.ts";
import { type Report, reportOn } from "./report.ts";
import type { Session } from "./session.ts";
import { readSource } from "./source-text.ts";
import type { CompiledUnit } from "./unit.ts";

export interface CCompiler {
  describe(path: string): { exports: CExports; report: Report };
  /** Compiles a file with some text after it. `bodyOf` gives a function's packed IR. */
  compile?(
    path: string,
    appendix: string,
  ): { unit: CompiledUnit; bodyOf(name: string): Uint8Array | undefined };
}

/** Warnings are left for when the file is compiled. */
export function describeImport(session: Session, path: string): ReturnType<CCompiler["describe"]> {
  let exports: CExports = new Map();
  const report = reportOn(
    (diagnostics) => {
      exports = findExports(
        () => createPreprocessor(session, "c", diagnostics),
        path,
        readSource(session, path),
        session.job.checkOptions,
      );
    },
    Object.assign(new WarningOptions(), { silent: true }),
  );
  return { exports, report };
}
