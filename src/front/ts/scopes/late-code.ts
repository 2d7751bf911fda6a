/**
 * Text that is compiled while its program runs: a computed string given to `eval` or `Function`,
 * or an entry of the REPL. It becomes one function, whose receiver is the list of the boxes of
 * its environment.
 */
import type * as t from "@babel/types";
import { parseEntry } from "../parse/entry.ts";
import type { SourceText } from "../parse/source-text.ts";
import { parseEval, parseFunction } from "../parse.ts";
import { rebuildEnvironment } from "./environment.ts";
import { walkDirectText, walkFunctionText } from "./evaluation.ts";
import { type Binding, type Evaluation, type FunctionScopes, ScopeKind, THIS } from "./model.ts";
import { EvalSyntaxError, type Walker } from "./walker.ts";

export type LateText = {
  /** What `describeEnvironment` gave; empty if there are only the global object's properties. */
  readonly environment: string;
} & (
  | { readonly kind: "direct" | "indirect"; readonly text: string }
  | { readonly kind: "function"; readonly keyword: string; readonly parts: readonly string[] }
  /** `constants` has the names that earlier entries have declared with `const`, and is updated. */
  | { readonly kind: "entry"; readonly text: string; readonly constants: Set<string> }
);

export interface LateCode {
  readonly code: FunctionScopes;
  readonly variables: readonly Binding[];
  readonly evaluation: Evaluation;
  readonly isEntry: boolean;
}

/** `source` holds the text, unless that is in parts. */
export function walkLateText(walker: Walker, source: SourceText, late: LateText): LateCode {
  const node: t.Program = { type: "Program", body: [], directives: [], sourceType: "script" };
  const code = walker.newFunction(node);
  walker.scope = code.parameters;
  walker.declareReady(code.parameters, THIS);
  const variables = late.environment === "" ? [] : rebuildEnvironment(walker, late.environment);
  if (late.kind !== "direct") walker.scope = walker.newScope(ScopeKind.Script);
  code.body = walker.scope;
  if (late.kind === "function") {
    const parsed = parseFunction(source, 0, late.keyword, late.parts);
    const evaluation = walkFunctionText(walker, parsed, walker.scope);
    return { code, variables, evaluation, isEntry: false };
  }
  const entry = late.kind === "entry" ? parseEntry(source, late.constants) : undefined;
  const program = entry?.program ?? parseEval(source, late.kind === "direct", code.body.isStrict);
  try {
    const evaluation = walkDirectText(walker, program, source);
    if (entry !== undefined) walker.checkGlobalWrite = entry.checkWrite;
    return { code, variables, evaluation, isEntry: entry !== undefined };
  } catch (error) {
    throw error instanceof EvalSyntaxError ? source.error(program, error.message) : error;
  }
}
