/**
 * Turns a function's statements and conditions into a graph, with every exit from a scope spelt
 * out. What the blocks hold is left to a subclass. A loop's test stands both before the loop and
 * at its end, so that the only way back is taken once it is known that another turn follows.
 */
import { truthOf } from "../../front/c/check/fold.ts";
import { Builtin } from "../../front/c/tree/builtin.ts";
import type { FunctionDefinition, Label, Local } from "../../front/c/tree/declarations.ts";
import {
  type ConditionalExpr,
  type Expr,
  ExprKind,
  type StatementsExpr,
} from "../../front/c/tree/expressions.ts";
import {
  type AsmStatement,
  type BlockStatement,
  type DeclareStatement,
  type IfStatement,
  type LoopStatement,
  type ReturnStatement,
  type Statement,
  StatementKind,
  type SwitchStatement,
} from "../../front/c/tree/statements.ts";
import { isExpr, walk } from "../../front/c/tree/walk.ts";
import { TypeKind } from "../../front/c/types/type.ts";
import { Block, type Scope } from "./graph.ts";

interface Exit<Step, Test> {
  readonly block: Block<Step, Test>;
  readonly scope: Scope | null;
}

function enclose(outer: Scope | null, { local, cleanup }: DeclareStatement): Scope {
  return { outer, depth: (outer?.depth ?? 0) + 1, local, cleanup: cleanup?.call ?? null };
}

/** A `goto` must know what is in scope at its label, which may be yet to come. */
function findLabelScopes({ body, labels }: FunctionDefinition): Map<Label, Scope | null> {
  const scopes = new Map<Label, Scope | null>();
  if (labels.every(({ name }) => name === "")) return scopes;
  const depths: number[] = [];
  let scope: Scope | null = null;
  walk(body, (node, depth) => {
    for (; scope !== null && depths[depths.length - 1] > depth; depths.pop()) scope = scope.outer;
    if (isExpr(node)) return;
    if (node.kind === StatementKind.Label) scopes.set(node.label, scope);
    if (node.kind !== StatementKind.Declare) return;
    scope = enclose(scope, node);
    depths.push(depth);
  });
  return scopes;
}

export abstract class FlowBuilder<Step, Test> {
  readonly blocks: Block<Step, Test>[] = [];
  protected current = new Block<Step, Test>();
  private scope: Scope | null = null;
  private breakExit: Exit<Step, Test> | null = null;
  private continueExit: Exit<Step, Test> | null = null;
  private dispatch: Block<Step, Test> | null = null;
  private readonly labelBlocks = new Map<Label, Block<Step, Test>>();
  private readonly placedLabels: Label[] = [];
  private readonly labelScopes: Map<Label, Scope | null>;

  constructor(protected readonly definition: FunctionDefinition) {
    this.labelScopes = findLabelScopes(definition);
  }

  /** Evaluates an expression for its effects, and ends the lives of its temporaries. */
  protected abstract discard(expr: Expr): void;
  /** Evaluates a condition without logical operators. `construct` is where the choice is written. */
  protected abstract test(condition: Expr, construct: number): Test;
  /** The test of a `switch`, whose successors are its cases and then its default. */
  protected abstract select(statement: SwitchStatement): Test | null;
  protected abstract declare(statement: DeclareStatement): void;
  protected abstract endLife(local: Local, position: number): void;
  protected abstract assembly(statement: AsmStatement): void;
  /** Evaluates the result, calls `leaveFunction`, and returns. */
  protected abstract returnFrom(value: ReturnStatement["value"], position: number): void;

  protected buildBody(): void {
    const { body, endPosition, labels } = this.definition;
    for (const statement of body.statements) this.statement(statement);
    this.finish(null, endPosition);
    if (this.dispatch !== null) {
      this.start(this.dispatch);
      for (const label of labels) {
        if (label.isAddressTaken) this.dispatch.successors.push(this.blockOf(label));
      }
    }
    for (const block of this.blocks) {
      // A label may lie in an operand that is never evaluated, and so have no place in the graph.
      if (block.test === null)
        block.successors = block.successors.filter(({ index }) => index >= 0);
      for (const successor of block.successors) successor.predecessorCount++;
    }
  }

  protected emit(step: Step): void {
    this.current.steps.push(step);
  }

  protected start(block: Block<Step, Test>): void {
    block.index = this.blocks.length;
    this.blocks.push(block);
    this.current = block;
  }

  /** What follows cannot be reached from here. It goes to a block that is not in the graph. */
  protected stop(): void {
    this.current = new Block();
  }

  protected jump(target: Block<Step, Test>): void {
    this.current.successors.push(target);
    this.stop();
  }

