/**
 * What functions may do, worked out over the whole runtime. Until that is known every function is
 * lowered as if it could throw; the statuses that turn out to be always zero are then taken out.
 */
import { Builder } from "../../../ir/builder.ts";
import type { Func } from "../../../ir/function.ts";
import { ENTRY, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import type { Signature } from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import type { CallResults } from "../managed.ts";

export enum Effect {
  Throws = 1,
  Collects = 2,
  Writes = 4,
  Reads = 8,
  Allocates = 16,
  All = 31,
}

export class Effects {
  private bits = 0;
  /** Those that have some of whatever effects this has. */
  private readonly heirs = new Map<Effects, number>();
  /** By effect, where it came from, for explaining it. */
  private readonly causes = new Map<Effect, Effects>();
  name = "";

  has(effects: number): boolean {
    return (this.bits & effects) !== 0;
  }

  hasAll(effects: number): boolean {
    return (this.bits & effects) === effects;
  }

  /** Gives it effects, and all that inherit them too. */
  gain(effects: number, cause?: Effects): void {
    const pending: [Effects, number, Effects | undefined][] = [[this, effects, cause]];
    for (const [target, given, from] of pending) {
      const fresh = given & ~target.bits;
      if (fresh === 0) continue;
      target.bits |= fresh;
      for (const effect of [Effect.Throws, Effect.Allocates]) {
        if ((fresh & effect) !== 0 && from !== undefined) target.causes.set(effect, from);
      }
      for (const [heir, mask] of target.heirs) {
        if ((fresh & mask & ~heir.bits) !== 0) pending.push([heir, fresh & mask, target]);
      }
    }
  }

  inherit(source: Effects, mask: number): void {
    source.heirs.set(this, (source.heirs.get(this) ?? 0) | mask);
    if ((source.bits & mask & ~this.bits) !== 0) this.gain(source.bits & mask, source);
  }

  /** The chain of calls that gives it an effect. */
  explain(effect: Effect): string {
    const names: string[] = [];
    for (let link: Effects | undefined = this; link !== undefined; link = link.causes.get(effect)) {
      if (link.name !== "") names.push(link.name);
    }
    return names.join(" > ");
  }
}

/** Functions that one indirect call may reach. They share a signature, and so a status. */
export class Family extends Effects {
  add(member: Effects): void {
    this.inherit(member, Effect.All);
    member.inherit(this, Effect.Throws);
  }
}

export interface CallSite extends CallResults {
  readonly callee: Effects;
  readonly neverReturns: boolean;
}

export function withoutStatus(signature: Signature): Signature {
  return { ...signature, results: signature.results.slice(0, -1) };
}

/** Rewrites a function's calls and returns, now that all effects are known. */
export function settleStatuses(fn: Func, sites: readonly CallSite[], dropsOwn: boolean): void {
  const builder = new Builder(fn);
  for (const { callee, value, status, neverReturns } of sites) {
    const next = fn.next(status);
    const throws = callee.has(Effect.Throws);
    const isTested = fn.op(next) === Op.Branch && fn.first(next) === status;
    if (isTested && (!throws || neverReturns)) {
      fn.keepOnlyEdge(fn.edge(fn.blockOf(next), throws ? 0 : 1));
    }
    if (!throws) dropStatus(builder, value, status);
  }
  if (!dropsOwn) return;
  fn.signature = withoutStatus(fn.signature);
  for (let block = ENTRY; block < fn.blockCount; block++) {
    const last = fn.terminator(block);
    if (fn.op(last) === Op.Return) fn.setArguments(last, fn.arguments(last).slice(0, -1));
  }
}

function dropStatus(builder: Builder, value: Value, status: Value): void {
  const { fn } = builder;
  const old = value === NO_VALUE ? status : fn.first(status);
  const signature = withoutStatus(fn.callSignature(old));
  const call = builder.at(old).call(fn.first(old), signature, fn.arguments(old));
  fn.replace(status, fn.zero(Type.I32));
  if (value === NO_VALUE) return;
  fn.replace(value, call);
  fn.remove(old);
}
