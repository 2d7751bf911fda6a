// Compiles many runs of tests into one executable, whose argument says which of them to do, or into
// one file of bytecode. Each is lowered as a program of its own, onto one image; the harness's files
// are lowered once.

import { applyFlags } from "../../../src/driver/flags/parse.ts";
import { Job } from "../../../src/driver/job.ts";
import { linkProgram } from "../../../src/driver/link.ts";
import { finishProgram, readManifest } from "../../../src/driver/script/compile.ts";
import type { Manifest } from "../../../src/driver/script/manifest.ts";
import { Session } from "../../../src/driver/session.ts";
import { Image } from "../../../src/front/ts/image/image.ts";
import { lowerProgram } from "../../../src/front/ts/lower/lower.ts";
import { ManagedBuilder, managedSignature } from "../../../src/front/ts/managed.ts";
import { Goal } from "../../../src/front/ts/parse.ts";
import type { ScriptFunction, ScriptProgram } from "../../../src/front/ts/program.ts";
import type { Patterns } from "../../../src/front/ts/regexp/patterns.ts";
import { Evaluating } from "../../../src/front/ts/scopes/model.ts";
import { buildSsa } from "../../../src/front/ts/specialise/specialise.ts";
import { asIfAllThrow } from "../../../src/front/ts/stored/format.ts";
import { writeProgram } from "../../../src/front/ts/stored/write.ts";
import type { Host } from "../../../src/host/host.ts";
import { MemoryHost } from "../../../src/host/memory.ts";
import { Dynamic, emitDynamic } from "../../../src/ir/dynamic.ts";
import { Func } from "../../../src/ir/function.ts";
import type { Value } from "../../../src/ir/ids.ts";
import { runtimeSymbol } from "../../../src/ir/managed.ts";
import { Attribute, type Global, GlobalKind, type Module } from "../../../src/ir/module.ts";
import { Op } from "../../../src/ir/ops.ts";
import { scalarSignature } from "../../../src/ir/signature.ts";
import { Type } from "../../../src/ir/types.ts";
import { Diagnostics } from "../../../src/source/diagnostics.ts";
import { QuernError } from "../../../src/source/error.ts";
import { SourceMap } from "../../../src/source/source-map.ts";
import { encodeText } from "../../../src/source/text.ts";
import type { Script } from "./harness.ts";

/** What compiling one run came to. */
export interface Compiled {
  /** The compiler's message, if it refused the program. */
  refusal?: string;
  warnsOfEval: boolean;
}

export const CHOICE = -0x262;
const MAIN_SIGNATURE = managedSignature([], Type.Void, true);
/** Such a file's names are known only to the scripts that are compiled with it. */
const HAS_LEXICAL_NAMES = /^(const|let|class) /m;

export class Batch {
  private readonly session: Session;
  private readonly manifest: Manifest;
  private readonly image: Image;
  private readonly diagnostics = new Diagnostics(new SourceMap());
  private readonly functions: ScriptFunction[] = [];
  private readonly patterns: (Patterns | undefined)[] = [];
  private readonly shared = new Map<string, Global>();
  /** For each run, the programs that it calls. */
  private readonly runs: Global[][] = [];
  /** The first position of each program, and what locates those from there on. */
  private readonly locators: [number, Module["locate"]][] = [];

  constructor(
    private readonly host: Host,
    flags: readonly string[],
  ) {
    const job = Job.forScripts();
    applyFlags(job, [...flags, "--threads=1"]);
    this.session = new Session(job, host);
    this.manifest = readManifest(this.session);
    const runtime = job.isForVm ? asIfAllThrow(this.manifest) : this.manifest;
    this.image = new Image(this.manifest.createModule(job.target), runtime);
  }

  /** Runs are numbered from 0 in the order added, the refused ones too. */
  add(scripts: readonly Script[]): Compiled {
    const { reported } = this.diagnostics;
    const programs: Global[] = [];
    this.runs.push(programs);
    const ownIndex = scripts.length - 2;
    const isOwn = ({ text }: Script, index: number): boolean =>
      index === ownIndex || HAS_LEXICAL_NAMES.test(text);
    const firstReport = reported.length;
    try {
      const own = this.lower(scripts.filter(isOwn));
      const warnsOfEval = reported.slice(firstReport).some(({ name }) => name === "eval");
      for (const [index, script] of scripts.entries()) {
        if (index === ownIndex) programs.push(own);
        else if (!isOwn(script, index)) programs.push(this.lowerOnce(script));
      }
      return { warnsOfEval };
    } catch (error) {
      if (!(error instanceof QuernError)) throw error;
      return { refusal: error.message, warnsOfEval: false };
    }
  }

