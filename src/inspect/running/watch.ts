/** Turns what a machine does into events: its tiers, a script's heap, and the calls of C's allocators. */
import { scalarSignature } from "../../ir/signature.ts";
import { Type } from "../../ir/types.ts";
import type { Machine } from "../../vm/machine.ts";
import type { HeapObserver, MachineObserver, TierEvent } from "../../vm/observer.ts";
import { TIER_NAMES, Tier } from "../../vm/optimise/options.ts";
import { NO_ORIGIN, type Origin } from "../program.ts";
import { nameOf, type Survey, shortened, TOP_LEVEL_NAME } from "../survey.ts";
import { type BlockEvent, type HeapSample, MOST_HEAP_EVENTS, MOST_TIER_EVENTS } from "./model.ts";
import type { Outbox } from "./outbox.ts";

/** Between collections, in kilobytes allocated. */
const SAMPLE_SPACING = 512;
/** Enough of the engine's stack to get from here to the code that called an allocator. */
const CALLS_TO_CALLER = 8;

interface Allocator {
  readonly parameterCount: number;
  /** The size of the block that it returns, if it returns one. */
  size?(values: readonly number[], machine: Machine): number;
  /** The index of the argument that it frees. */
  readonly frees?: number;
}

const ALLOCATORS: Readonly<Record<string, Allocator>> = {
  malloc: { parameterCount: 1, size: ([size]) => size },
  calloc: { parameterCount: 2, size: ([count, size]) => count * size },
  realloc: { parameterCount: 2, size: ([, size]) => size, frees: 0 },
  aligned_alloc: { parameterCount: 2, size: ([, size]) => size },
  strdup: {
    parameterCount: 1,
    size: ([text], machine) => new Uint8Array(machine.view().buffer, text).indexOf(0) + 1,
  },
  free: { parameterCount: 1, frees: 0 },
  quern_heap_allocate: { parameterCount: 2, size: ([, size]) => size },
  quern_heap_free: { parameterCount: 3, frees: 1 },
};

export class Watch {
  readonly observer: MachineObserver = {
    started: (machine) => this.attach(machine),
    changedTier: (event) => this.noteTier(event),
    allocated: (...figures) => this.noteHeap(...figures),
  };
  private tierCount = 0;
  private heapCount = 0;
  /** The last that was seen, and the last that was sent. */
  private sample: HeapSample | undefined = undefined;
  private sentSample: HeapSample | undefined = undefined;

  constructor(
    private readonly survey: Survey,
    private readonly outbox: Outbox,
    private readonly clock: () => number,
    private readonly isScript: boolean,
  ) {}

  finish(): void {
    if (this.sample !== undefined) this.sendSample(this.sample);
  }

  private attach(machine: Machine): void {
    const { onFirstCall } = machine;
    machine.onFirstCall = (target) => {
      this.noteTier({ kind: TIER_NAMES[Tier.Interpreter], target, count: "first call", notes: [] });
      onFirstCall(target);
    };
    for (const [name, allocator] of this.isScript ? [] : Object.entries(ALLOCATORS)) {
      const slot = machine.symbols.get(name);
      // One of the program's own may have another type, and would call the library's in any case.
      if (slot !== undefined && machine.functionAt(slot) === undefined)
        this.intercept(machine, slot, allocator);
    }
  }

  private noteTier({ kind, target, count, notes }: TierEvent): void {
    const { unit, global, slot } = target;
    const origin = this.survey.originIn(unit.module, global.position);
    const isFirstCall = kind === TIER_NAMES[Tier.Interpreter];
    const name = nameOf(unit.module, { name: unit.nameOf?.(global) ?? global.name });
    // The program's top level has no place, but nor has much of what the compiler adds.
    if (isFirstCall && origin === NO_ORIGIN && name !== TOP_LEVEL_NAME) return;
    if (this.tierCount++ >= MOST_TIER_EVENTS) return;
    const detail = notes.length === 0 ? count : `${count}: ${notes.join("; ")}`;
    const cause = this.originNamed(/ at (.+?:\d+)/.exec(detail)?.[1]) || origin;
    const time = this.clock();
    this.outbox.add({
      kind: "tier",
      time,
      event: kind,
      slot,
      name,
      origin,
      detail: shortened(detail),
      cause,
    });
  }

  private originNamed(place = ""): Origin {
    const [, file, line] = /^(.+?):(\d+)(:\d+)?$/.exec(place) ?? [];
    return file === undefined ? NO_ORIGIN : this.survey.originOf({ file, line: Number(line) });
  }

  private noteHeap(...[young, old, allocated, phase, minorCount]: Parameters<HeapObserver>): void {
    const { sample: last, sentSample } = this;
    const sample = {
      kind: "sample",
      young,
      old,
      allocated,
      isInCycle: phase !== 0,
      minorCount,
    } as const;
    this.sample = sample;
    const isTurn =
      last !== undefined && (last.minorCount !== minorCount || last.isInCycle !== sample.isInCycle);
    if (isTurn) this.sendSample(last);
    if (isTurn || sentSample === undefined || allocated >= sentSample.allocated + SAMPLE_SPACING)
      this.sendSample(sample);
  }

  private sendSample(sample: HeapSample): void {
    if (sample !== this.sentSample) this.sendHeapEvent(sample);
    this.sentSample = sample;
  }

  private sendHeapEvent(event: HeapSample | BlockEvent): void {
    if (this.heapCount++ < MOST_HEAP_EVENTS) this.outbox.add(event);
    if (this.heapCount === MOST_HEAP_EVENTS) this.outbox.flush();
  }

  private intercept(
    machine: Machine,
    slot: number,
    { parameterCount, size, frees }: Allocator,
  ): void {
    const parameters = new Array<Type>(parameterCount).fill(Type.I32);
    const signature = scalarSignature(parameters, size === undefined ? Type.Void : Type.I32);
    const call = (...given: number[]): unknown => {
      const result = machine.call(slot, ...given);
      if (this.heapCount >= MOST_HEAP_EVENTS) return result;
      const values = given.map((value) => value >>> 0);
      const address = Number(result ?? 0) >>> 0;
      const bytes = size?.(values, machine) ?? 0;
      // A `realloc` that fails keeps its block.
      const freed = frees === undefined || (address === 0 && bytes > 0) ? 0 : values[frees];
      const origin = address === 0 ? NO_ORIGIN : this.caller(machine);
      if (freed !== 0 || address !== 0)
        this.sendHeapEvent({ kind: "block", freed, address, size: bytes, origin });
      return result;
    };
    machine.detours.set(slot, machine.hostFunction(signature, call));
  }

  private caller(machine: Machine): Origin {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = CALLS_TO_CALLER;
    const calls = machine.callsOf(new Error());
    Error.stackTraceLimit = limit;
    return this.originNamed(calls.find(({ place }) => place !== "")?.place);
  }
}
