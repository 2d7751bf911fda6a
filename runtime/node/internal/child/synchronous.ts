/** Runs a child and waits for it. */
import { bytesOf } from "../buffer/buffer.ts";
import { Ready } from "../poller.ts";
import { signalNumber } from "../signal-numbers.ts";
import { call, linux } from "../system.ts";
import { Errno } from "../system-errors.ts";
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

type Output = string | Buffer | null;

interface Result extends Ending {
  readonly error?: Error;
  readonly output: Output[] | null;
  readonly pid: number;
  readonly stdout: Output;
  readonly stderr: Output;
}

const TIMED_OUT = -110;
const NO_BUFFER_SPACE = -105;
const NO_SIGNAL = 0x4000;
/** Between looks at a child that has closed its pipes but may yet run out of time. */
const PAUSE_MILLISECONDS = 2;

class Pipes {
  readonly chunks: Buffer[][];
  size = 0;
  private readonly open: number[];

  constructor(
    pipes: readonly number[],
    private input: Uint8Array,
  ) {
    this.open = [...pipes];
    this.chunks = pipes.map(() => []);
  }

  get isOpen(): boolean {
    return this.open.some((file) => file >= 0);
  }

  /** Moves what bytes it can, once any can be moved. */
  exchange(milliseconds: number): void {
    const requests = Int32Array.from(
      this.open.flatMap((file, index) => [file, index === 0 ? Ready.ToWrite : Ready.ToRead]),
    );
    call("poll", requests, this.open.length, milliseconds);
    const scratch = Buffer.allocUnsafeSlow(65536);
    for (const [index, file] of this.open.entries()) {
      if (requests[2 * index + 1] >>> 16 === 0) continue;
      const count =
        index === 0
          ? linux("sendto", file, this.input, this.input.length, NO_SIGNAL, 0, 0)
          : call("read", file, scratch, scratch.length, -1);
      if (count === Errno.Again) continue;
      if (count <= 0) this.close(index);
      else if (index === 0) this.input = this.input.subarray(count);
      else {
        this.chunks[index].push(Buffer.from(scratch.subarray(0, count)));
        this.size += count;
      }
    }
  }

  close(index: number): void {
    if (this.open[index] >= 0) call("close", this.open[index]);
    this.open[index] = -1;
  }
}

function run(command: Command): Result {
  const { options } = command;
  const { id, pipes: files } = launch(command);
  const pipes = new Pipes(
    files,
    bytesOf(
      options.input ?? "",
      options.encoding === "buffer" ? undefined : options.encoding,
      "options.input",
    ),
  );
  const deadline = options.timeout ? performance.now() + options.timeout : undefined;
  let errno = Math.min(id, 0);
  let ending: Ending | undefined;
  while (errno === 0 && ending === undefined) {
    const left = deadline === undefined ? -1 : Math.max(Math.ceil(deadline - performance.now()), 0);
    if (!pipes.isOpen) ending = collect(id, deadline === undefined);
    if (ending !== undefined) break;
    pipes.exchange(pipes.isOpen ? left : PAUSE_MILLISECONDS);
    if (left === 0) errno = TIMED_OUT;
    if (pipes.size > (options.maxBuffer ?? USUAL_MAX_BUFFER)) errno = NO_BUFFER_SPACE;
  }
  if (id > 0 && errno < 0) linux("kill", id, signalNumber(options.killSignal));
  for (const index of files.keys()) pipes.close(index);
  const error = errno < 0 ? { error: launchError(errno, "spawnSync", command) } : {};
  if (id < 0)
    return {
      ...error,
      status: null,
      signal: null,
      output: null,
      pid: 0,
      stdout: null,
      stderr: null,
    };
  const output = files.map((file, index) =>
    file < 0 || index === 0 ? null : decodeOutput(pipes.chunks[index], options),
  );
  const { status = null, signal = null } = ending ?? collect(id, true) ?? {};
  return { ...error, status, signal, output, pid: id, stdout: output[1], stderr: output[2] };
}

function outputOf(command: Command, shown: string): Output {
  const result = run(command);
  const { stderr } = result;
  if (command.options.stdio === undefined && stderr?.length) process.stderr.write(stderr);
  if (result.error === undefined && result.status === 0) return result.stdout;
  throw Object.assign(
    result.error ?? new Error(`Command failed: ${shown}${stderr?.length ? `\n${stderr}` : ""}`),
    result,
  );
}

export function spawnSync(file: unknown, words?: unknown, options?: unknown): Result {
  return run(commandOf(file, words, options));
}

export function execFileSync(file: unknown, words?: unknown, options?: unknown): Output {
  const command = commandOf(file, words, options);
  return outputOf(command, command.words.join(" "));
}

export function execSync(line: string, options?: Options): Output {
  return outputOf(commandOf(line, { ...options, shell: options?.shell || true }), line);
}
