/** Takes one source file through the stages, as far as its job asks. */

import { assemble } from "../asm/assemble.ts";
import { Placement } from "../back/options.ts";
import { withAppendix } from "../front/c/exports/exports.ts";
import { declaredFunctions, definedFunctions, type FunctionShape } from "../front/c/interface.ts";
import type { TokenList } from "../front/c/lex/tokens.ts";
import { Describer } from "../front/c/lower/debug/describe.ts";
import { lower } from "../front/c/lower/lower.ts";
import { parse } from "../front/c/parse/parse.ts";
import { preprocess } from "../front/c/preprocess/preprocess.ts";
import type { Dependency } from "../front/c/preprocess/preprocessor.ts";
import { preprocessToText } from "../front/c/preprocess/print.ts";
import { printUnit } from "../front/c/tree/print.ts";
import type { Host } from "../host/host.ts";
import { Attribute, type Module } from "../ir/module.ts";
import { printModule } from "../ir/text/print.ts";
import { writeObject } from "../object/write.ts";
import { profileModule } from "../profile/machine-level.ts";
import type { Diagnostics } from "../source/diagnostics.ts";
import { QuernError } from "../source/error.ts";
import { encodeText } from "../source/text.ts";
import { generateBytecode } from "./bytecode.ts";
import type { addChecks } from "./checked/instrument.ts";
import { mayUseAvx2 } from "./flags/processors.ts";
import { generateCode } from "./generate.ts";
import { type CCompiler, describeImport } from "./imported-c.ts";
import { type InputFile, isScript, type Job } from "./job.ts";
import { createDebugUnit, originOfPreprocessed } from "./origin.ts";
import { createPreprocessor } from "./preprocess.ts";
import { type Report, reportOn } from "./report.ts";
import { Session } from "./session.ts";
import { readSource } from "./source-text.ts";
import { generateForWholeProgram } from "./whole-program/unit.ts";

export interface CompiledUnit {
  /** Text or an object; nothing after errors, or when no output was asked for. */
  readonly output: Uint8Array | undefined;
  /** The source file, then each header that it included. */
  readonly dependencies: readonly Dependency[];
  /** For `--library`: those that a source defines, or that a header declares. */
  readonly functions: readonly FunctionShape[];
  readonly report: Report;
  /** For a script: the C files that it imports. */
  readonly imported?: readonly ImportedUnit[];
}

export interface ImportedUnit extends CompiledUnit {
  readonly path: string;
}

/** A source this large will need threads, which can start while it is being parsed. */
const LARGE_SOURCE_BYTES = 1_000_000;

export type ScriptCompiler = (job: Job, host: Host, c?: CCompiler) => CompiledUnit;

export function compileUnit(session: Session, input: InputFile): CompiledUnit {
  session.progress.subject = input.path;
  session.progress.report("reading");
  return isScript(input) ? compileScripts(session) : compileC(session, input).unit;
}

/** The module is the one that the output was made from. */
function compileC(session: Session, input: InputFile): { unit: CompiledUnit; module?: Module } {
  let module: Module | undefined;
  let output: Uint8Array | undefined;
  let dependencies: readonly Dependency[] = [];
  let functions: readonly FunctionShape[] = [];
  const report = reportOn((diagnostics) => {
    session.job.observer?.opened?.(diagnostics.sources);
    const compiler = new UnitCompiler(session, input, diagnostics);
    output = compiler.compile();
    ({ dependencies, functions, module } = compiler);
  }, session.job.warnings);
  return { unit: { output, dependencies, functions, report }, module };
}

/** The compiler for scripts is a bundle of its own, so that a build of C never pays for loading it. */
function compileScripts(session: Session): CompiledUnit {
  const { job, host } = session;
  const c = compilerOfImports(session);
  let unit: CompiledUnit | undefined;
  session.progress.clear();
  const report = reportOn(() => {
    unit = (host.loadPart("scripts") as { compile: ScriptCompiler }).compile(job, host, c);
  });
  return unit ?? { output: undefined, dependencies: [], functions: [], report };
}

function compilerOfImports(session: Session): CCompiler {
  return {
    describe: (path) => describeImport(session, path),
    compile: (path, appendix, wanted) => {
      const contents = withAppendix(readSource(session, path), appendix);
      session.progress.subject = path;
      const { unit, module } = compileC(session, { path, language: "c", contents });
      session.threads.stop();
      session.progress.clear();
      return { ...unit, bodies: wanted.map((name) => module?.find(name)?.packedBody ?? null) };
    },
    on: (host) => compilerOfImports(new Session(session.job, host)),
  };
}

class UnitCompiler {
  dependencies: Dependency[];
  functions: FunctionShape[] = [];
  module: Module | undefined;
  private readonly path: string;

  constructor(
    private readonly session: Session,
    private readonly input: InputFile,
    private readonly diagnostics: Diagnostics,
  ) {
    this.path = input.path === "-" ? "<stdin>" : input.path;
    this.dependencies = [{ path: this.path, isSystem: false }];
  }

