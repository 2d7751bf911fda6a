/**
 * Warns of a variable that is read before it is set. One pass in the order of the text follows the
 * variables that nothing has set yet, and reports two cases:
 * - a read under no condition that the declaration is not under, where one loop counts as running;
 * - a read straight after the one `if`, without an `else`, that sets the variable.
 * Other reads may be guarded by a flag that is never true, and are left to `quern check`.
 */
import { directCallee } from "../check/calls.ts";
import type { FunctionDefinition, Global, Local } from "../tree/declarations.ts";
import { type Expr, ExprKind, type LocalExpr } from "../tree/expressions.ts";
import { type Statement, StatementKind } from "../tree/statements.ts";
import { isExpr, type TreeNode, walk } from "../tree/walk.ts";
import { isScalar, isVolatile, TypeKind } from "../types/type.ts";
import { localHolding } from "./variables.ts";
import type { WarningContext } from "./warn.ts";

/** When a part of a node runs, if the node does. */
enum Runs {
  Sometimes,
  /** The arm of an `if` that has no other. */
  AsOnlyArm,
  InLoop,
}

interface Region {
  readonly runs: Runs;
  readonly depth: number;
  readonly outer: Region | null;
}

enum Use {
  Read,
  /** It is assigned to, which takes effect after the other operand is read. */
  Target,
  /** Its address is taken, or it is copied whole or cast to `void`. */
  Unknown,
}

interface Assignment {
  readonly local: Local;
  readonly value: Expr;
  readonly depth: number;
}

/** Given a constant, GCC takes the variable to hold it on every path, and stays silent. */
function isComputed(value: Expr): boolean {
  const { kind } = value.kind === ExprKind.Convert ? value.operand : value;
  return kind === ExprKind.Call || kind === ExprKind.Dereference || kind === ExprKind.Member;
}

class UnsetVariables {
  /** Each with the region that declares it. */
  private readonly unset = new Map<Local, Region>();
  private readonly setInOneArm = new Map<Local, Region>();
  private readonly comingRegions = new Map<TreeNode | null, Runs>();
  private readonly comingUses = new Map<LocalExpr, Use>();
  private readonly openAssignments: Assignment[] = [];
  private region: Region = { runs: Runs.Sometimes, depth: -1, outer: null };

  constructor(
    private readonly context: WarningContext,
    /** A static function's conditions may be decided by its callers. */
    private readonly isExternal: boolean,
  ) {}

  visit(node: TreeNode, depth: number): void {
    this.leaveTo(depth);
    const runs = this.comingRegions.get(node);
    if (runs !== undefined) {
      this.region = { runs, depth, outer: this.region };
      this.setInOneArm.clear();
    }
    if (isExpr(node)) this.visitExpr(node, depth);
    else this.visitStatement(node);
  }

  private leaveTo(depth: number): void {
    const open = this.openAssignments;
    while (open.length > 0 && open[open.length - 1].depth >= depth) {
      this.assign(open[open.length - 1]);
      open.pop();
    }
    while (this.region.outer !== null && this.region.depth >= depth) {
      this.region = this.region.outer;
    }
  }

  private assign({ local, value }: Assignment): void {
    const home = this.unset.get(local);
    this.forget(local);
    if (home === undefined || !this.isExternal || !isScalar(local.type)) return;
    const { runs, outer } = this.region;
    if (runs === Runs.AsOnlyArm && outer === home && isComputed(value)) {
      this.setInOneArm.set(local, home);
    }
  }

  private forget(local: Local): void {
    this.unset.delete(local);
    this.setInOneArm.delete(local);
  }

