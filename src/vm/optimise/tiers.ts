/**
 * The policy: when a function or a running loop moves up a tier, and what follows a failed guard.
 * Generated code calls the methods here through hooks. docs/reference/jit.md describes the whole.
 */
import { type Block, ENTRY } from "../../ir/ids.ts";
import type { Global } from "../../ir/module.ts";
import { Type } from "../../ir/types.ts";
import type { MachineObserver } from "../observer.ts";
import type { CodeSpace, VmFunction } from "../program.ts";
import { Trap } from "../trace.ts";
import type { Guard } from "./exits.ts";
import { RandomFailures } from "./failures.ts";
import { makeHook } from "./hooks.ts";
import { DEEPEST_INLINING } from "./inline.ts";
import { TIER_NAMES, Tier, type TierOptions } from "./options.ts";
import { Routine, type Version } from "./routine.ts";
import { MOST_LIVE_VALUES } from "./template.ts";
import { LARGEST_CELL } from "./transfer.ts";
import { type Built, counted, Versions } from "./versions.ts";

/** So many trips of a loop are as hot as one call; more in a function that is dear to compile. */
const TRIPS_PER_CALL = 10;
const SIZE_PER_TRIP = 100;
/** A hot loop in a function that has been called this often will soon be entered again. */
const SEVERAL_CALLS = 4;
/** After its first drop a routine is profiled for this share of the threshold, then for twice as long. */
const FIRST_REPROFILING = 0.1;
/** Up to this size, a routine's first drop is repaired as soon as the failing call returns. */
const LARGEST_QUICK_REPAIR = 1000;
/** Dropped code that is left this often is still being called, by code that was compiled with it. */
const MOST_STALE_EXITS = 1000;
/**
 * Each module costs the engine memory and time in proportion to the table. So past this many, one
 * also takes the functions that are half way to its tier.
 */
const MODULES_BEFORE_BATCHING = 32;
const NEVER = Number.POSITIVE_INFINITY;

export function attachTiers(
  machine: CodeSpace,
  options: TierOptions,
  trace: (line: string) => void,
  observer?: MachineObserver,
): void {
  if (options.maxTier === Tier.Interpreter) return;
  const tiers = new Tiers(machine, options, trace, observer);
  machine.onFirstCall = (target) => tiers.start(target);
  machine.onRedefinition = (target) => tiers.retire(target);
}

/** A hook's argument is wrong only if the program has jumped or written where it should not. */
function known<Item>(item: Item | undefined): Item {
  if (item === undefined) throw new Trap("the program has called into the VM's own code");
  return item;
}

class Tiers {
  private readonly routines: Routine[] = [];
  private readonly byGlobal = new Map<Global, Routine>();
  private readonly guards: Guard[] = [];
  private readonly failures: RandomFailures | null;
  private readonly versions: Versions;
  /** By tier: the routines that have had half the calls that it takes. */
  private readonly warm = TIER_NAMES.map(() => new Set<Routine>());
  private moduleCount = 0;

  constructor(
    private readonly machine: CodeSpace,
    private readonly options: TierOptions,
    private readonly print: (line: string) => void,
    private readonly observer: MachineObserver | undefined,
  ) {
    const { guardFailureSeed: seed } = options;
    this.failures = seed === null ? null : new RandomFailures(machine, seed);
    const hooks = {
      hotFunction: makeHook(machine, Type.Void, (id) => this.onCalls(known(this.routines[id]))),
      hotLoop: makeHook(machine, Type.Ptr, (id, header) =>
        this.onTrips(known(this.routines[id]), header as Block),
      ),
      failedGuard: makeHook(machine, Type.Ptr, (guard) =>
        this.onFailure(known(this.guards[guard])),
      ),
      returned: makeHook(machine, Type.Void, (id) => this.onReturn(known(this.routines[id]))),
      buffer: machine.allocate((DEEPEST_INLINING + 1) * MOST_LIVE_VALUES * LARGEST_CELL, 16),
    };
    this.versions = new Versions(machine, options, {
      hooks,
      guards: this.guards,
      failures: this.failures,
      routineOf: (global) => this.byGlobal.get(global),
      routineAt: (slot) => {
        const target = machine.functionAt(slot);
        return target === undefined ? undefined : this.byGlobal.get(target.global);
      },
    });
  }

  start(target: VmFunction): void {
    const routine = new Routine(this.machine, this.routines.length, target);
    this.routines.push(routine);
    this.byGlobal.set(target.global, routine);
    for (const trips of routine.profile.trips.values()) trips.wait(this.hotTrips(routine));
    const tier = this.tierFor(1);
    if (tier === Tier.Interpreter) this.versions.interpret(routine);
    else this.promote(routine, tier, counted(1, "call"));
    this.awaitCalls(routine);
  }

  retire(target: VmFunction): void {
    const routine = this.byGlobal.get(target.global);
    if (routine === undefined) return;
    this.byGlobal.delete(target.global);
    routine.isRetired = true;
    for (const version of routine.dependants) {
      if (version.isDropped || version.routine.isRetired) continue;
      this.trace("deopt", version.routine, [`${routine.name} was redefined`]);
      this.drop(version);
    }
  }

  private onCalls(routine: Routine): void {
    const { count } = routine.profile.calls;
    const tier = routine.drops > 0 ? Tier.Optimizing : this.tierFor(count);
    if (tier > routine.tier) this.promote(routine, tier, counted(count, "call"));
    else this.warm[this.tierFor(count * 2)].add(routine);
    this.awaitCalls(routine);
  }