  compile(): Uint8Array | undefined {
    const source = readSource(this.session, this.path, this.input.contents);
    const { language } = this.input;
    if (language === "assembler") return this.assemble(source);
    if (this.session.job.product === "preprocessed") return this.preprocessToText(source);
    if (language === "assembler-with-cpp") return this.assemble(this.preprocessToText(source));
    if (
      source.length >= LARGE_SOURCE_BYTES &&
      this.session.job.makesCode &&
      !this.session.job.writesBytecode
    )
      this.session.threads.start();
    const result = this.runFrontEnd(source);
    if (result === undefined || result instanceof Uint8Array) return result;
    this.module = result;
    if (this.session.job.product === "lowered") return encodeText(printModule(result));
    if (this.session.job.writesBytecode) return generateBytecode(this.session, result);
    const isPart = this.session.job.compilesForWholeProgram;
    const code = (isPart ? generateForWholeProgram : generateCode)(this.session, result);
    return typeof code === "string" ? this.assemble(encodeText(code)) : writeObject(code);
  }

  private preprocessToText(source: Uint8Array): Uint8Array {
    const { session, input, diagnostics } = this;
    const preprocessor = createPreprocessor(session, input.language, diagnostics);
    const folder =
      session.job.writesDwarf && input.language === "c" ? session.host.currentFolder : undefined;
    const text = preprocessToText(preprocessor, this.path, source, {
      ...session.job.printing,
      folder,
    });
    this.dependencies = [...preprocessor.dependencies.values()];
    return text;
  }

  private assemble(source: Uint8Array): Uint8Array | undefined {
    const { session, diagnostics, path } = this;
    const { product, target, directories, needsExecutableStack } = session.job;
    if (diagnostics.hasErrors || product === "nothing") return undefined;
    if (product !== "object" && product !== "linked") return source;
    if (target.cpu === "wasm32")
      throw new QuernError(`${path}: assembly is not supported on ${target.name}`);
    const options = {
      path,
      target,
      diagnostics,
      files: session,
      includeFolders: directories.user,
      needsExecutableStack,
    };
    const object = session.timed("assemble", () => assemble(source, options));
    if (diagnostics.hasErrors) return undefined;
    session.job.observer?.assembled?.(path, object);
    return writeObject(object);
  }

  /** Kept apart from the back end so that the tokens and the tree can be collected before it. */
  private runFrontEnd(source: Uint8Array): Module | Uint8Array | undefined {
    const { session, diagnostics } = this;
    const job = session.job;
    const target = job.effectiveTarget;
    const preprocessor = createPreprocessor(session, this.input.language, diagnostics);
    const tokens = session.timed("preprocess", () => preprocess(preprocessor, this.path, source));
    this.dependencies = [...preprocessor.dependencies.values()];
    job.observer?.preprocessed?.(tokens, diagnostics.sources);
    if (job.product === "tokens") return encodeText(this.printTokens(tokens));

    const unit = session.timed("parse", () => parse(tokens, diagnostics, job.checkOptions));
    if (diagnostics.hasErrors || job.product === "nothing") return undefined;
    job.observer?.parsed?.(unit, diagnostics.sources);
    if (job.product === "ast") return encodeText(printUnit(unit));
    if (job.linkKind === "library") {
      this.functions =
        this.input.language === "c-header"
          ? declaredFunctions(unit, diagnostics.sources, this.path)
          : definedFunctions(unit, diagnostics.sources, job.lowering.visibility === "hidden");
    }
    // Headers are checked, but never precompiled: the file only satisfies the build system.
    if (this.input.language === "c-header" && job.makesCode) return new Uint8Array(0);

    const isPreprocessed = this.input.language === "preprocessed";
    const origin = isPreprocessed ? originOfPreprocessed(this.path, source) : { path: this.path };
    const debug = createDebugUnit(session, origin);
    const describer = debug && new Describer(debug, job.debugLevel > 1);
    const options = { ...job.lowerOptions, statesDuties: session.checks !== 0 };
    const module = session.timed("lower", () => lower(unit, target, options, describer));
    if (mayUseAvx2(job, session.host)) {
      for (const global of module.globals)
        if (global.body !== null) global.attributes |= Attribute.Avx2;
    }
    describer?.finish(
      unit.declarations.filter(({ position }) => !diagnostics.sources.isInSystemHeader(position)),
    );
    module.debug = debug;
    module.sourceName = origin.path;
    module.allowsInterposition =
      job.allowsInterposition && job.codeOptions.placement === Placement.SharedLibrary;
    module.locate = diagnostics.sources.locator();
    job.observer?.lowered?.(module);
    if (session.checks !== 0) {
      const part = session.host.loadPart("checked") as { addChecks: typeof addChecks };
      session.timed("add checks", () => part.addChecks(session, unit, module));
    }
    if (session.profiling !== undefined) profileModule(module, session.profiling);
    return module;
  }

  private printTokens(tokens: TokenList): string {
    const lines: string[] = [];
    for (let index = 0; index < tokens.count - 1; index++) {
      const { file, line, column } = this.diagnostics.sources.locate(tokens.position(index));
      lines.push(`${file}:${line}:${column}\t${tokens.text(index)}\n`);
    }
    return lines.join("");
  }
}
