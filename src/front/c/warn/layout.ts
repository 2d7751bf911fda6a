/**
 * Warns where statements are laid out as if control went another way. These read the source text,
 * so they leave alone what comes from a macro or from a generator that writes `#line`.
 */
import type { SourceFile, SourceMap } from "../../../source/source-map.ts";
import { decodeText } from "../../../source/text.ts";
import { ExprKind } from "../tree/expressions.ts";
import { type Statement, StatementKind } from "../tree/statements.ts";
import { isExpr, type TreeNode } from "../tree/walk.ts";
import { reachesEnd } from "./missing-return.ts";
import type { WarningContext } from "./warn.ts";

/** More than a line of code: what is longer is not looked at. */
const LONGEST_TEXT = 400;
/** One statement on one line, with no comment or attribute after it to say that it falls through. */
const BARE_STATEMENT = /^[^;/\n]*;\s*$/;
/** The rest of a guard's line, then the whole of the next, and the indents of that and the third. */
const GUARD_AND_BODY = /^[^\n]*\n([ \t]+)[^\n]*\n([ \t]+)$/;

/** The file that both positions are written in, if it is as its author laid it out. */
function fileOf(sources: SourceMap, first: number, last: number): SourceFile | null {
  if (last < first || last - first > LONGEST_TEXT) return null;
  if (sources.filePosition(first) !== first || sources.filePosition(last) !== last) return null;
  const file = sources.fileAt(first);
  return file === sources.fileAt(last) && file.markAt(file.bytes.length).offset === 0 ? file : null;
}

function textBetween({ bytes, start }: SourceFile, first: number, last: number): string {
  return decodeText(bytes.subarray(first - start, last - start));
}

function indentAt(file: SourceFile, position: number): string {
  return textBetween(file, file.start + file.lineStart(position - file.start), position);
}

/** The one statement without braces that an `if`, `for` or `while` governs. */
function bareBodyOf(statement: Statement): Statement | null {
  let body: Statement | null = null;
  if (statement.kind === StatementKind.If && statement.otherwise === null) {
    body = statement.consequent;
  } else if (statement.kind === StatementKind.Loop && statement.testsFirst) {
    body = statement.body;
  }
  if (body === null) return null;
  return body.kind === StatementKind.Expression || body.kind >= StatementKind.Goto ? body : null;
}

export function warnOfIndentation({ diagnostics }: WarningContext, node: TreeNode): void {
  if (isExpr(node) || node.kind !== StatementKind.Block) return;
  const { statements } = node;
  for (let index = 1; index < statements.length; index++) {
    const before = statements[index - 1];
    // A `for` that sets something first is a block around its loop.
    const last = before.kind === StatementKind.Block ? before.statements.at(-1) : undefined;
    const guard = last?.position === before.position ? last : before;
    const body = bareBodyOf(guard);
    const next = statements[index];
    if (body === null || next.kind === StatementKind.Label || next.kind === StatementKind.Block)
      continue;
    const file = fileOf(diagnostics.sources, guard.position, next.position);
    if (file === null || fileOf(diagnostics.sources, guard.position, body.position) === null)
      continue;
    const indents = GUARD_AND_BODY.exec(textBetween(file, guard.position, next.position));
    if (indents === null || indents[1] !== indents[2]) continue;
    const outer = indentAt(file, guard.position);
    const inner = indentAt(file, body.position);
    if (inner !== indents[1] || inner === outer || !inner.startsWith(outer)) continue;
    const message = "this governs one statement, but two are indented under it";
    diagnostics.warning("misleading-indentation", guard.position, message, "all");
    diagnostics.note(next.position, "this statement is outside it");
  }
}

function doesWork(statement: Statement): boolean {
  if (statement.kind !== StatementKind.Expression) return false;
  const { kind } = statement.expr;
  return kind === ExprKind.Assign || kind === ExprKind.Update || kind === ExprKind.Call;
}

export function warnOfFallthrough({ diagnostics }: WarningContext, node: TreeNode): void {
  if (isExpr(node) || node.kind !== StatementKind.Switch) return;
  if (node.body.kind !== StatementKind.Block || node.value.kind === ExprKind.Integer) return;
  const { statements } = node.body;
  let previous = -1;
  for (let index = 0; index + 1 < statements.length; index++) {
    const label = statements[index];
    if (label.kind !== StatementKind.Label || label.label.name !== "") continue;
    const run = previous < 0 ? [] : statements.slice(previous + 1, index);
    previous = index;
    const last = run.at(-1);
    if (last === undefined || !doesWork(last) || !doesWork(statements[index + 1])) continue;
    const file = fileOf(diagnostics.sources, last.position, label.position);
    if (file === null || !BARE_STATEMENT.test(textBetween(file, last.position, label.position)))
      continue;
    if (!reachesEnd(run)) continue;
    const message = "this statement falls through to the next case; is a 'break' missing?";
    diagnostics.warning("implicit-fallthrough", last.position, message, "extra");
  }
}
