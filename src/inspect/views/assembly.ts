/** The code of the file in view, for each target. */
import type { BuildDiagnostic } from "../../api/contract.ts";
import type { Observer } from "../../driver/observer.ts";
import { type Assembly, type CodeRow, MOST_ROWS, type Views } from "../model.ts";
import { NO_ORIGIN, TARGET_NAMES, type TargetName } from "../program.ts";
import type { Recorder, Setting } from "../recorder.ts";
import { nameOf } from "../survey.ts";

class Column {
  readonly observer: Observer;
  private readonly functions: CodeRow[][] = [];
  private rowCount = 0;
  private size = 0;

  constructor({ survey, listings }: Setting) {
    const emitted: NonNullable<Observer["code"]>["emitted"] = (module, code) => {
      const global = module.globals[code.global];
      const positions = [global.position, ...(code.debug?.positions ?? [])];
      const origin =
        positions.map((each) => survey.originIn(module, each)).find(Boolean) ?? NO_ORIGIN;
      if (!survey.isInView(origin)) return;
      if ("bytes" in code) this.size += code.bytes.length;
      if (this.rowCount > MOST_ROWS) return;
      const heading = {
        origin,
        offset: -1,
        bytes: "",
        text: nameOf(module, global),
        isHeading: true,
      };
      const rows = listings.list(survey, module, code);
      this.functions.push([heading, ...rows]);
      this.rowCount += rows.length;
    };
    this.observer = { code: { emitted } };
  }

  finish(target: TargetName, diagnostics: readonly BuildDiagnostic[]): Assembly {
    const rows = this.functions.sort(([one], [other]) => one.origin - other.origin).flat();
    const error =
      rows.length > 0 ? undefined : diagnostics.find(({ severity }) => severity === "error");
    return {
      target,
      rows: rows.slice(0, MOST_ROWS),
      size: this.size,
      failure: error?.message ?? "",
    };
  }
}

export function recordAssembly(setting: Setting): Recorder<Views["assembly"]> {
  const own = new Column(setting);
  const finish = (diagnostics: readonly BuildDiagnostic[]): Assembly[] | null => {
    const columns = TARGET_NAMES.map((target) => {
      if (target === setting.survey.program.target) return own.finish(target, diagnostics);
      const column = new Column(setting);
      return column.finish(target, setting.buildFor(target, column.observer));
    });
    return columns.some(({ rows }) => rows.length > 0) ? columns : null;
  };
  return { observer: own.observer, finish };
}
