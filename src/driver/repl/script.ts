/** The REPL for TypeScript. runtime/js/start/session.ts has its loop, and asks here for entries. */
import { ManagedBuilder, managedSignature } from "../../front/ts/managed.ts";
import { withBuiltInModules } from "../../front/ts/modules/built-in.ts";
import { asExpressionIfObject, isCompleteScript } from "../../front/ts/parse/entry.ts";
import type { FolderReader, Host } from "../../host/host.ts";
import type { Ending, SandboxTask } from "../../host/system.ts";
import { Func } from "../../ir/function.ts";
import { GlobalKind } from "../../ir/module.ts";
import { Type } from "../../ir/types.ts";
import { Diagnostics } from "../../source/diagnostics.ts";
import { asUserFault } from "../../source/error.ts";
import { renderDiagnostics } from "../../source/render.ts";
import { SourceMap } from "../../source/source-map.ts";
import type { Additions } from "../script/live/additions.ts";
import { Evaluator } from "../script/live/evaluator.ts";
import { runGuest } from "../script/live/run.ts";
import type { LinkedRuntime } from "../script/live/runtime.ts";
import type { Conversation } from "./conversation.ts";

const LEVEL = 2;

/** Numbered as the runtime's `SessionEvent`. */
enum SessionEvent {
  TimeIsUp,
  Interrupt,
  EndOfInput,
}

export function runScriptSession(
  task: SandboxTask,
  runtime: LinkedRuntime,
  host: Host,
  conversation: Conversation,
): Ending {
  return runGuest(task, conversation.system, runtime, (additions) => {
    const files = withBuiltInModules(host, host.packageFolder);
    const session = new ScriptSession(additions, files, conversation);
    return { program: addLoop(additions), evaluator: session.evaluator, session };
  });
}

function addLoop(additions: Additions): number {
  const { image, mainName } = additions.open();
  const { module } = image;
  const main = module.declare(mainName, GlobalKind.Function);
  main.body = new Func(module.target, main.id, managedSignature([], Type.Void, true));
  const builder = new ManagedBuilder(image, main.body);
  builder.callRuntime("runSession");
  builder.returnNormally();
  return additions.add({ module, main, functions: [], isOpenWorld: true }, image, 0, LEVEL);
}

class ScriptSession {
  readonly evaluator: Evaluator;
  private readonly sources = new SourceMap();
  private constants = new Set<string>();
  private entryCount = 0;
  private hasInputEnded = false;

  constructor(
    additions: Additions,
    private readonly files: FolderReader,
    private readonly conversation: Conversation,
  ) {
    const options = { level: LEVEL, isOpenWorld: true, isInterruptible: true };
    this.evaluator = new Evaluator(additions, this.sources, options);
  }

  isInterrupted(): boolean {
    return this.conversation.prompter.isInterrupted();
  }

  /** After piped input has ended, the timers that are left still run. */
  wait(milliseconds: number, wantsEntry: boolean): number {
    const { conversation } = this;
    if (this.hasInputEnded && milliseconds < 0) return SessionEvent.EndOfInput;
    const limit = milliseconds < 0 ? Number.POSITIVE_INFINITY : milliseconds;
    if (this.hasInputEnded || !wantsEntry) {
      if (!conversation.pause(limit)) return SessionEvent.TimeIsUp;
      return this.hasInputEnded ? SessionEvent.EndOfInput : SessionEvent.Interrupt;
    }
    const reading = conversation.read(isCompleteScript, limit);
    if (reading.kind === "entry") return this.compile(reading.text) ?? SessionEvent.Interrupt;
    if (reading.kind === "timeout") return SessionEvent.TimeIsUp;
    this.hasInputEnded = true;
    const endsAtOnce = reading.kind === "exit" || conversation.prompter.isInteractive;
    return endsAtOnce ? SessionEvent.EndOfInput : SessionEvent.Interrupt;
  }

  /** Undefined once its errors have been shown. */
  private compile(entered: string): number | undefined {
    const diagnostics = new Diagnostics(this.sources);
    const constants = new Set(this.constants);
    let address: number | undefined;
    try {
      const late = {
        kind: "entry",
        environment: "",
        text: asExpressionIfObject(entered),
        constants,
      } as const;
      address = this.evaluator.compile(
        `<entry ${++this.entryCount}>`,
        late,
        this.files,
        diagnostics,
      );
      this.constants = constants;
    } catch (error) {
      diagnostics.fatal(asUserFault(error));
    }
    this.conversation.printError(
      renderDiagnostics(diagnostics, this.conversation.prompter.isInteractive),
    );
    return address;
  }
}
