/**
 * The REPL for C. Each entry is a module that joins one machine, and runs there. A trap, or Ctrl-C,
 * throws out of the running code; its stacks are then emptied, and its memory stays as it was.
 */
import { isCompleteC } from "../../front/c/interactive/completeness.ts";
import {
  ENTRY_SUPPORT,
  type Entry,
  type ParsedEntry,
  parseEntries,
  spellEntries,
} from "../../front/c/interactive/entries.ts";
import { showValue } from "../../front/c/interactive/show.ts";
import { lower } from "../../front/c/lower/lower.ts";
import { preprocess } from "../../front/c/preprocess/preprocess.ts";
import type { Ending, SandboxTask } from "../../host/system.ts";
import { Attribute, GlobalKind, Linkage, type Module } from "../../ir/module.ts";
import { optimizeModule } from "../../opt/optimize.ts";
import { Diagnostics } from "../../source/diagnostics.ts";
import { asUserFault, QuernError } from "../../source/error.ts";
import { renderDiagnostics } from "../../source/render.ts";
import { SourceMap } from "../../source/source-map.ts";
import { encodeText } from "../../source/text.ts";
import { linkImage } from "../../vm/image.ts";
import type { Machine } from "../../vm/machine.ts";
import type { Platform } from "../../vm/platform.ts";
import { runInMachine, trapCause } from "../../vm/run.ts";
import { createPreprocessor } from "../preprocess.ts";
import { describeCalls } from "../sandbox.ts";
import type { Session } from "../session.ts";
import { type Conversation, Interruption } from "./conversation.ts";
import { insertPolls, POLL_IMPORT, POLL_SUPPORT } from "./polls.ts";

const HEADERS = [
  "stdio",
  "stdlib",
  "string",
  "math",
  "stdint",
  "stdbool",
  "stddef",
  "limits",
  "ctype",
];
const PRELUDE = [
  ...HEADERS.map((name) => `#include <${name}.h>`),
  ENTRY_SUPPORT,
  POLL_SUPPORT,
].join("\n");

interface Attempt {
  readonly entry: Entry;
  readonly diagnostics: Diagnostics;
  readonly parsed?: ParsedEntry;
  readonly module?: Module;
}

export function runCSession(
  task: SandboxTask,
  platform: Platform,
  session: Session,
  conversation: Conversation,
): Ending {
  const request = {
    units: [],
    keepsAll: true,
    startFile: "crt1-library.o",
    wanted: ["fflush", "exit"],
  };
  const poll = (): void => {
    if (conversation.prompter.isInterrupted()) throw new Interruption();
  };
  const imports = { [POLL_IMPORT.module]: { [POLL_IMPORT.name]: poll } };
  return runInMachine(
    task,
    conversation.system,
    platform,
    linkImage(request, platform),
    { imports },
    (machine) => new CSession(machine, session, conversation).run(),
  );
}

class CSession {
  /** Those that later ones may depend on. */
  private readonly history: Entry[] = [];
  private entryCount = 0;

  constructor(
    private readonly machine: Machine,
    private readonly session: Session,
    private readonly conversation: Conversation,
  ) {}

  run(): void {
    const { machine, conversation } = this;
    machine.call(machine.symbol("_initialize"));
    this.evaluate(PRELUDE);
    for (let reading = conversation.read(isCompleteC); reading.kind === "entry"; ) {
      this.evaluate(reading.text);
      reading = conversation.read(isCompleteC);
    }
    machine.call(machine.symbol("exit"), 0);
  }

  private evaluate(text: string): void {
    const { conversation } = this;
    const number = this.entryCount++;
    let attempt = this.compile({ number, text, initializesLate: false });
    if (attempt.module === undefined)
      attempt = this.compile({ number, text, initializesLate: true });
    const { entry, diagnostics, parsed, module } = attempt;
    conversation.printError(renderDiagnostics(diagnostics, conversation.prompter.isInteractive));
    if (parsed === undefined || module === undefined) return;
    const { machine } = this;
    const hasRun = this.survive(() => {
      machine.add({ module });
      if (parsed.declaresAnything) this.history.push(entry);
      for (const { global } of module.constructors)
        machine.call(machine.symbol(module.globals[global].name));
      machine.call(machine.symbol(parsed.runner));
    });
    this.survive(() => machine.call(machine.symbol("fflush"), 0));
    if (!hasRun || parsed.result === undefined) return;
    const { symbol, type } = parsed.result;
    conversation.print(
      `${showValue(new Uint8Array(machine.view().buffer), machine.symbol(symbol), type)}\n`,
    );
  }

  private compile(entry: Entry): Attempt {
    const { session } = this;
    const { job } = session;
    const diagnostics = new Diagnostics(new SourceMap(), job.warnings);
    try {
      const entries = [...this.history, entry];
      const preprocessor = createPreprocessor(session, "c", diagnostics);
      const tokens = preprocess(preprocessor, "<entries>", encodeText(spellEntries(entries)));
      const parsed = parseEntries(entries, tokens, diagnostics, job.checkOptions);
      if (diagnostics.hasErrors) return { entry, diagnostics };
      const module = lower(parsed.unit, job.effectiveTarget, job.lowerOptions);
      module.locate = diagnostics.sources.locator();
      this.optimise(module);
      return { entry, diagnostics, parsed, module };
    } catch (error) {
      diagnostics.fatal(asUserFault(error));
      return { entry, diagnostics };
    } finally {
      dropOldWarnings(diagnostics, entry);
    }
  }

  /** Any function or variable may be given a new definition, so none may rely on another's. */
  private optimise(module: Module): void {
    const shared = module.globals.filter(
      (global) => global.isDefined() && global.linkage === Linkage.External,
    );
    for (const global of shared) {
      global.linkage = Linkage.Weak;
      if (global.kind === GlobalKind.Data) global.attributes &= ~Attribute.Constant;
    }
    module.tracksInlining = true;
    insertPolls(module);
    optimizeModule(module, this.session.optimizeOptions);
    for (const global of shared) global.linkage = Linkage.External;
  }

  /** Returns whether the work came to its end. */
  private survive(work: () => void): boolean {
    const { machine, conversation } = this;
    try {
      work();
      return true;
    } catch (error) {
      const cause = trapCause(error);
      if (error instanceof Interruption) conversation.printError("Interrupted\n");
      else if (error instanceof QuernError) conversation.printError(`error: ${error.message}\n`);
      else if (error instanceof WebAssembly.Exception)
        conversation.printError("trap: longjmp to a function that has returned\n");
      else if (cause !== undefined && error instanceof Error)
        conversation.printError(`trap: ${cause}\n${describeCalls(machine.callsOf(error))}`);
      else throw error;
      machine.unwind();
      return false;
    }
  }
}

/** Earlier entries have had their warnings, and a later one may yet use what is unused. */
function dropOldWarnings({ reported, sources }: Diagnostics, { number }: Entry): void {
  let isDropped = false;
  const kept = reported.filter(({ severity, position, name }) => {
    const isOld = position !== 0 && sources.locate(position).file !== `<entry ${number}>`;
    if (severity !== "note")
      isDropped = severity === "warning" && (isOld || name.startsWith("unused"));
    return !isDropped;
  });
  reported.splice(0, reported.length, ...kept);
}
