/** The tree of the file in view: for C as `--emit ast` has it, and for a script with what is inferred. */
import type * as t from "@babel/types";
import { listUnit } from "../../front/c/tree/print.ts";
import type { Analysis } from "../../front/ts/infer/analysis.ts";
import type { ValueType } from "../../front/ts/infer/value-type.ts";
import type { Unit } from "../../front/ts/modules/unit.ts";
import type { Func } from "../../ir/function.ts";
import type { Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { MOST_ROWS, type TreeRow, type Views } from "../model.ts";
import { fileOf } from "../program.ts";
import type { Recorder, Setting } from "../recorder.ts";
import { shortened } from "../survey.ts";

export function recordTree({ survey }: Setting): Recorder<Views["tree"]> {
  const file = fileOf(survey.focus.origin);
  const rows: TreeRow[] = [];
  let hasParsed = false;
  let script: Unit | undefined;
  const values = new Map<t.Node, readonly [Func, Value]>();
  const types = new Map<t.Node, ValueType>();

  const noteTypes = (analysis: Analysis): void => {
    for (const [node, [fn, given]] of values) {
      const flow = analysis.flows.get(fn.global);
      const value = fn.resolve(given);
      if (flow?.fn === fn && fn.op(value) !== Op.Nop)
        types.set(node, analysis.unnarrowedType(flow, value));
    }
  };
  return {
    observer: {
      parsed: (unit, sources) => {
        if (rows.length > 0 || !sources.files.some(({ path }) => survey.fileNumber(path) === file))
          return;
        hasParsed = true;
        const locate = sources.locator();
        let isInView = false;
        for (const { depth, text, type = "", position } of listUnit(unit)) {
          const origin = survey.originOf(locate(position));
          if (depth === 0) isInView = survey.isInView(origin);
          if (isInView && rows.length < MOST_ROWS)
            rows.push({ origin, depth, text: shortened(text), type: shortened(type) });
        }
      },
      script: {
        loaded: (units) => {
          script = units.find(({ path }) => survey.fileNumber(path) === file);
        },
        valued: (node, fn, value) => values.set(node, [fn, value]),
        inferred: noteTypes,
      },
    },
    shortcut: { upTo: "inference" },
    finish: async () => {
      if (script !== undefined) return (await import("./scripts.ts")).listTree(script, file, types);
      return hasParsed ? rows : null;
    },
  };
}
