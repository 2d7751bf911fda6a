/** Finds the one SSE2 instruction, if any, that does a shuffle. */
import { laneCount, type Type } from "../../../ir/types.ts";
import { type Name, named } from "../machine.ts";

const PSHUFD = named("pshufd");
const SHUFPS = named("shufps");
/** By the size of a lane: the low halves, then the high ones. */
const UNPACK = named(
  ..."bw wd dq qdq".split(" ").flatMap((size) => [`punpckl${size}`, `punpckh${size}`]),
);

export const NO_CONTROL = -1;

export interface Shuffle {
  readonly name: Name;
  readonly control: number;
  /** Which of the two vectors the instruction overwrites (-1 for neither), and which it reads. */
  readonly tied: number;
  readonly source: number;
}

export function findShuffle(type: Type, picks: readonly number[]): Shuffle | null {
  const count = laneCount(type);
  const vectorOf = (pick: number): number => (pick >= count ? 1 : 0);
  for (const half of [0, 1]) {
    const interleaves = picks.every(
      (pick, lane) =>
        pick % count === (half * count) / 2 + (lane >> 1) &&
        vectorOf(pick) === vectorOf(picks[lane & 1]),
    );
    if (!interleaves) continue;
    const name = UNPACK + 2 * Math.log2(16 / count) + half;
    return { name, control: NO_CONTROL, tied: vectorOf(picks[0]), source: vectorOf(picks[1]) };
  }
  if (count > 4) return null;
  const quarters = count === 4 ? picks : picks.flatMap((pick) => [pick * 2, pick * 2 + 1]);
  const [a, b, c, d] = quarters.map((quarter) => quarter >> 2);
  if (a !== b || c !== d || quarters.some((quarter) => quarter < 0)) return null;
  const control = quarters.reduce((bits, quarter, lane) => bits | ((quarter & 3) << (lane * 2)), 0);
  return a === c
    ? { name: PSHUFD, control, tied: -1, source: a }
    : { name: SHUFPS, control, tied: a, source: c };
}