  protected fallInto(block: Block<Step, Test>): void {
    this.jump(block);
    this.start(block);
  }

  protected leaveFunction(position: number): void {
    this.leave(null, position);
  }

  protected block({ statements, endPosition }: BlockStatement): void {
    this.scoped(statements, endPosition, null);
  }

  /** `evaluate` is called on the value, while the variables still live. */
  protected statementExpression(expr: StatementsExpr, evaluate: (value: Expr) => void): void {
    const { statements, position, value } = expr;
    const labelCount = this.placedLabels.length;
    this.scoped(statements, position, value === null ? null : () => evaluate(value));
    // The expression may be built again, as a loop's test is, and its labels are then new ones.
    for (const label of this.placedLabels.splice(labelCount)) {
      if (!label.isAddressTaken) this.labelBlocks.delete(label);
    }
  }

  /** Calls `evaluate` on each arm of a chain of conditionals. */
  protected conditional(first: ConditionalExpr, evaluate: (arm: Expr) => void): void {
    const join = new Block<Step, Test>();
    let rest: Expr = first;
    for (; rest.kind === ExprKind.Conditional; rest = rest.otherwise) {
      const [consequent, otherwise] = this.fork(rest.condition, rest.position);
      this.start(consequent);
      evaluate(rest.consequent);
      this.jump(join);
      this.start(otherwise);
    }
    evaluate(rest);
    this.fallInto(join);
  }

  /** Branches to two new blocks, for true and for false, which are yet to be started. */
  protected fork(condition: Expr, construct: number): [Block<Step, Test>, Block<Step, Test>] {
    const targets: [Block<Step, Test>, Block<Step, Test>] = [new Block(), new Block()];
    this.branch(condition, construct, ...targets);
    return targets;
  }

  private branch(
    expr: Expr,
    construct: number,
    ifTrue: Block<Step, Test>,
    ifFalse: Block<Step, Test>,
  ): void {
    const truth = truthOf(expr);
    const same = withSameTruth(expr);
    if (truth !== null) this.jump(truth ? ifTrue : ifFalse);
    else if (same !== null) this.branch(same, construct, ifTrue, ifFalse);
    else if (expr.kind === ExprKind.Not) this.branch(expr.operand, construct, ifFalse, ifTrue);
    else if (expr.kind === ExprKind.LogicalAnd || expr.kind === ExprKind.LogicalOr) {
      const operands: Expr[] = [];
      let rest: Expr = expr;
      for (; rest.kind === expr.kind && "left" in rest; rest = rest.left) operands.push(rest.right);
      for (const next of operands.reverse()) {
        const block = new Block<Step, Test>();
        if (expr.kind === ExprKind.LogicalAnd) this.branch(rest, expr.position, block, ifFalse);
        else this.branch(rest, expr.position, ifTrue, block);
        this.start(block);
        rest = next;
      }
      this.branch(rest, expr.position, ifTrue, ifFalse);
    } else if (expr.kind === ExprKind.Comma) {
      for (const effect of expr.effects) this.discard(effect);
      this.branch(expr.value, construct, ifTrue, ifFalse);
    } else {
      const test = this.test(expr, construct);
      this.current.test = test;
      this.current.successors.push(ifTrue, ifFalse);
      this.stop();
    }
  }

  protected statement(statement: Statement): void {
    const { position } = statement;
    switch (statement.kind) {
      case StatementKind.Expression:
        this.discard(statement.expr);
        break;
      case StatementKind.Declare:
        this.declare(statement);
        this.scope = enclose(this.scope, statement);
        break;
      case StatementKind.Block:
        this.block(statement);
        break;
      case StatementKind.If:
        this.ifChain(statement);
        break;
      case StatementKind.Loop:
        this.loop(statement);
        break;
      case StatementKind.Switch:
        this.switchOn(statement);
        break;
      case StatementKind.Label:
        this.fallInto(this.blockOf(statement.label));
        this.placedLabels.push(statement.label);
        break;
      case StatementKind.Goto: {
        const { label } = statement;
        const scope = this.labelScopes.get(label) ?? null;
        this.exitTo({ block: this.blockOf(label), scope }, position);
        break;
      }
      case StatementKind.ComputedGoto:
        this.discard(statement.expr);
        this.dispatch ??= new Block();
        this.jump(this.dispatch);
        break;
      case StatementKind.Break:
        this.exitTo(this.breakExit, position);
        break;
      case StatementKind.Continue:
        this.exitTo(this.continueExit, position);
        break;
      case StatementKind.Return:
        this.finish(statement.value, position);
        break;
      case StatementKind.Asm: {
        this.assembly(statement);
        for (const label of statement.labels) this.current.successors.push(this.blockOf(label));
        if (statement.labels.length > 0) this.fallInto(new Block());
      }
    }
  }

