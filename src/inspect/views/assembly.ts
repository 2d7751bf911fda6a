/** The code of the file in view, for one target. */
import type { CodeObserver } from "../../back/observer.ts";
import { type CodeRow, MOST_ROWS, type Views } from "../model.ts";
import { NO_ORIGIN } from "../program.ts";
import type { Recorder, Setting } from "../recorder.ts";
import { nameOf } from "../survey.ts";

export function recordAssembly({ survey, listings, target }: Setting): Recorder<Views["assembly"]> {
  const functions: CodeRow[][] = [];
  let [rowCount, size] = [0, 0];

  const emitted: CodeObserver["emitted"] = (module, code) => {
    const global = module.globals[code.global];
    const positions = [global.position, ...(code.debug?.positions ?? [])];
    const first = positions.find((each) => survey.originIn(module, each) !== NO_ORIGIN) ?? 0;
    const origin = survey.originIn(module, first);
    if (!survey.isInView(origin)) return;
    if ("bytes" in code) size += code.bytes.length;
    if (rowCount > MOST_ROWS) return;
    const rows = listings.list(survey, module, code);
    const text = nameOf(module, global);
    functions.push([{ origin, offset: -1, bytes: "", text, isHeading: true }, ...rows]);
    rowCount += rows.length;
  };
  return {
    observer: { code: { emitted } },
    shortcut: { onlyCodeOf: survey.mayBeInView.bind(survey) },
    finish: (diagnostics) => {
      const rows = functions.sort(([one], [other]) => one.origin - other.origin).flat();
      if (rows.length > 0) return [{ target, rows: rows.slice(0, MOST_ROWS), size, failure: "" }];
      // With nothing for the program's own target, the others are not tried.
      if (target === survey.program.target) return null;
      const failure = diagnostics.find(({ severity }) => severity === "error")?.message ?? "";
      return [{ target, rows, size, failure }];
    },
  };
}