  private visitStatement(statement: Statement): void {
    const coming = this.comingRegions;
    switch (statement.kind) {
      case StatementKind.Declare: {
        const { local, initializer } = statement;
        if (initializer === null && local.name !== "" && local.asmRegister === "") {
          this.unset.set(local, this.region);
        }
        return;
      }
      case StatementKind.If: {
        const isOpen =
          statement.otherwise === null && statement.condition.kind !== ExprKind.Integer;
        coming.set(statement.consequent, isOpen ? Runs.AsOnlyArm : Runs.Sometimes);
        coming.set(statement.otherwise, Runs.Sometimes);
        return;
      }
      case StatementKind.Loop: {
        const { condition, testsFirst, step, body } = statement;
        coming.set(step, Runs.Sometimes);
        const isOff = condition?.kind === ExprKind.Integer && condition.value === 0;
        if (testsFirst) coming.set(body, isOff ? Runs.Sometimes : Runs.InLoop);
        return;
      }
      case StatementKind.Switch:
        coming.set(statement.body, Runs.Sometimes);
        return;
      case StatementKind.Label:
        if (statement.label.name !== "") this.forgetAll();
        return;
      case StatementKind.Goto:
      case StatementKind.ComputedGoto:
      case StatementKind.Continue:
      case StatementKind.Asm:
        this.forgetAll();
        return;
      default:
        return;
    }
  }

  /** After a jump, a label or assembly, the order of the text says nothing. */
  private forgetAll(): void {
    this.unset.clear();
    this.setInOneArm.clear();
  }

  private visitExpr(expr: Expr, depth: number): void {
    switch (expr.kind) {
      case ExprKind.LogicalAnd:
      case ExprKind.LogicalOr:
        this.comingRegions.set(expr.right, Runs.Sometimes);
        return;
      case ExprKind.Conditional:
        this.comingRegions.set(expr.consequent, Runs.Sometimes);
        this.comingRegions.set(expr.otherwise, Runs.Sometimes);
        return;
      case ExprKind.Assign: {
        const local = this.expect(expr.left, Use.Target);
        if (local !== null) this.openAssignments.push({ local, value: expr.right, depth });
        // `x = x` is how old programs ask for silence.
        if (expr.right.kind === ExprKind.Local && expr.right.local === local) this.forget(local);
        return;
      }
      case ExprKind.AddressOf:
        this.expect(expr.operand, Use.Unknown);
        return;
      case ExprKind.Convert:
        if (expr.type.kind === TypeKind.Void) this.expect(expr.operand, Use.Unknown);
        return;
      case ExprKind.Call:
        // A function that may be inlined can look at the same condition, or ignore the argument.
        if (directCallee(expr.callee)?.definition != null) this.setInOneArm.clear();
        return;
      case ExprKind.Member:
      case ExprKind.Dereference:
      case ExprKind.Local:
        this.expect(expr, isScalar(expr.type) && !isVolatile(expr.type) ? Use.Read : Use.Unknown);
        if (expr.kind === ExprKind.Local) this.mention(expr);
        return;
      case ExprKind.Lane:
        this.expect(expr.left, Use.Unknown);
        return;
      default:
        return;
    }
  }

  /** Notes how the local that holds `lvalue` is used. The outermost expression decides. */
  private expect(lvalue: Expr, use: Use): Local | null {
    if (this.unset.size + this.setInOneArm.size === 0) return null;
    const mention = localHolding(lvalue);
    if (mention === null) return null;
    if (!this.comingUses.has(mention)) this.comingUses.set(mention, use);
    return mention.local;
  }

  private mention(expr: LocalExpr): void {
    const use = this.comingUses.get(expr);
    if (use === undefined || use === Use.Target) return;
    const { local, position } = expr;
    if (use === Use.Read) {
      const { region } = this;
      const home = this.unset.get(local);
      const isInLoop = region.runs === Runs.InLoop && region.outer === home;
      const isSometimes = isInLoop || this.setInOneArm.get(local) === region;
      if (home === region || isSometimes) this.report(local, position, isSometimes);
    }
    this.forget(local);
  }

  private report({ name }: Local, position: number, isSometimes: boolean): void {
    const warning = isSometimes ? "maybe-uninitialized" : "uninitialized";
    const message = `variable '${name}' ${isSometimes ? "may be" : "is"} uninitialized when used here`;
    this.context.diagnostics.warning(warning, position, message, "all");
  }
}

export function warnOfUninitialized(
  context: WarningContext,
  definition: FunctionDefinition,
  global: Global,
): void {
  // A nested function may set what it shares.
  if (global.nesting !== null || !global.isNeeded) return;
  const variables = new UnsetVariables(context, global.isExternal);
  walk(definition.body, (node, depth) => variables.visit(node, depth));
}
