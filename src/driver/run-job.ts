/** Runs a job: compiles each source, then links. Nothing is written for a step that failed. */
import { isWindows } from "../host/host.ts";
import type { Diagnostics } from "../source/diagnostics.ts";
import { QuernError } from "../source/error.ts";
import { baseNameOf, extensionOf, withExtension } from "../source/path.ts";
import { encodeText } from "../source/text.ts";
import { checkAddonRequest } from "./addon.ts";
import { compileBytecodeInputs, findStoredScripts, linkBytecode } from "./bytecode.ts";
import { dependencyRule } from "./dependencies.ts";
import { type InputFile, isScript, Job } from "./job.ts";
import { checkLibraryRequest, writeLibrary } from "./library/library.ts";
import { type LinkArgument, linkProgram } from "./link.ts";
import { type Report, reportOn } from "./report.ts";
import type { Session } from "./session.ts";
import type { Task } from "./tasks.ts";
import { checkTypes, describeUnchecked } from "./type-check.ts";
import { type CompiledUnit, compileUnit } from "./unit.ts";
import { WholeProgram } from "./whole-program/program.ts";

const C_PLUS_PLUS = /^\.(cc|cpp|cxx|C|c\+\+|hpp)$/;
const OTHER_LANGUAGES = /^\.(m|mm|rs|go|f|f90)$/;
/** With less source than this, a worker would still be warming up when the work is done. */
const PARALLEL_SOURCE_BYTES = 300_000;

/** Returns whether the job succeeded. */
export function runJob(session: Session, show: (report: Report) => void): boolean {
  try {
    return runSteps(session, show);
  } finally {
    session.threads.stop();
  }
}

function runSteps(session: Session, show: (report: Report) => void): boolean {
  const job = session.job;
  let hasSucceeded = true;
  const accept = (report: Report): void => {
    session.progress.clear();
    if (report.entries.length > 0) show(report);
    hasSucceeded &&= !report.hasErrors;
  };
  accept(
    reportOn(() => {
      findStoredScripts(session);
      checkRequest(session);
      readStreams(session);
    }),
  );
  if (!hasSucceeded) return false;

  const units = compileSources(session);
  const importedUnits = [...units.values()].flatMap((unit) => unit.imported ?? []);
  // Only now are the declarations of imported C written, unless it has errors.
  if (job.checksTypes && !importedUnits.some(({ report }) => report.hasErrors)) {
    accept(
      reportOn((diagnostics) => {
        const unchecked = checkTypes(job, session.host, diagnostics);
        if (unchecked.length > 0) throw new QuernError(describeUnchecked(unchecked[0]));
      }),
    );
    if (!hasSucceeded) return false;
  }
  // A file that is both imported and named is linked once.
  const imported = new Set(importedUnits.map(({ path }) => session.status(path)?.identity));
  const linkArguments: LinkArgument[] = [];
  for (const input of job.inputs) {
    if (typeof input === "string") {
      linkArguments.push(input);
      continue;
    }
    const unit = units.get(input);
    if (unit === undefined) {
      if (!isScript(input)) linkArguments.push(input.path);
      continue;
    }
    for (const { path, report, dependencies, output } of unit.imported ?? []) {
      accept(report);
      for (const dependency of dependencies) session.noteInput(dependency.path);
      if (output !== undefined) linkArguments.push({ name: path, contents: output });
    }
    if (imported.has(session.status(input.path)?.identity)) continue;
    accept(unit.report);
    if (unit.report.hasErrors) continue;
    accept(reportOn(() => writeUnit(session, input, unit)));
    if (unit.output === undefined || input.language === "c-header") continue;
    linkArguments.push({ name: input.path, contents: unit.output });
  }
  if (hasSucceeded && job.product === "linked") {
    const whole = job.linksWholeProgram ? new WholeProgram(session) : undefined;
    const report = reportOn((diagnostics) => {
      if (job.linkKind === "library") writeLibrary(session, linkArguments, units, diagnostics);
      else writeProgram(session, linkArguments, diagnostics, whole);
    });
    if (report.hasErrors && (whole?.isInUse || job.compilesForWholeProgram))
      return runFileByFile(session, show);
    accept(report);
  }
  session.finish();
  return hasSucceeded;
}

/** Merged code has lost its files and lines, so a link that fails is tried again without merging. */
function runFileByFile(session: Session, show: (report: Report) => void): boolean {
  const job = Object.assign(Job.copyOf(session.job), { wantsWholeProgram: false });
  // The sources' warnings have been shown.
  return runSteps(session.forJob(job), (report) => report.hasErrors && show(report));
}

