/** Runs a job: compiles each source, then links. Nothing is written for a step that failed. */
import { writeObject } from "../object/write.ts";
import { Diagnostics, type WarningOptions } from "../source/diagnostics.ts";
import { QuernError } from "../source/error.ts";
import { baseNameOf, extensionOf, withExtension } from "../source/path.ts";
import { SourceMap } from "../source/source-map.ts";
import { encodeText } from "../source/text.ts";
import { UnitCompiler, type UnitOutput } from "./compile.ts";
import { dependencyRule } from "./dependencies.ts";
import type { InputFile, Job } from "./job.ts";
import { type LinkArgument, linkProgram } from "./link.ts";
import type { Session } from "./session.ts";

const OTHER_LANGUAGES = /^\.(cc|cpp|cxx|C|c\+\+|m|mm|[cm]?[jt]sx?|rs|go|f|f90)$/;

/** Returns whether the job succeeded; what went wrong has been reported to the session. */
export function runJob(session: Session): boolean {
  const job = session.job;
  if (!runStep(session, undefined, () => checkRequest(session))) return false;

  const linkArguments: LinkArgument[] = [];
  let hasSucceeded = true;
  for (const input of job.inputs) {
    if (typeof input === "string") linkArguments.push(input);
    else if (input.language === "linker") linkArguments.push(input.path);
    else {
      const isCompiled = runStep(session, job.warnings, (diagnostics) => {
        const contents = compileUnit(session, input, diagnostics);
        if (contents !== undefined) linkArguments.push({ name: input.path, contents });
      });
      hasSucceeded &&= isCompiled;
    }
  }
  if (hasSucceeded && job.product === "linked") {
    hasSucceeded = runStep(session, undefined, (diagnostics) => {
      const output = job.output ?? "a.out";
      const bytes = session.timed("link", () =>
        linkProgram(session, linkArguments, output, diagnostics),
      );
      session.write(output, bytes, job.linkKind !== "relocatable");
    });
  }
  session.printTimes();
  return hasSucceeded;
}

/** Runs `work` with diagnostics of its own, and reports them however it ends. */
function runStep(
  session: Session,
  warnings: WarningOptions | undefined,
  work: (diagnostics: Diagnostics) => void,
): boolean {
  const diagnostics = new Diagnostics(new SourceMap(), warnings);
  try {
    work(diagnostics);
  } catch (error) {
    if (error instanceof QuernError) diagnostics.fatal(error);
    else if (error instanceof RangeError && error.message.includes("call stack")) {
      diagnostics.fatal(new QuernError("the program nests too deeply for the compiler's stack"));
    } else throw error;
  } finally {
    if (diagnostics.reported.length > 0) session.report(diagnostics);
  }
  return !diagnostics.hasErrors;
}

/** Refuses at once what would otherwise fail only after the work was done. */
function checkRequest(session: Session): void {
  const job = session.job;
  const files = job.files;
  const hasLibrary = job.inputs.some((input) => typeof input === "string" && input.startsWith("-l"));
  if (files.length === 0 && !hasLibrary) throw new QuernError("no input files");
  for (const { path, language } of files) {
    if (path !== "-" && session.status(path) === undefined) {
      throw new QuernError(`${path}: no such file`);
    }
    if (language === "linker" && OTHER_LANGUAGES.test(extensionOf(path))) {
      throw new QuernError(`${path}: only C and assembly can be compiled`);
    }
  }
  const sources = files.filter(({ language }) => language !== "linker");
  if (job.product !== "linked" && sources.length === 0) {
    throw new QuernError("no source files among the inputs; use -x c to name their language");
  }
  if (job.output === undefined || job.product === "nothing") return;
  if (job.product !== "linked" && sources.length > 1) {
    throw new QuernError("-o names one output, but each source file gives its own");
  }
  session.checkOutput(job.output);
}

/** Writes what one source gives, or returns it if it is for the linker. */
function compileUnit(session: Session, input: InputFile, diagnostics: Diagnostics): UnitOutput {
  const job = session.job;
  const compiler = new UnitCompiler(session, input, diagnostics);
  const output = compiler.compile();
  if (diagnostics.hasErrors) return undefined;

  const request = job.dependencies;
  if (request.mode !== "none" && input.language !== "assembler") {
    const object = withExtension(baseNameOf(input.path), ".o");
    const isBeside = request.mode === "beside";
    const target = isBeside && job.product !== "preprocessed" ? (job.output ?? object) : object;
    const besidePath = withExtension(job.output ?? object, ".d");
    const path = request.file ?? (isBeside ? besidePath : (job.output ?? "-"));
    session.write(path, encodeText(dependencyRule(request, target, compiler.dependencies)));
  }
  if (job.product === "linked") return output;
  if (output !== undefined && request.mode !== "instead") {
    const bytes = output instanceof Uint8Array ? output : writeObject(output);
    session.write(job.output ?? defaultOutput(job, input), bytes);
  }
  return undefined;
}

function defaultOutput(job: Job, input: InputFile): string {
  if (job.product === "object") return withExtension(baseNameOf(input.path), ".o");
  if (job.product !== "asm" || job.command === "build") return "-";
  return withExtension(baseNameOf(input.path), ".s");
}
