/** What each pass did to one function. */
import { differenceOf } from "../difference.ts";
import { History } from "../history.ts";
import type { Views } from "../model.ts";
import type { Recorder, Setting } from "../recorder.ts";

export function recordPasses({ survey }: Setting): Recorder<Views["passes"]> {
  const { observer, shortcut, snapshots } = new History(survey);
  return {
    observer,
    shortcut,
    finish: () =>
      snapshots.length === 0
        ? null
        : snapshots.map(({ pass, before, rows }) => ({
            name: pass,
            rows: differenceOf(before, rows),
          })),
  };
}
