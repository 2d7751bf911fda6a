/** A child that runs beside the program. */

import EventEmitter from "../../events.ts";
import { abortError, coded } from "../errors.ts";
import { PROMISIFIED } from "../later.ts";
import { Socket } from "../net/socket.ts";
import { holdLoop } from "../poller.ts";
import { signalNumber } from "../signal-numbers.ts";
import { listenForSignal } from "../signals.ts";
import { linux } from "../system.ts";
import {
  type Command,
  collect,
  commandOf,
  decodeOutput,
  type Ending,
  launch,
  launchError,
  type Options,
  USUAL_MAX_BUFFER,
} from "./launch.ts";

type Callback = (error: Error | null, stdout: string | Buffer, stderr: string | Buffer) => void;

export class ChildProcess extends EventEmitter {
  pid: number | undefined = undefined;
  exitCode: number | null = null;
  signalCode: string | null = null;
  killed = false;
  readonly connected = false;
  readonly spawnfile: string;
  readonly spawnargs: readonly string[];
  readonly stdio: (Socket | null)[];
  readonly stdin: Socket | null;
  readonly stdout: Socket | null;
  readonly stderr: Socket | null;
  #isRunning = false;
  #isHeld = false;
  /** Its own end, and that of each output. */
  #unfinishedCount = 1;

  constructor(command: Command) {
    super();
    const { timeout, killSignal, signal } = command.options;
    this.spawnfile = command.file;
    this.spawnargs = command.words;
    // Before it starts, so that the signal cannot come too soon to be read.
    listenForSignal(signalNumber("SIGCHLD"), this.#look, true);
    const { id, pipes } = launch(command);
    this.stdio = pipes.map((fd, index) =>
      fd < 0 ? null : new Socket({ fd, readable: index !== 0, writable: index === 0 || index > 2 }),
    );
    [this.stdin, this.stdout, this.stderr] = this.stdio;
    for (const output of this.stdio.slice(1))
      if (output?.once("close", () => this.#finishPart())) this.#unfinishedCount++;
    if (id < 0) {
      process.nextTick(() =>
        this.#end({ status: id, signal: null }, launchError(id, "spawn", command)),
      );
      return;
    }
    this.pid = id;
    this.#isRunning = true;
    this.ref();
    process.nextTick(() => this.emit("spawn"));
    const timer = timeout ? setTimeout(() => this.kill(killSignal), timeout) : undefined;
    const abort = (): unknown => this.kill(killSignal) && this.emit("error", abortError(signal));
    if (signal?.aborted) process.nextTick(abort);
    signal?.addEventListener("abort", abort);
    this.once("exit", () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    });
  }

  kill(signal?: string | number): boolean {
    const isSent = this.#isRunning && linux("kill", this.pid, signalNumber(signal)) === 0;
    this.killed ||= isSent;
    return isSent;
  }

  ref(): void {
    this.#hold(this.#isRunning);
  }

  unref(): void {
    this.#hold(false);
  }

  readonly #look = (): void => {
    const ending = this.#isRunning ? collect(this.pid ?? 0, false) : undefined;
    if (ending !== undefined) this.#end(ending);
  };

  #hold(isHeld: boolean): void {
    holdLoop(Number(isHeld) - Number(this.#isHeld));
    this.#isHeld = isHeld;
  }

  #end({ status, signal }: Ending, error?: Error): void {
    this.#isRunning = false;
    this.unref();
    listenForSignal(signalNumber("SIGCHLD"), this.#look, false);
    this.exitCode = status;
    this.signalCode = signal;
    this.stdin?.destroy();
    if (error) this.emit("error", error);
    else this.emit("exit", status, signal);
    // An output that nothing reads would never close.
    process.nextTick(() => {
      for (const output of this.stdio.slice(1))
        if (output?.readableFlowing === null) output.resume();
    });
    this.#finishPart();
  }

  #finishPart(): void {
    if (--this.#unfinishedCount === 0) this.emit("close", this.exitCode, this.signalCode);
  }
}

export function spawn(file: unknown, words?: unknown, options?: unknown): ChildProcess {
  return new ChildProcess(commandOf(file, words, options));
}

function gather(command: Command, shown: string, callback: unknown): ChildProcess {
  const options: Options = { encoding: "utf8", ...command.options, stdio: "pipe" };
  const child = new ChildProcess({ ...command, options });
  let failure: Error | undefined;
  const outputs = (["stdout", "stderr"] as const).map((name) => {
    const chunks: Buffer[] = [];
    let room = options.maxBuffer ?? USUAL_MAX_BUFFER;
    if (options.encoding && options.encoding !== "buffer")
      child[name]?.setEncoding(options.encoding);
    child[name]?.on("data", (chunk) => {
      const bytes = Buffer.from(chunk, child[name]?.readableEncoding ?? undefined);
      chunks.push(bytes.subarray(0, Math.max(room, 0)));
      room -= bytes.length;
      if (room >= 0) return;
      failure ??= coded(
        new RangeError(`${name} maxBuffer length exceeded`),
        "ERR_CHILD_PROCESS_STDIO_MAXBUFFER",
      );
      child.kill(options.killSignal);
    });
    return chunks;
  });
  child.on("error", (error) => {
    failure ??= error;
  });
  // What the child has started may hold the pipes long after it was killed.
  child.on("exit", () => child.killed && child.stdio.map((stream) => stream?.destroy()));
  return child.on("close", (code, signal) => {
    const [stdout, stderr] = outputs.map((chunks) => decodeOutput(chunks, options));
    if (code !== 0)
      failure ??= Object.assign(new Error(`Command failed: ${shown}\n${stderr}`), {
        code,
        killed: child.killed,
        signal,
      });
    if (typeof callback === "function")
      (callback as Callback)(
        failure ? Object.assign(failure, { cmd: shown }) : null,
        stdout,
        stderr,
      );
  });
}

export function execFile(file: unknown, ...rest: unknown[]): ChildProcess {
  const command = commandOf(file, rest[0], rest[1]);
  return gather(command, command.words.join(" "), rest.at(-1));
}

export function exec(line: unknown, ...rest: unknown[]): ChildProcess {
  const options = (typeof rest[0] === "object" ? rest[0] : null) as Options | null;
  return gather(
    commandOf(line, { ...options, shell: options?.shell || true }),
    `${line}`,
    rest.at(-1),
  );
}

function promising(
  start: (first: unknown, ...rest: unknown[]) => ChildProcess,
): (first: unknown, ...rest: unknown[]) => Promise<unknown> {
  return (first, ...rest) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    const callback: Callback = (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
    return Object.assign(promise, { child: start(first, ...rest, callback) });
  };
}

exec[PROMISIFIED] = promising(exec);
execFile[PROMISIFIED] = promising(execFile);
