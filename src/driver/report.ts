/** What a step has to tell the user, as plain data that can pass between threads. */
import { type Diagnostic, Diagnostics, type WarningOptions } from "../source/diagnostics.ts";
import { asUserFault, isStackOverflow } from "../source/error.ts";
import { renderDiagnostics } from "../source/render.ts";
import { type Location, SourceMap } from "../source/source-map.ts";

export interface ReportEntry extends Omit<Diagnostic, "position"> {
  readonly location: Location | null;
}

export interface Report {
  readonly entries: readonly ReportEntry[];
  /** The entries as the command line shows them, without and with colour. */
  readonly text: string;
  readonly colouredText: string;
  readonly hasErrors: boolean;
  readonly ranOutOfStack: boolean;
}

/** Runs `work` with diagnostics of its own. A user's fault that ends it joins them. */
export function diagnose(
  work: (diagnostics: Diagnostics) => void,
  warnings?: WarningOptions,
): { diagnostics: Diagnostics; ranOutOfStack: boolean } {
  const diagnostics = new Diagnostics(new SourceMap(), warnings);
  let ranOutOfStack = false;
  try {
    work(diagnostics);
  } catch (error) {
    ranOutOfStack = isStackOverflow(error);
    diagnostics.fatal(asUserFault(error));
  }
  return { diagnostics, ranOutOfStack };
}

export function reportOn(
  work: (diagnostics: Diagnostics) => void,
  warnings?: WarningOptions,
): Report {
  const { diagnostics, ranOutOfStack } = diagnose(work, warnings);
  const locate = diagnostics.sources.locator();
  return {
    entries: diagnostics.reported.map(({ severity, message, name, position }) => ({
      severity,
      message,
      name,
      location: locate(position),
    })),
    text: renderDiagnostics(diagnostics, false),
    colouredText: renderDiagnostics(diagnostics, true),
    hasErrors: diagnostics.hasErrors,
    ranOutOfStack,
  };
}
