import { diffArrays } from "diff";
import type { DifferenceRow, Row } from "./model.ts";

/** The search takes the square of this. Past it, all counts as replaced. */
const MOST_EDITS = 1500;

export function differenceOf(before: readonly Row[], after: readonly Row[]): DifferenceRow[] {
  const texts = (rows: readonly Row[]): string[] => rows.map(({ text }) => text);
  const changes = diffArrays(texts(before), texts(after), { maxEditLength: MOST_EDITS }) ?? [
    { count: before.length, added: false, removed: true },
    { count: after.length, added: true, removed: false },
  ];
  const rows: DifferenceRow[] = [];
  let [old, fresh] = [0, 0];
  for (const { count, added, removed } of changes) {
    const change = added ? "added" : removed ? "removed" : "kept";
    for (let index = 0; index < count; index++) {
      const { origin, text } = removed ? before[old + index] : after[fresh + index];
      rows.push({ origin, text, change });
    }
    if (!added) old += count;
    if (!removed) fresh += count;
  }
  return rows;
}