  /** The run to do is the number in the box that holds `CHOICE` at first. */
  store(): Uint8Array {
    const { image, patterns } = this;
    const literalOf = (cell) => patterns.map((one) => one?.literalOf(cell)).find(Boolean);
    const program = { ...this.join(chooseByBox), patterns: { literalOf } as Patterns };
    buildSsa(program);
    return writeProgram(program, image);
  }

  link(): Uint8Array {
    const { session, image, manifest } = this;
    const contents = finishProgram(session, this.join(chooseByArgument), image, manifest);
    return linkProgram(
      session,
      ["--gc-sections", { name: "batch.o", contents }],
      "batch",
      this.diagnostics,
    ).bytes;
  }

  private lowerOnce(script: Script): Global {
    const program = this.shared.get(script.path) ?? this.lower([script]);
    this.shared.set(script.path, program);
    return program;
  }

  private lower(scripts: readonly Script[]): Global {
    const { image, diagnostics } = this;
    const { module } = image;
    const files = new MemoryHost(
      this.host,
      new Map(scripts.map(({ path, text }) => [path, encodeText(text)])),
    );
    const entries = scripts.map(({ path, isModule }) => ({
      path,
      goal: isModule ? Goal.Module : Goal.Script,
    }));
    const main = module.declareUnique("program", GlobalKind.Function);
    const { start } = diagnostics.sources.addFile("", new Uint8Array(0));
    const evaluating = this.session.job.isForVm ? Evaluating.Both : Evaluating.Early;
    try {
      const program = lowerProgram(entries, files, image, diagnostics, {
        mainName: main.name,
        evaluating,
      });
      for (const one of program.functions) this.functions.push(one);
      this.patterns.push(program.patterns);
    } catch (error) {
      for (const global of module.globals.slice(main.id)) global.body = null;
      throw error;
    }
    this.locators.push([start, module.locate]);
    return main;
  }

  private join(choose: (builder: ManagedBuilder) => (index: number) => Value): ScriptProgram {
    const { image, functions, locators } = this;
    const { module } = image;
    const main = module.declare(runtimeSymbol("main"), GlobalKind.Function);
    const fn = new Func(module.target, main.id, MAIN_SIGNATURE);
    main.body = fn;
    const builder = new ManagedBuilder(image, fn);
    const isChosen = choose(builder);
    for (const [index, programs] of this.runs.entries()) {
      const next = fn.addBlock();
      builder.guard(isChosen(index), next);
      for (const program of programs)
        builder.check(builder.call(builder.addressOf(program), MAIN_SIGNATURE, []));
      builder.returnNormally();
      builder.atEnd(next);
    }
    builder.returnNormally();
    module.locate = (position) =>
      locators.findLast(([start]) => start <= position)?.[1](position) ?? null;
    return { module, main, functions, isOpenWorld: true };
  }
}

function chooseByBox(builder: ManagedBuilder): (index: number) => Value {
  const { value } = emitDynamic(builder, Dynamic.ReadBox, [
    builder.tagged(builder.image.box(CHOICE)),
  ]);
  return (index) => builder.binary(Op.Eq, value, builder.tagged(index));
}

function chooseByArgument(builder: ManagedBuilder): (index: number) => Value {
  const { module } = builder.image;
  const list = builder.load(
    Type.Ptr,
    builder.addressOf(module.declare(runtimeSymbol("programArguments"), GlobalKind.Data)),
  );
  const atoi = module.declare("atoi", GlobalKind.Function);
  atoi.attributes |= Attribute.NeverCollects;
  const argument = builder.load(Type.Ptr, list, module.target.pointerSize);
  const chosen = builder.call(builder.addressOf(atoi), scalarSignature([Type.Ptr], Type.I32), [
    argument,
  ]);
  return (index) => builder.withConstant(Op.Eq, chosen, index);
}
