/** Runs `quern check`: decides how each file is to be read, and gathers the findings of all. */
import { Analysis } from "../../check/analyse.ts";
import { arrangeFindings, compilerFindings, type Finding } from "../../check/report/finding.ts";
import { withoutSilenced } from "../../check/report/silence.ts";
import { SourceLines } from "../../check/report/source-lines.ts";
import { parse } from "../../front/c/parse/parse.ts";
import { preprocess } from "../../front/c/preprocess/preprocess.ts";
import type { FileReader, Host } from "../../host/host.ts";
import { QuernError } from "../../source/error.ts";
import { extensionOf } from "../../source/path.ts";
import { applyFlags } from "../flags/parse.ts";
import { type InputFile, isScript, Job, type Language } from "../job.ts";
import { createPreprocessor } from "../preprocess.ts";
import { diagnose } from "../report.ts";
import { rememberingReader, Session } from "../session.ts";
import { readSource } from "../source-text.ts";
import {
  type CompileCommand,
  findCompileCommands,
  readCompileCommands,
} from "./compile-commands.ts";
import { checkScripts } from "./scripts.ts";

const C_LANGUAGES: readonly Language[] = ["c", "c-header", "preprocessed"];

export interface CheckRequest {
  /** Files, and flags of `quern cc`. */
  readonly args: readonly string[];
  /** What `-p` names. */
  readonly compileCommands?: string;
  readonly explain?: boolean;
}

export type FileChecker = (request: CheckRequest, host: Host) => Finding[];

/** In order, and without those that comments silence. */
export const checkFiles: FileChecker = (request, host) => {
  const job = createJob(host, [], request.args);
  const findings = job.hasScript ? checkScripts(job, host, request.explain === true) : [];
  const analysis = new Analysis();
  const headers = rememberingReader(host);
  for (const [input, flags] of planUnits(job, request, host)) {
    const session = new Session(createJob(host, flags, request.args), host, headers);
    for (const finding of readUnit(session, input, analysis)) findings.push(finding);
  }
  const arranged = arrangeFindings([...findings, ...analysis.finish()]);
  return withoutSilenced(arranged, new SourceLines(host));
};

/** The command line's flags come last, so that they win. */
export function createJob(
  host: Host,
  recorded: CompileCommand["flags"],
  args: readonly string[],
): Job {
  const job = new Job("cc", host.system);
  for (const flag of recorded) {
    try {
      applyFlags(job, flag);
    } catch (error) {
      // The flags were written for another compiler, which may have some that Quern lacks.
      if (!(error instanceof QuernError)) throw error;
    }
  }
  applyFlags(job, args);
  // The analysis finds all that this warning does.
  job.warnings.enabled.set("return-local-addr", false);
  job.product = "nothing";
  return job;
}

/** The C files to read, each with the flags that the build system gives it. */
function planUnits(
  job: Job,
  request: CheckRequest,
  files: FileReader,
): [InputFile, CompileCommand["flags"]][] {
  const inputs = job.files.filter((file) => !isScript(file));
  if (inputs.length === 0 && job.hasScript) return [];
  const database = findCompileCommands(files, request.compileCommands);
  const identify = (path: string): string => files.status(path)?.identity ?? path;
  const commands = new Map<string, CompileCommand>();
  for (const command of database === undefined ? [] : readCompileCommands(files, database)) {
    const identity = identify(command.file);
    if (!commands.has(identity)) commands.set(identity, command);
  }
  if (inputs.length === 0) {
    const listed = [...commands.values()].filter(({ file }) => extensionOf(file) === ".c");
    if (listed.length > 0)
      return listed.map(({ file, flags }) => [{ path: file, language: "c" }, flags]);
    throw new QuernError(
      database === undefined ? "no input files" : `${database}: lists no C file`,
    );
  }
  const unique = new Map(inputs.map((input) => [identify(input.path), input]));
  return [...unique].map(([identity, input]) => {
    if (files.status(input.path) === undefined) throw new QuernError(`${input.path}: no such file`);
    if (!C_LANGUAGES.includes(input.language)) {
      throw new QuernError(`${input.path}: only C, TypeScript and JavaScript can be checked`);
    }
    return [input, commands.get(identity)?.flags ?? []];
  });
}

/** Gives the compiler's own findings. A unit with errors is not analysed. */
function readUnit(session: Session, input: InputFile, analysis: Analysis): Finding[] {
  const { job } = session;
  const { diagnostics } = diagnose((sink) => {
    const preprocessor = createPreprocessor(session, input.language, sink);
    const tokens = preprocess(preprocessor, input.path, readSource(session, input.path));
    const unit = parse(tokens, sink, { ...job.checkOptions, readsContracts: true });
    const isSound = sink.reported.every(
      ({ severity, name }) => severity !== "error" || name !== "",
    );
    if (isSound) analysis.add(unit, sink.sources);
  }, job.warnings);
  return compilerFindings(diagnostics);
}
