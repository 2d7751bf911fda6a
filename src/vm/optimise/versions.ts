/** Makes each kind of version of a routine, and puts it in the machine. tiers.ts says when. */
import { type Block, ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { directCallee } from "../../opt/analysis/effects.ts";
import type { CodeSpace, Placement } from "../program.ts";
import { Compilation, type Surroundings } from "./compilation.ts";
import type { Exit } from "./exits.ts";
import { type Instrumentation, instrument } from "./instrument.ts";
import { Tier, type TierOptions } from "./options.ts";
import { type Routine, Version } from "./routine.ts";
import { bufferSize, type Entrance, resumingSignature } from "./transfer.ts";

/** A bet needs its place to have run for this share of the threshold. */
const EVIDENCE = 0.25;
/** A script's guards nearly always go as they first did. */
const MANAGED_EVIDENCE = 1;

/** A routine makes no more bets once it has lost so many versions, or so much code. */
const MOST_DROPS = 32;
const MOST_DROPPED_SIZE = 500;
const MOST_MANAGED_DROPPED_SIZE = 8000;
/** C gains little by its bets, and a large function is all but sure to lose one. */
const LARGEST_BETTING_FUNCTION = 1000;

/** A version that is ready to be put in the machine. */
export interface Built {
  readonly version: Version;
  readonly placement: Placement;
  /** What the optimiser did, in words. */
  readonly notes: readonly string[];
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export class Versions {
  constructor(
    private readonly machine: CodeSpace,
    private readonly options: TierOptions,
    private readonly surroundings: Surroundings,
  ) {}

  interpret(routine: Routine): void {
    const { unit, slot } = routine.target;
    const { fn } = instrument(routine, this.instrumentation(Tier.Interpreter));
    this.machine.interpret({ unit, fn, slot });
  }

  build(routine: Routine, tier: Tier, start: Block): Built {
    const { unit } = routine.target;
    const slot = start === ENTRY ? routine.target.slot : this.newSlot(routine);
    const version = new Version(routine, tier, start, slot);
    const entrance = start === ENTRY ? undefined : this.loopEntrance(routine, start);
    if (tier === Tier.Baseline) {
      const { fn } = instrument(routine, { ...this.instrumentation(tier), entrance });
      return { version, placement: { unit, fn, slot }, notes: [] };
    }
    const compilation = new Compilation(this.surroundings, version, this.evidenceFor(routine));
    const fn = compilation.build(entrance);
    const { guardCount, inlined } = compilation;
    const notes = guardCount === 0 ? [] : [counted(guardCount, "guard")];
    const names = new Set(inlined.map(({ name }) => name));
    if (names.size > 0) notes.push(`inlines ${[...names].join(", ")}`);
    return { version, placement: { unit, fn, slot }, notes };
  }

  /** Compiles versions of one tier into one module. */
  install(batch: readonly Built[]): void {
    const isOptimised = batch[0].version.tier === Tier.Optimizing;
    if (isOptimised) noteDirectCalls(batch);
    const placements = batch.map(({ placement }) => placement);
    this.machine.compile(placements, isOptimised ? 2 : 0);
    for (const { version } of batch) {
      if (version.start === ENTRY) version.routine.entry = version;
      else version.routine.loopVersions.set(version.start, version);
    }
  }

  /**
   * Rebuilds an exit's frames: for each, a copy of its function that the interpreter runs from
   * where it stands. The outermost takes its values and calls the next. Gives the outermost's slot.
   */
  continuationOf({ frames }: Exit, reportsReturn: boolean): number {
    let address = this.surroundings.hooks.buffer;
    let slot = 0;
    for (const frame of frames) {
      const { routine, block, values, call } = frame;
      const unfinished = call === NO_VALUE ? undefined : { call, slot };
      const { fn } = instrument(routine, {
        ...this.instrumentation(Tier.Interpreter),
        entrance: { block, values, address, unfinished },
        reportsReturn: reportsReturn && frame === frames.at(-1),
      });
      slot = this.newSlot(routine);
      this.machine.interpret({ unit: routine.target.unit, fn, slot });
      address += bufferSize(routine.template.fn, values);
    }
    return slot;
  }

  mayBet({ drops, droppedSize, target, template }: Routine): boolean {
    if (drops >= MOST_DROPS) return false;
    if (target.unit.module.isManaged)
      return droppedSize < MOST_MANAGED_DROPPED_SIZE + template.size;
    return droppedSize < MOST_DROPPED_SIZE && template.size <= LARGEST_BETTING_FUNCTION;
  }

  private evidenceFor(routine: Routine): number {
    if (!this.mayBet(routine)) return Number.POSITIVE_INFINITY;
    if (routine.target.unit.module.isManaged) return MANAGED_EVIDENCE;
    return this.options.optimizingThreshold * EVIDENCE;
  }

  private instrumentation(tier: Tier): Instrumentation {
    const { maxTier, replacesOnStack } = this.options;
    return {
      hooks: this.surroundings.hooks,
      countsCalls: tier < maxTier,
      leavesLoops: tier < maxTier && replacesOnStack,
      profiles: maxTier === Tier.Optimizing,
    };
  }

  private loopEntrance({ template }: Routine, block: Block): Entrance {
    return { block, values: template.liveAt(block) ?? [], address: this.surroundings.hooks.buffer };
  }

  private newSlot({ template }: Routine): number {
    return this.machine.newSlot(resumingSignature(template.fn.signature));
  }
}

/** By name, since the members may be of different units. */
function noteDirectCalls(batch: readonly Built[]): void {
  const entries = batch.map(({ version }) => version).filter(({ start }) => start === ENTRY);
  const members = new Map(entries.map((version) => [version.routine.target.global.name, version]));
  for (const { version, placement } of batch.length > 1 ? batch : []) {
    const { fn, unit } = placement;
    for (let inst = 1 as Value; inst < fn.valueCount; inst++) {
      const callee = fn.op(inst) === Op.Call ? directCallee(unit.module, fn, inst) : null;
      const member = callee === null ? undefined : members.get(callee.name);
      member?.directCallers.add(version);
      member?.routine.dependants.add(version);
    }
  }
}
