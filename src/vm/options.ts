/** The choices about tiers. Plain data, so that they can pass to a thread. */

export enum Tier {
  Interpreter,
  Baseline,
  Optimizing,
}

export interface TierOptions {
  readonly maxTier: Tier;
  /** The call of a function at which it gets each tier's code. */
  readonly baselineThreshold: number;
  readonly optimizingThreshold: number;
  /** The trips of a loop after which a running call changes tier; 0 for never. */
  readonly loopThreshold: number;
  readonly tracesTiers: boolean;
  /** Runs the IR verifier after every pass. */
  readonly verify: boolean;
}

export const DEFAULT_TIER_OPTIONS: TierOptions = {
  maxTier: Tier.Optimizing,
  baselineThreshold: 1000,
  optimizingThreshold: 10_000,
  loopThreshold: 100_000,
  tracesTiers: false,
  verify: false,
};
