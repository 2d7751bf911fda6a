/**
 * GNU's nested functions. Each is a static function of its own. One that uses anything of the
 * functions around it has a closure: an array, in its parent's frame, of the addresses of those
 * variables. A `goto` out of it is a `longjmp`, whose buffer is one more such variable.
 */
import { localExpr } from "../tree/build.ts";
import {
  Attribute,
  DeclarationKind,
  Declared,
  Global,
  isNested,
  type Label,
  type Local,
  Nesting,
} from "../tree/declarations.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { StatementKind } from "../tree/statements.ts";
import { isExpr, type TreeNode, walk } from "../tree/walk.ts";
import { compatible, composite } from "../types/compatible.ts";
import { addJumpBuffer, callLongjmp, callSetjmp } from "./builtins/general.ts";
import { directCallee } from "./calls.ts";
import type { Checker } from "./checker.ts";
import { applyAttributes, checkRedeclaration, type Declarer } from "./declarations.ts";
import type { FunctionBody } from "./function-body.ts";

/** The nested function of this name that the current block has declared. */
export function findNested(checker: Checker, declarer: Declarer): Global | undefined {
  const found = checker.ordinary.findAt(declarer.name, checker.depth);
  return found?.kind === DeclarationKind.Global && isNested(found) ? found : undefined;
}

/** For a definition, or for a declaration with `auto`. */
export function declareNested(checker: Checker, around: FunctionBody, declarer: Declarer): Global {
  const { name, position, type } = declarer;
  let global = findNested(checker, declarer);
  if (global === undefined) {
    checkRedeclaration(checker, name, position);
    global = new Global(checker.names.text(name), position, type);
    const closure = checker.addLocal("", position, checker.types.voidPointer);
    global.nesting = new Nesting(around.global, closure);
    around.global.nesting ??= new Nesting(null, null);
    around.global.nesting.children.push(global.nesting);
    checker.nestedFunctions.push(global);
    checker.bind(name, global, position);
  } else {
    checker.refer(position, global, true);
    if (compatible(global.type, type)) global.type = composite(global.type, type);
    else checker.conflict(position, `conflicting types for '${global.name}'`, global.position);
  }
  applyAttributes(checker, global, declarer);
  return global;
}

/** A `goto` whose label belongs to an enclosing function. */
export function jumpOut(
  checker: Checker,
  from: FunctionBody,
  label: Label,
  position: number,
): Expr {
  let owner = from;
  while (owner.global !== label.owner && owner.outer !== null) owner = owner.outer;
  owner.noteJump(label, position);
  const { locals, uses } = checker;
  checker.locals = owner.locals;
  checker.uses = owner.uses;
  const buffer = label.landing?.buffer ?? addJumpBuffer(checker, position);
  label.landing = { buffer, test: callSetjmp(checker, localExpr(buffer, position), position) };
  checker.locals = locals;
  checker.uses = uses;
  return callLongjmp(checker, localExpr(buffer, position), position);
}

/** What the body of one function names. */
class Mentions {
  readonly locals = new Set<Local>();
  readonly functions = new Set<Nesting>();
  /** The nested functions that are not just called. */
  readonly pointers: { readonly global: Global; readonly position: number }[] = [];
  private readonly callees = new Set<Expr>();

  add(node: TreeNode): void {
    if (!isExpr(node)) {
      if (node.kind === StatementKind.Declare) this.addSizes(node.local);
      return;
    }
    this.addSizes(node);
    if (node.kind === ExprKind.Local) {
      this.locals.add(node.local);
    } else if (node.kind === ExprKind.Call) {
      const { callee } = node;
      if (callee.kind === ExprKind.AddressOf && directCallee(callee) !== null)
        this.callees.add(callee.operand);
    } else if (node.kind === ExprKind.Global && node.global.nesting !== null) {
      this.functions.add(node.global.nesting);
      if (!this.callees.has(node)) this.pointers.push(node);
    }
  }

  private addSizes({ type }: Expr | Local): void {
    for (let part = type; ; part = part.base) {
      if (part.sizeVariable !== null) this.locals.add(part.sizeVariable);
      if (part.base === part) return;
    }
  }
}

/** Also notes, for each label that is jumped to from within, the construct that it lies in. */
function survey(body: TreeNode, nesting: Nesting): Mentions {
  const mentions = new Mentions();
  const regions = [body];
  walk(body, (node, depth) => {
    mentions.add(node);
    const region = regions[depth];
    regions[depth + 1] = isExpr(node) && node.kind === ExprKind.Statements ? node : region;
    if (isExpr(node) || node.kind !== StatementKind.Label || node.label.landing === null) return;
    const labels = nesting.landings.get(region) ?? [];
    labels.push(node.label);
    nesting.landings.set(region, labels);
  });
  return mentions;
}

/**
 * Gives `local` to a function and to those around it, up to its owner. The size of an array in a
 * mere prototype has no owner. Adds each function that thereby gets a closure to `closed`.
 */
function capture(user: Nesting, local: Local, closed: Nesting[]): void {
  const between: Nesting[] = [];
  for (let each = user; each.parent?.nesting != null; each = each.parent.nesting) {
    between.push(each);
    if (each.parent.definition?.locals[local.index] !== local) continue;
    local.isAddressTaken = true;
    for (const nesting of between) {
      if (nesting.captured.size === 0) closed.push(nesting);
      nesting.captured.add(local);
    }
    return;
  }
}

function checkPointer(checker: Checker, global: Global, position: number): void {
  if (global.nesting === null || global.nesting.captured.size === 0) return;
  global.nesting.isAddressTaken = true;
  const { cpu, name } = checker.options.target;
  if (cpu !== "wasm32" && !global.type.isMsAbi) return;
  const what = `a pointer to nested function '${global.name}', which uses its enclosing function's variables or labels,`;
  const where = global.type.isMsAbi ? "with 'ms_abi'" : `on ${name}`;
  checker.error(position, `${what} is not supported ${where}`);
}

/** Works out what each nested function captures, which may depend on ones defined after it. */
export function closeNestedFunctions(checker: Checker): void {
  const { nestedFunctions, types } = checker;
  const closed: Nesting[] = [];
  const users = new Map<Nesting, Nesting[]>();
  const surveys: Mentions[] = [];
  const parents = nestedFunctions.flatMap((global) => global.nesting?.parent ?? []);
  for (const { definition, nesting } of new Set([...nestedFunctions, ...parents])) {
    if (definition === null || nesting === null) continue;
    const mentions = survey(definition.body, nesting);
    surveys.push(mentions);
    for (const local of mentions.locals) capture(nesting, local, closed);
    for (const used of mentions.functions) {
      const known = users.get(used) ?? [];
      known.push(nesting);
      users.set(used, known);
    }
  }
  // To call a function takes its closure. The list grows as it is walked.
  for (const nesting of closed) {
    if (nesting.closure === null) continue;
    for (const user of users.get(nesting) ?? []) capture(user, nesting.closure, closed);
  }
  for (const { pointers } of surveys)
    for (const { global, position } of pointers) checkPointer(checker, global, position);
  for (const global of nestedFunctions) {
    const { nesting, name, position } = global;
    if ((global.declared & Declared.Defined) === 0)
      checker.error(position, `nested function '${name}' is declared but never defined`);
    if (nesting?.closure == null || nesting.captured.size === 0) continue;
    nesting.closure.type = types.arrayOf(types.voidPointer, nesting.captured.size);
    // It reads through a parameter that the program does not know of.
    global.attributes &= ~Attribute.Const;
  }
}
