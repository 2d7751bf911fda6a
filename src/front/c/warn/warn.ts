/**
 * The warnings that need a walk over the checked tree: most of `-Wall` and `-Wextra`. With all of
 * them off there is no walk. Each stays silent where it is unsure, so that code which is clean
 * under GCC's `-Werror` is clean here.
 */
import type { Diagnostics, WarningGroup } from "../../../source/diagnostics.ts";
import type { FunctionDefinition, Global, TranslationUnit } from "../tree/declarations.ts";
import { type TreeNode, walk } from "../tree/walk.ts";
import type { TypeTable } from "../types/table.ts";
import { warnOfUnhandledEnumerators } from "./enumerators.ts";
import { warnOfFormat } from "./format.ts";
import { warnOfFallthrough, warnOfIndentation } from "./layout.ts";
import { warnOfMissingReturn } from "./missing-return.ts";
import { warnOfUninitialized } from "./uninitialized.ts";
import {
  mustUseResult,
  warnOfDiscardedResult,
  warnOfNoEffect,
  warnOfUndefinedStatics,
  warnOfUnusedGlobal,
  warnOfUnusedLocals,
} from "./unused.ts";

export interface WarningContext {
  readonly diagnostics: Diagnostics;
  readonly types: TypeTable;
}

type NodeCheck = (context: WarningContext, node: TreeNode) => void;
type FunctionCheck = (
  context: WarningContext,
  definition: FunctionDefinition,
  global: Global,
) => void;

/** A check runs if any of the warnings that it gives may be on. */
interface Row<Check> {
  readonly check: Check;
  readonly warnings: Readonly<Record<string, WarningGroup>>;
}

const NODE_CHECKS: readonly Row<NodeCheck>[] = [
  { check: warnOfFormat, warnings: { format: "all", "format-security": "named" } },
  { check: warnOfNoEffect, warnings: { "unused-value": "all" } },
  { check: warnOfUnhandledEnumerators, warnings: { switch: "all" } },
  { check: warnOfIndentation, warnings: { "misleading-indentation": "all" } },
  { check: warnOfFallthrough, warnings: { "implicit-fallthrough": "extra" } },
];

const FUNCTION_CHECKS: readonly Row<FunctionCheck>[] = [
  { check: warnOfMissingReturn, warnings: { "return-type": "all" } },
  { check: warnOfUninitialized, warnings: { uninitialized: "all", "maybe-uninitialized": "all" } },
  {
    check: warnOfUnusedLocals,
    warnings: {
      "unused-variable": "all",
      "unused-but-set-variable": "all",
      "unused-label": "all",
      "unused-parameter": "extra",
      "unused-but-set-parameter": "extra",
    },
  },
];

function enabledChecks<Check>(diagnostics: Diagnostics, rows: readonly Row<Check>[]): Check[] {
  const isOn = ({ warnings }: Row<Check>): boolean =>
    Object.entries(warnings).some(([name, group]) => diagnostics.mayWarn(name, group));
  return rows.filter(isOn).map((row) => row.check);
}

export function warnAboutUnit(context: WarningContext, unit: TranslationUnit): void {
  const { diagnostics } = context;
  const nodeChecks = enabledChecks(diagnostics, NODE_CHECKS);
  const functionChecks = enabledChecks(diagnostics, FUNCTION_CHECKS);
  const checksResults = diagnostics.mayWarn("unused-result") && unit.globals.some(mustUseResult);
  const findsUnused = ["unused-function", "unused-variable"].some((name) =>
    diagnostics.mayWarn(name, "all"),
  );
  if (!findsUnused && !checksResults && nodeChecks.length + functionChecks.length === 0) return;

  if (findsUnused) warnOfUndefinedStatics(context, unit);
  for (const global of unit.definitions) {
    const { definition, position } = global;
    if (diagnostics.sources.isInSystemHeader(diagnostics.sources.filePosition(position))) continue;
    if (findsUnused) warnOfUnusedGlobal(context, global);
    if (definition === null) continue;
    for (const check of functionChecks) check(context, definition, global);
    // This one is on by default, so it walks only the functions that could deserve it.
    if (checksResults && global.uses?.some(mustUseResult)) {
      walk(definition.body, (node) => warnOfDiscardedResult(context, node));
    }
    if (nodeChecks.length === 0) continue;
    walk(definition.body, (node) => {
      for (const check of nodeChecks) check(context, node);
    });
  }
}