  /** A loop goes straight to the highest tier, since one that is this hot would soon leave any other. */
  private onTrips(routine: Routine, header: Block): number {
    const { profile, template } = routine;
    const tier = this.options.maxTier;
    const trips = known(profile.trips.get(header));
    const count = (): string =>
      `${trips.count} trips of the loop${template.placeOf(template.fn.firstInstruction(header))}`;
    let version = routine.loopVersions.get(header);
    if (version === undefined) {
      if (routine.tier < tier && profile.calls.count >= SEVERAL_CALLS && !routine.isRetired) {
        // This call may well end before a version of its own has paid.
        this.promote(routine, tier, count());
        trips.wait(this.hotTrips(routine));
        return 0;
      }
      const built = this.versions.build(routine, tier, header);
      this.trace("osr", routine, [`to ${TIER_NAMES[tier]}`, ...built.notes], count());
      this.install([built]);
      version = built.version;
    }
    if (++version.transfers >= SEVERAL_CALLS) this.promote(routine, tier, count());
    trips.wait(this.threshold(tier));
    return version.slot;
  }

  private onFailure({ exit, reason, lose }: Guard): number {
    const { version, frames } = exit;
    const { routine } = version;
    lose?.();
    const drops = lose !== null || (this.failures?.noteFailure() && this.versions.mayBet(routine));
    if (!version.isDropped) {
      const inlined = frames.length > 1 ? `, in ${frames[0].routine.name}` : "";
      this.trace("deopt", routine, [reason() + inlined]);
      if (drops) this.giveUp(version);
    } else if (lose !== null && ++version.transfers === MOST_STALE_EXITS) {
      for (const caller of version.directCallers) {
        if (caller.isDropped) continue;
        this.trace("deopt", caller.routine, [`it calls dropped code of ${routine.name}`]);
        this.drop(caller);
      }
    }
    exit.continuation ||= this.versions.continuationOf(exit, routine.awaitsReturn);
    return exit.continuation;
  }

  private onReturn(routine: Routine): void {
    if (!routine.awaitsReturn) return;
    const { count } = routine.profile.calls;
    this.promote(routine, Tier.Optimizing, counted(count, "call"));
  }

  /** Drops a version whose bet was lost. */
  private giveUp(version: Version): void {
    const { routine, start, size } = version;
    routine.awaitsReturn = routine.drops === 0 && start === ENTRY && size <= LARGEST_QUICK_REPAIR;
    routine.droppedSize += size;
    this.drop(version);
  }

  private drop(version: Version): void {
    const { routine, start } = version;
    const { calls, trips } = routine.profile;
    version.isDropped = true;
    routine.loopVersions.delete(start);
    if (routine.entry === version && !routine.isRetired) {
      routine.entry = null;
      this.versions.interpret(routine);
    }
    const doublings = Math.min(routine.drops++, Math.log2(1 / FIRST_REPROFILING));
    const share = FIRST_REPROFILING * 2 ** doublings;
    calls.wait(this.options.optimizingThreshold * share);
    for (const countdown of trips.values()) countdown.wait(this.hotTrips(routine) * share);
  }

  private promote(routine: Routine, tier: Tier, count: string): void {
    routine.awaitsReturn = false;
    if (routine.isRetired || routine.tier >= tier) return;
    const batch = [this.versions.build(routine, tier, ENTRY)];
    this.trace(TIER_NAMES[tier], routine, batch[0].notes, count);
    if (this.moduleCount >= MODULES_BEFORE_BATCHING) {
      for (const other of this.warm[tier]) {
        if (other === routine || other.tier >= tier || other.isRetired || other.drops > 0) continue;
        const built = this.versions.build(other, tier, ENTRY);
        this.trace(TIER_NAMES[tier], other, [`along with ${routine.name}`, ...built.notes]);
        batch.push(built);
      }
      this.warm[tier].clear();
    }
    this.install(batch);
    for (const { version } of batch) this.awaitCalls(version.routine);
  }

  private install(batch: readonly Built[]): void {
    this.moduleCount++;
    this.versions.install(batch);
  }

  private threshold(tier: Tier): number {
    const { maxTier, baselineThreshold, optimizingThreshold } = this.options;
    if (tier > maxTier) return NEVER;
    return tier === Tier.Optimizing ? optimizingThreshold : baselineThreshold;
  }

  private tierFor(calls: number): Tier {
    if (calls >= this.threshold(Tier.Optimizing)) return Tier.Optimizing;
    return calls >= this.threshold(Tier.Baseline) ? Tier.Baseline : Tier.Interpreter;
  }

  /** The calls that take a function past a tier. */
  private nextThreshold(tier: Tier): number {
    const next = tier === Tier.Interpreter ? this.threshold(Tier.Baseline) : NEVER;
    return tier === Tier.Optimizing ? NEVER : Math.min(next, this.threshold(Tier.Optimizing));
  }

  /** Calls back half way to the next tier, and again there. */
  private awaitCalls({ profile, tier, isRetired }: Routine): void {
    const { count } = profile.calls;
    const goal = isRetired ? NEVER : this.nextThreshold(tier);
    profile.calls.wait((count * 2 < goal ? goal / 2 : goal) - count);
  }

  private hotTrips({ template }: Routine): number {
    const perCall = Math.max(TRIPS_PER_CALL, template.size / SIZE_PER_TRIP);
    return this.threshold(this.options.maxTier) * perCall;
  }

  private trace(
    kind: string,
    routine: Routine,
    notes: readonly string[],
    count = counted(routine.profile.calls.count, "call"),
  ): void {
    this.observer?.changedTier?.({ kind, target: routine.target, count, notes });
    if (!this.options.isTraced) return;
    const start = `${kind} ${routine.name} ${count}`;
    this.print(notes.length === 0 ? start : `${start}: ${notes.join("; ")}`);
  }
}