  private finish(value: Expr | null, position: number): void {
    this.returnFrom(value, position);
    this.current.returns = true;
    this.stop();
  }

  private scoped(statements: readonly Statement[], end: number, last: (() => void) | null): void {
    const { scope } = this;
    for (const statement of statements) this.statement(statement);
    last?.();
    this.leave(scope, end);
    this.scope = scope;
  }

  /** Ends the lives of the variables that are in scope here, and not at the destination. */
  private leave(destination: Scope | null, position: number): void {
    const { scope } = this;
    let kept = destination;
    for (let leaving = scope; leaving !== null; leaving = leaving.outer) {
      while (kept !== null && kept.depth > leaving.depth) kept = kept.outer;
      if (kept?.local === leaving.local || this.current.index < 0) break;
      this.scope = leaving.outer;
      if (leaving.cleanup !== null) this.discard(leaving.cleanup);
      this.endLife(leaving.local, position);
    }
    this.scope = scope;
  }

  private exitTo(exit: Exit<Step, Test> | null, position: number): void {
    if (exit === null) throw new Error("a jump has no enclosing loop or switch");
    this.leave(exit.scope, position);
    this.jump(exit.block);
  }

  private blockOf(label: Label): Block<Step, Test> {
    const block = this.labelBlocks.get(label) ?? new Block();
    this.labelBlocks.set(label, block);
    return block;
  }

  private ifChain(first: IfStatement): void {
    const join = new Block<Step, Test>();
    let rest: Statement | null = first;
    for (; rest?.kind === StatementKind.If; rest = rest.otherwise) {
      const [consequent, otherwise] = this.fork(rest.condition, rest.position);
      otherwise.isFallback = rest !== first && rest.otherwise === null;
      this.start(consequent);
      this.statement(rest.consequent);
      this.jump(join);
      this.start(otherwise);
    }
    if (rest !== null) this.statement(rest);
    this.fallInto(join);
  }

  private loop({ condition, step, body, testsFirst, position }: LoopStatement): void {
    const { breakExit, continueExit, scope } = this;
    const [top, next, exhausted, end] = [0, 1, 2, 3].map(() => new Block<Step, Test>());
    const goOn = (): void => {
      if (condition === null) this.jump(top);
      else this.branch(condition, position, top, exhausted);
    };
    if (testsFirst) goOn();
    this.fallInto(top);
    this.breakExit = { block: end, scope };
    this.continueExit = { block: next, scope };
    this.statement(body);
    this.breakExit = breakExit;
    this.continueExit = continueExit;
    this.fallInto(next);
    if (step !== null) this.discard(step);
    goOn();
    exhausted.isFallback = true;
    this.start(exhausted);
    this.fallInto(end);
  }

  private switchOn(statement: SwitchStatement): void {
    const { breakExit, scope } = this;
    const { cases, defaultLabel } = statement;
    const [unmatched, end] = [new Block<Step, Test>(), new Block<Step, Test>()];
    const test = this.select(statement);
    this.current.test = test;
    for (const { label } of cases) this.current.successors.push(this.blockOf(label));
    this.jump(defaultLabel === null ? unmatched : this.blockOf(defaultLabel));
    this.breakExit = { block: end, scope };
    this.statement(statement.body);
    this.breakExit = breakExit;
    this.jump(end);
    unmatched.isFallback = true;
    this.start(unmatched);
    this.fallInto(end);
  }
}

/** A simpler expression that is true exactly when `expr` is, if there is one. */
function withSameTruth(expr: Expr): Expr | null {
  switch (expr.kind) {
    case ExprKind.Convert: {
      const { type, operand } = expr;
      const isExact = type.kind !== TypeKind.Float && operand.type.kind !== TypeKind.Float;
      return type.kind === TypeKind.Bool || (isExact && type.size >= operand.type.size)
        ? operand
        : null;
    }
    case ExprKind.Builtin:
      return expr.builtin === Builtin.Expect ? expr.operands[0] : null;
    case ExprKind.NotEqual:
      return truthOf(expr.right) === false && isTruthValue(expr.left) ? expr.left : null;
    default:
      return null;
  }
}

/** Whether the value is 1 or 0 by a test of its own. */
export function isTruthValue({ kind, type }: Expr): boolean {
  const isTest = kind === ExprKind.Not || (kind >= ExprKind.Equal && kind <= ExprKind.LogicalOr);
  return isTest && type.kind !== TypeKind.Vector;
}
