/** The shuffles by which the vectoriser narrows and widens lanes, which CPUs have instructions for. */

export function picksEvenLanes(picks: readonly number[]): boolean {
  return picks.every((pick, lane) => pick === lane * 2);
}

/** Whether it takes lanes from each vector in turn, from their lower halves (0) or upper ones (1). */
export function interleaves(picks: readonly number[], half: number): boolean {
  const count = picks.length;
  return picks.every(
    (pick, lane) => pick === (half * count) / 2 + (lane >> 1) + (lane & 1) * count,
  );
}
