/** What a user can set of the tiers. It is plain data, so that it passes to the machine's thread. */

export enum Tier {
  Interpreter,
  Baseline,
  Optimizing,
}

/** Indexed by `Tier`. */
export const TIER_NAMES: readonly string[] = ["interpreter", "baseline", "optimizing"];

export interface TierOptions {
  maxTier: Tier;
  /** The call of a function that takes it to each compiled tier. */
  baselineThreshold: number;
  optimizingThreshold: number;
  /** Whether a running loop may move to a higher tier. If not, only calls count. */
  replacesOnStack: boolean;
  /** If not null, optimised code fails guards at random, in a way that this decides. */
  guardFailureSeed: number | null;
  isTraced: boolean;
}

export const DEFAULT_TIER_OPTIONS: Readonly<TierOptions> = {
  maxTier: Tier.Optimizing,
  baselineThreshold: 1000,
  optimizingThreshold: 10_000,
  replacesOnStack: true,
  guardFailureSeed: null,
  isTraced: false,
};