/** Refuses at once what would otherwise fail only after the work was done. */
function checkRequest(session: Session): void {
  const job = session.job;
  const { files, sources } = job;
  const hasLibrary = job.inputs.some(
    (input) => typeof input === "string" && input.startsWith("-l"),
  );
  if (files.length === 0 && !hasLibrary) throw new QuernError("no input files");
  for (const { path, language } of files) {
    if (path !== "-" && session.status(path) === undefined) {
      throw new QuernError(`${path}: no such file`);
    }
    if (language === "linker" && C_PLUS_PLUS.test(extensionOf(path))) {
      throw new QuernError(`${path}: Quern does not compile C++; if this is C, use -x c`);
    }
    if (language === "linker" && OTHER_LANGUAGES.test(extensionOf(path))) {
      throw new QuernError(
        `${path}: only C, assembly, TypeScript and JavaScript can be compiled; if this is C, use -x c`,
      );
    }
  }
  if (job.hasScript && job.linkKind !== "executable") {
    throw new QuernError("TypeScript and JavaScript can only be built into an executable");
  }
  if (job.code.probesStack && job.target.cpu === "wasm32")
    throw new QuernError(`${job.target.name} has no guard pages for -fstack-clash-protection`);
  if (job.code.flowProtection !== 0 && (job.target.cpu !== "x86_64" || job.hasScript))
    throw new QuernError("-fcf-protection is only for C and assembly on x86_64-linux");
  if (job.isAddon) checkAddonRequest(session);
  if (job.isForVm && !(job.usesStartFiles && job.usesLibc))
    throw new QuernError("bytecode always runs on the bundled libc and its start-up code");
  if (job.isForVm && (job.linkKind === "shared" || job.linkKind === "library"))
    throw new QuernError("bytecode has no libraries but archives; use --target wasm32-wasi");
  if (job.product !== "linked" && sources.length === 0) {
    throw new QuernError("no source files among the inputs; use -x c to name their language");
  }
  if (job.linkKind === "library" && job.product === "linked") checkLibraryRequest(job);
  if (job.output === undefined || job.product === "nothing") return;
  if (job.product !== "linked" && sources.length > 1) {
    throw new QuernError("-o names one output, but each source file gives its own");
  }
  session.checkOutput(job.output);
}

function readStreams({ job, host }: Session): void {
  for (const input of job.files.filter(({ language }) => language !== "linker")) {
    if (input.contents !== undefined) continue;
    if (input.path === "-") input.contents = host.readStandardInput();
    else if (host.status(input.path)?.kind === "other") input.contents = host.readFile(input.path);
  }
}

function compileSources(session: Session): Map<InputFile, CompiledUnit> {
  const { job, host, threads } = session;
  const sources = job.sources;
  const describe = (files: readonly InputFile[]): Task => ({ kind: "files", job, files });
  // V8's usual stack is under a megabyte, which is too little for the stated limits on nesting.
  const retryIfTooDeep = (unit: CompiledUnit, input: InputFile): CompiledUnit => {
    if (!unit.report.ranOutOfStack) return unit;
    return (host.runOnLargeStack(describe([input])) as CompiledUnit | undefined) ?? unit;
  };
  const units = threads.map(sources, {
    sizeOf: ({ path, contents }) => contents?.length ?? host.status(path)?.size ?? 0,
    leastSize: PARALLEL_SOURCE_BYTES,
    describe,
    run: (input) => compileUnit(session, input),
  });
  const compiled = new Map(
    sources.map((input, index) => [input, retryIfTooDeep(units[index], input)]),
  );
  if (!job.compilesForWholeProgram) threads.stop();
  return compiled;
}

/** Writes what the job wants of one source: a makefile rule, and any output short of linking. */
function writeUnit(
  session: Session,
  input: InputFile,
  { output, dependencies }: CompiledUnit,
): void {
  const job = session.job;
  const request = job.dependencies;
  for (const { path } of dependencies) session.noteInput(path);
  if (request.mode !== "none" && input.language !== "assembler") {
    const object = withExtension(baseNameOf(input.path), ".o");
    const isBeside = request.mode === "beside";
    const target = isBeside && job.product !== "preprocessed" ? (job.output ?? object) : object;
    const besidePath = withExtension(job.output ?? object, ".d");
    const path = request.file ?? (isBeside ? besidePath : (job.output ?? "-"));
    session.write(
      path,
      encodeText(dependencyRule(request, target, dependencies, isWindows(session.host))),
    );
  }
  if (output instanceof Uint8Array && job.product !== "linked" && request.mode !== "instead") {
    session.write(job.output ?? defaultOutput(job, input), output);
  }
}

function defaultOutput(job: Job, input: InputFile): string {
  if (job.product === "object" && input.language === "c-header") return `${input.path}.gch`;
  if (job.product === "object") return withExtension(baseNameOf(input.path), ".o");
  if (job.product !== "asm" || job.command === "build") return "-";
  return withExtension(baseNameOf(input.path), ".s");
}

function writeProgram(
  session: Session,
  inputs: LinkArgument[],
  diagnostics: Diagnostics,
  whole: WholeProgram | undefined,
): void {
  const job = session.job;
  const output = job.output ?? "a.out";
  if (job.writesBytecode) {
    session.write(
      output,
      session.timed("link", () => linkBytecode(session, inputs)),
    );
    return;
  }
  const objects = compileBytecodeInputs(session, inputs);
  session.progress.report("linking");
  const { bytes } = session.timed("link", () =>
    linkProgram(session, objects, output, diagnostics, whole),
  );
  session.write(output, bytes, job.linkKind !== "relocatable");
}
