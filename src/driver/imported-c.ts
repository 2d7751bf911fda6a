/** What the compiler for scripts, which is a bundle of its own, asks of the compiler for C. */
import { findExports } from "../front/c/exports/exports.ts";
import type { CExports } from "../front/foreign.ts";
import type { Host } from "../host/host.ts";
import { WarningOptions } from "../source/diagnostics.ts";
import { createPreprocessor } from "./preprocess.ts";
import { type Report, reportOn } from "./report.ts";
import type { Session } from "./session.ts";
import { readSource } from "./source-text.ts";
import type { CompiledUnit } from "./unit.ts";

export interface CCompiler {
  describe(path: string): { exports: CExports; report: Report };
  /** Compiles a file with some text after it, which defines the functions `wanted`. */
  compile?(path: string, appendix: string, wanted: readonly string[]): CompiledImport;
  /** The same compiler, reading through another host. */
  on?(host: Host): CCompiler;
}

export interface CompiledImport extends CompiledUnit {
  /** The packed IR of each function that was wanted, or null. */
  readonly bodies: readonly (Uint8Array | null)[];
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
