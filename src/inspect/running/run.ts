/** Builds a program for the VM and runs it on this thread, with a watch or a recorder of steps. */
import { buildOn, createJob } from "../../api/calls.ts";
import { BYTECODE_TARGET } from "../../driver/flags/values.ts";
import type { Observer } from "../../driver/observer.ts";
import { describeEnding, sandboxRequest, statusOf } from "../../driver/sandbox.ts";
import type { Host } from "../../host/host.ts";
import type { Ending, OpenFile, SandboxTask, System } from "../../host/system.ts";
import { WASM32_WASI } from "../../ir/target.ts";
import { QuernError } from "../../source/error.ts";
import { encodeText } from "../../source/text.ts";
import { buildInterpreter } from "../../vm/interpreter/build.ts";
import { Tier } from "../../vm/optimise/options.ts";
import { Platform } from "../../vm/platform.ts";
import type { RunSettings } from "../../vm/run.ts";
import { inputsOf, optionsOf, wordsOf } from "../builds.ts";
import type { Services } from "../model.ts";
import { bytecodeOf } from "../playground.ts";
import { isScriptName } from "../program.ts";
import { Survey } from "../survey.ts";
import type { RunOutcome } from "./model.ts";
import { Outbox } from "./outbox.ts";
import { StepRecorder } from "./steps.ts";
import { Terminal } from "./terminal.ts";
import { Watch } from "./watch.ts";

/** Where the program starts, among copies of its own files. */
const FOLDER = "/program";
const GRANTS = [".", FOLDER].map((name) => ({ name, path: FOLDER }));
const KEEPING_PLACES: Observer = {
  lowered: (module) => {
    module.keepsAllPlaces = true;
  },
};

/** What a run needs of the machine that the explorer is on. */
export interface Stage {
  readonly host: Host;
  readonly platform: Platform;
  /** `files` are by their absolute paths. */
  createSystem(
    streams: OpenFile[],
    noteStart: () => void,
    files: ReadonlyMap<string, Uint8Array>,
  ): System;
  runTask(task: SandboxTask, system: System, platform: Platform): Promise<Ending>;
}

/** Its interpreter is made when it is wanted, since the package's own cannot be watched. */
class WatchedPlatform extends Platform {
  private watched: WebAssembly.Module | undefined = undefined;

  override get interpreter(): WebAssembly.Module {
    this.watched ??= new WebAssembly.Module(buildInterpreter(true));
    return this.watched;
  }
}

export class Runner {
  private readonly watchedPlatform: Platform;

  constructor(private readonly stage: Stage) {
    this.watchedPlatform = new WatchedPlatform(stage.platform.host, stage.platform.runtimeFolder);
  }

  async run(...[{ program, mode, ir }, send]: Parameters<Services["run"]>): Promise<RunOutcome> {
    const { stage } = this;
    const { host } = stage;
    const job = createJob(optionsOf(program), host.system);
    const inputs = inputsOf(program);
    const isMixed = job.hasScript && !inputs.every(isScriptName);
    const isInMachine =
      ir !== undefined ||
      !(isMixed || job.wantedChecks !== 0 || (job.hasScript && job.memory !== "gc"));
    const isStepped = mode === "step";
    if (isStepped && !isInMachine)
      throw new QuernError(
        "the interpreter cannot run checked C, counted references, or a script with C",
      );
    const target = isInMachine ? BYTECODE_TARGET : WASM32_WASI.name;
    const options = {
      ...optionsOf(program),
      flags: [...wordsOf(program.flags), "--target", target],
    };
    const bytes =
      ir === undefined
        ? buildOn(host, options, isStepped ? KEEPING_PLACES : undefined).output
        : bytecodeOf(ir);

    let startTime = performance.now();
    const clock = (): number => performance.now() - startTime;
    const survey = new Survey(program);
    const outbox = new Outbox(send);
    const terminal = new Terminal(program.input, outbox);
    const platform = isStepped ? this.watchedPlatform : stage.platform;
    const watch = new Watch(survey, outbox, clock, job.hasScript);
    const recorder = new StepRecorder(
      survey,
      platform.instructionSet,
      ir !== undefined,
      () => terminal.printed,
    );
    if (isStepped) job.tiers.maxTier = Tier.Interpreter;
    const request = sandboxRequest(job, host, bytes, wordsOf(program.args), []);
    const settings: RunSettings = {
      ...(request.settings as RunSettings),
      observer: (isStepped ? recorder : watch).observer,
    };
    const noteStart = (): void => {
      startTime = performance.now();
      outbox.add({ kind: "start" });
    };
    const files = new Map(
      program.files.map(({ name, text }) => [`${FOLDER}/${name}`, encodeText(text)]),
    );
    const task = {
      ...request,
      settings,
      environment: { PWD: FOLDER, NO_COLOR: "1" },
      grants: GRANTS,
    };
    const ending = await stage.runTask(
      task,
      stage.createSystem(terminal.streams, noteStart, files),
      platform,
    );
    const time = clock();
    watch.finish();
    outbox.flush();
    const message = describeEnding(job, ending).trimEnd();
    return { status: statusOf(ending), message, time, isInMachine, steps: recorder.steps };
  }
}
