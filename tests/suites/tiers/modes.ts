// The ways to run bytecode that must all give the same results, as flags of `quern run`.

const thresholds = (baseline: number, optimizing: number): string[] => [
  `--baseline-threshold=${baseline}`,
  `--optimizing-threshold=${optimizing}`,
];

export const TIER_MODES: Record<string, string[]> = {
  interpreter: ["--max-tier=interpreter"],
  baseline: ["--max-tier=baseline"],
  optimizing: ["--max-tier=optimizing"],
  "baseline at once": ["--max-tier=baseline", ...thresholds(1, 1)],
  "optimizing at once": thresholds(1, 1),
  // A few calls give a profile to bet on, and most of those bets are then lost.
  "failing guards": [...thresholds(2, 4), "--fail-guards=1"],
};
