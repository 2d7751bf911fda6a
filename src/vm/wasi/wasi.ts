/** WASI preview 1 on a `System`, for the VM and for WebAssembly modules alike. */
import type { SandboxTask, System } from "../../host/system.ts";
import { encodeText } from "../../source/text.ts";
import { codeOf, Exit, errorNumber, fail } from "./errors.ts";
import { type Calls, Files } from "./files.ts";
import { GuestMemory } from "./memory.ts";

export const WASI_IMPORTS = "wasi_snapshot_preview1";

/** By WASI's number. With one thread, its time is the process's. */
const CLOCKS = ["real", "steady", "processor", "processor"] as const;
const CLOCK_RESOLUTION = 1000;
const CLOCK_EVENT = 0;
const ABSOLUTE_TIME = 1;

enum Subscription {
  Type = 8,
  Source = 16,
  Timeout = 24,
  Flags = 40,
  Size = 48,
}

const EVENT_SIZE = 32;

export class Wasi {
  /** The functions of `WASI_IMPORTS`. */
  readonly imports: Record<string, (...values: never[]) => number> = {};
  private readonly memory: GuestMemory;
  private readonly files: Files;

  constructor(
    private readonly system: System,
    task: Pick<SandboxTask, "args" | "environment" | "grants">,
    buffer: () => ArrayBuffer,
  ) {
    this.memory = new GuestMemory(buffer);
    this.files = new Files(system, this.memory, task.grants);
    const settings = Object.entries(task.environment).map(([name, value]) => `${name}=${value}`);
    const calls = {
      ...this.stringCalls("args", task.args),
      ...this.stringCalls("environ", settings),
      ...this.processCalls(),
      ...this.files.descriptorCalls(),
      ...this.files.pathCalls(),
    };
    for (const [name, call] of Object.entries(calls)) {
      this.imports[name] = (...values) => {
        try {
          call(...values);
          return 0;
        } catch (error) {
          const code = codeOf(error);
          if (code !== undefined) return errorNumber(code);
          // A module may import a call with the wrong types.
          if (error instanceof TypeError) return errorNumber("EINVAL");
          throw error;
        }
      };
    }
  }

  /** Closes what the program left open. */
  finish(): void {
    this.files.descriptors.closeAll();
  }

  private stringCalls(prefix: string, texts: readonly string[]): Calls {
    const { memory } = this;
    const strings = texts.map((text) => encodeText(`${text}\0`));
    return {
      [`${prefix}_sizes_get`]: (count: number, size: number) => {
        memory.setWord(count, strings.length);
        memory.setWord(
          size,
          strings.reduce((sum, { length }) => sum + length, 0),
        );
      },
      [`${prefix}_get`]: (pointers: number, start: number) => {
        let address = start;
        for (const [index, bytes] of strings.entries()) {
          memory.setWord(pointers + index * 4, address);
          memory.bytes(address, bytes.length).set(bytes);
          address += bytes.length;
        }
      },
    };
  }

  private processCalls(): Calls {
    const { memory, system } = this;
    const noSocket = (): void => fail("ENOTSOCK");
    return {
      clock_res_get: (clock: number, result: number) =>
        memory.setWides(result, clock in CLOCKS ? CLOCK_RESOLUTION : fail("EINVAL")),
      clock_time_get: (clock: number, _: bigint, result: number) =>
        memory.setWides(result, this.now(clock)),
      poll_oneoff: (subscriptions: number, events: number, count: number, result: number) =>
        memory.setWord(result, this.poll(subscriptions, events, count)),
      proc_exit: (status: number) => {
        throw new Exit(status);
      },
      proc_raise: () => fail("ENOSYS"),
      random_get: (address: number, size: number) =>
        system.fillRandomly(memory.bytes(address, size)),
      sched_yield: () => {},
      sock_accept: noSocket,
      sock_recv: noSocket,
      sock_send: noSocket,
      sock_shutdown: noSocket,
    };
  }

  private now(clock: number): bigint {
    return this.system.now(CLOCKS[clock] ?? fail("EINVAL"));
  }

  /** A descriptor is always said to be ready, since a `System` cannot tell without reading it. */
  private poll(subscriptions: number, events: number, count: number): number {
    const { memory } = this;
    if (count <= 0) fail("EINVAL");
    memory.bytes(subscriptions, Math.min(count * Subscription.Size, 2 ** 32 - 1));
    const wanted = Array.from({ length: count }, (_, index) => {
      const at = subscriptions + index * Subscription.Size;
      const type = memory.word(at + Subscription.Type) & 0xff;
      const source = memory.word(at + Subscription.Source);
      const isAbsolute = memory.word(at + Subscription.Flags) & ABSOLUTE_TIME;
      const wait =
        type !== CLOCK_EVENT
          ? 0n
          : memory.wide(at + Subscription.Timeout) - (isAbsolute ? this.now(source) : 0n);
      const error =
        type === CLOCK_EVENT || this.files.descriptors.has(source) ? 0 : errorNumber("EBADF");
      return { tag: memory.wide(at), type, error, milliseconds: Math.max(Number(wait) / 1e6, 0) };
    });
    const shortest = wanted.reduce(
      (least, { milliseconds }) => Math.min(least, milliseconds),
      Infinity,
    );
    if (shortest > 0) this.system.sleep(shortest);
    const ready = wanted.filter(({ milliseconds }) => milliseconds === shortest);
    for (const [index, { tag, type, error }] of ready.entries())
      memory.setWides(events + index * EVENT_SIZE, tag, error + type * 0x10000, 0, 0);
    return ready.length;
  }
}
