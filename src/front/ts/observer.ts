/** A way to watch a script being compiled. */
import type * as t from "@babel/types";
import type { Func } from "../../ir/function.ts";
import type { Value } from "../../ir/ids.ts";
import type { Analysis } from "./infer/analysis.ts";
import type { Unit } from "./modules/unit.ts";

export interface ScriptObserver {
  readonly loaded: (units: readonly Unit[]) => void;
  /** An expression has been lowered to this value. */
  readonly valued?: (node: t.Node, fn: Func, value: Value) => void;
  readonly inferred?: (analysis: Analysis) => void;
}
