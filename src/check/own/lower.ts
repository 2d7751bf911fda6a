/**
 * Lowers an annotated function to a graph whose steps apply the rules. Integers are left out.
 * Every pointer or struct that is computed goes to a temporary, which lives to the end of its full
 * expression; so a move takes place where its operand stands, and a later operand finds it gone.
 */
import { Builtin } from "../../front/c/tree/builtin.ts";
import { Ownership } from "../../front/c/tree/contract.ts";
import type { FunctionDefinition, Global, Local } from "../../front/c/tree/declarations.ts";
import {
  type BinaryExpr,
  type Expr,
  ExprKind,
  isBinaryOperator,
  type UpdateExpr,
} from "../../front/c/tree/expressions.ts";
import {
  type AsmStatement,
  type BlockStatement,
  type DeclareStatement,
  type Statement,
  StatementKind,
  type SwitchStatement,
} from "../../front/c/tree/statements.ts";
import { isExpr, walk } from "../../front/c/tree/walk.ts";
import { quoteType } from "../../front/c/types/spell.ts";
import { isInteger, isRecord, type Type, TypeKind } from "../../front/c/types/type.ts";
import { FlowBuilder, isTruthValue } from "../flow/builder.ts";
import { describe, isNullPointer, withoutConversions } from "../flow/describe.ts";
import { Block } from "../flow/graph.ts";
import { enterWith, giveBack, giveResult, lenderOf, type Operand } from "./call-rules.ts";
import { Holds, STATIC_LOAN } from "./ledger.ts";
import { lowerCall } from "./lower-calls.ts";
import { begin } from "./lower-initializers.ts";
import { elementStep, FIRST_ELEMENT, Place, RootKind, SOME_ELEMENT } from "./places.ts";
import { Role, type Rules, type Slot, slotOf } from "./rules.ts";
import { findUnion, has, isPointer, promiseSame } from "./shapes.ts";
import type { AnnotatedUnit } from "./unit.ts";

export interface Step {
  readonly position: number;
  readonly isUnsafe: boolean;
  run(rules: Rules): void;
}

export interface Test {
  /** The pointer that is compared with null, if that is what the test does. */
  readonly slot: Slot | null;
  readonly isTrueIfNull: boolean;
  readonly position: number;
  /** They end the test's temporaries, on whichever way is taken. */
  readonly after: readonly Step[];
}

function hasEffects(expr: Expr): boolean {
  let found = false;
  walk(expr, (node) => {
    found ||= isExpr(node) && (node.kind === ExprKind.Call || node.kind === ExprKind.Assign);
  });
  return found;
}

export class Lowering extends FlowBuilder<Step, Test> {
  isUnsafe = false;
  private readonly variables = new Map<Local, Operand>();
  private readonly temporaries: Operand[] = [];
  private readonly lenders: { type: Type; place: Place }[] = [];
  /** While not null, it gathers a borrow for each pointer that is followed. */
  private witnesses: Slot[] | null = null;
  private rootCount = 0;

  constructor(
    private readonly global: Global,
    definition: FunctionDefinition,
    readonly unit: AnnotatedUnit,
  ) {
    super(definition);
  }

  lower(): readonly Block<Step, Test>[] {
    const { type, position } = this.global;
    this.start(this.current);
    for (const [index, local] of this.definition.parameters.entries()) {
      const parameter = this.variable(local);
      const promised = type.parameters.at(index) ?? local.type;
      if (
        ((promised.ownership ^ local.type.ownership) & ~Ownership.Borrowed) !== 0 ||
        !promiseSame(promised, local.type)
      )
        this.refuse(
          local.position,
          `'${local.name}' is not annotated as in the function's first declaration`,
        );
      if (isPointer(local.type) && parameter.role === Role.Stored)
        this.refuse(local.position, `the address of the borrow '${local.name}' is taken`);
      const place = lenderOf(++this.rootCount, local.name);
      if (parameter.role === Role.Borrow) this.lenders.push({ type: local.type, place });
      this.add(local.position, (rules) => enterWith(rules, parameter, place));
    }
    this.checkAnnotation(type.base, position);
    this.buildBody();
    return this.blocks;
  }

  add(position: number, run: Step["run"]): void {
    this.emit({ position, isUnsafe: this.isUnsafe, run });
  }

  refuse(position: number, problem: string): void {
    this.add(position, (rules) =>
      rules.complain("owner-unproved", `${problem}; mark it UNSAFE if it is right`),
    );
  }

  override stop(): void {
    super.stop();
  }

  protected override block(statement: BlockStatement): void {
    const { isUnsafe } = this;
    this.isUnsafe ||= statement.isUnsafe;
    super.block(statement);
    this.isUnsafe = isUnsafe;
  }

  protected override statement(statement: Statement): void {
    const { witnesses } = this;
    this.witnesses = null;
    if (statement.kind === StatementKind.ComputedGoto)
      this.refuse(statement.position, "a computed goto is not followed");
    super.statement(statement);
    this.witnesses = witnesses;
  }

  protected discard(expr: Expr): void {
    const count = this.temporaries.length;
    this.evaluate(expr);
    for (const step of this.endTemporaries(count, expr.position)) this.emit(step);
  }

  protected test(condition: Expr): Test {
    const count = this.temporaries.length;
    const { position, kind } = condition;
    let tested: Expr | null = isPointer(condition.type) ? condition : null;
    if (kind === ExprKind.Equal || kind === ExprKind.NotEqual) {
      const { left, right } = condition;
      tested = isNullPointer(right) ? left : isNullPointer(left) ? right : null;
    }
    while (tested?.kind === ExprKind.Convert && isPointer(tested.operand.type))
      tested = tested.operand;
    const slot = tested === null ? null : this.pointer(tested);
    if (slot === null) this.evaluate(condition);
    else this.add(position, (rules) => rules.read(slot));
    return {
      slot,
      isTrueIfNull: kind === ExprKind.Equal,
      position,
      after: this.endTemporaries(count, position),
    };
  }

  protected select({ value }: SwitchStatement): null {
    this.discard(value);
    return null;
  }

  protected declare({ local, initializer, position }: DeclareStatement): void {
    const count = this.temporaries.length;
    begin(this, this.variable(local), initializer, position);
    for (const step of this.endTemporaries(count, position)) this.emit(step);
  }

  protected endLife(local: Local, position: number): void {
    const { place, type } = this.variable(local);
    this.add(position, (rules) => rules.end(place, type, "at the end of its scope"));
  }

  protected assembly({ inputs, outputs, position }: AsmStatement): void {
    const isData = ({ expr }: { expr: Expr }): boolean =>
      !this.unit.shapes.holdsPointers(expr.type);
    if (![...inputs, ...outputs].every(isData))
      this.refuse(position, "assembly may do anything with a pointer");
    for (const { expr } of [...inputs, ...outputs]) this.discard(expr);
    for (const { expr } of outputs) this.noteChange(expr);
  }

  protected returnFrom(value: Expr | null, position: number): void {
    const count = this.temporaries.length;
    const type = this.global.type.base;
    const isTracked = this.unit.shapes.fields(type).length > 0;
    const result = isTracked ? this.temporary(type, value === null ? "" : describe(value)) : null;
    if (value !== null && result !== null) this.into(result, value);
    else if (value !== null) this.evaluate(value);
    for (const step of this.endTemporaries(count + Number(isTracked), position)) this.emit(step);
    this.temporaries.length = count;
    // A statement expression may return from the middle of another.
    for (const { place, type: held } of this.temporaries)
      this.add(position, (rules) => rules.end(place, held, "when the function returns"));
    this.leaveFunction(position);
    for (const parameter of this.definition.parameters) this.endLife(parameter, position);
    this.add(position, (rules) => {
      if (result !== null) giveResult(rules, result);
      for (const lender of this.lenders) giveBack(rules, lender.type, lender.place);
      rules.requireWhole(rules.statics, "the caller gets back");
    });
  }

  temporary(
    type: Type,
    name: string,
    role = has(type, Ownership.Owned) ? Role.Owner : Role.Borrow,
  ): Operand {
    const place = this.newLocal(type, name);
    const operand = { place, type, role };
    this.temporaries.push(operand);
    return operand;
  }

  /** Lowers operands whose order C leaves open. What one follows must survive those after it. */
  unsequenced<Result>(
    operands: readonly Expr[],
    lower: (operand: Expr, index: number) => Result,
  ): Result[] {
    const outer = this.witnesses;
    const lastEffect = operands.length < 2 ? -1 : operands.findLastIndex(hasEffects);
    const gathered: Slot[] = [];
    const results = operands.map((operand, index) => {
      this.witnesses = index < lastEffect ? gathered : outer;
      return lower(operand, index);
    });
    this.witnesses = outer;
    for (const witness of gathered) {
      this.add(operands[lastEffect].position, (rules) => {
        const { holds, cause } = rules.peek(witness);
        const message = `'${witness.place.name}' may be followed after another operand has released it`;
        if ((holds & Holds.Dangling) !== 0) rules.complain("owner-borrow", message, cause);
      });
    }
    return results;
  }

  /** For its effects, and for the checks on what it reads. */
  evaluate(expr: Expr): void {
    const { type, position } = expr;
    if (isTruthValue(expr)) {
      const join = new Block<Step, Test>();
      const isLeaf = isBinaryOperator(expr) && expr.kind <= ExprKind.GreaterEqual;
      if (isLeaf)
        this.unsequenced([expr.left, expr.right], (operand) =>
          this.evaluate(withoutConversions(operand)),
        );
      for (const block of isLeaf ? [] : this.fork(expr, position)) {
        this.start(block);
        this.jump(join);
      }
      if (!isLeaf) this.start(join);
    } else if (expr.kind === ExprKind.Assign) this.assign(expr);
    else if (expr.kind === ExprKind.Update) this.update(expr);
    else if (expr.kind === ExprKind.Call) lowerCall(this, expr, type);
    else if (expr.kind === ExprKind.Conditional) this.conditional(expr, (arm) => this.discard(arm));
    else if (expr.kind === ExprKind.Statements)
      this.statementExpression(expr, (value) => this.discard(value));
    else if (expr.kind === ExprKind.Comma)
      for (const each of [...expr.effects, expr.value]) this.discard(each);
    else if (expr.kind === ExprKind.Convert && type.kind === TypeKind.Void) {
      // `(void)x` only quietens a warning.
      if (expr.operand.kind !== ExprKind.Local) this.evaluate(expr.operand);
    } else if (isPointer(type)) {
      const slot = this.pointer(expr);
      this.add(position, (rules) => rules.read(slot));
    } else if (expr.kind <= ExprKind.Lane) this.place(expr);
    else if (expr.kind === ExprKind.Builtin) this.builtin(expr);
    else if (isBinaryOperator(expr)) {
      const operands: Expr[] = [];
      let left: Expr = expr;
      for (
        ;
        isBinaryOperator(left) && !isTruthValue(left) && !isPointer(left.type);
        left = left.left
      )
        operands.push(left.right);
      this.unsequenced([left, ...operands.reverse()], (operand) => this.evaluate(operand));
    } else if ("operand" in expr) this.evaluate(expr.operand);
  }

  /** Moves or copies a pointer, or the pointers of a struct, to `target`. */
  into(target: Operand, expr: Expr): void {
    const { position, type } = expr;
    if (expr.kind === ExprKind.Conditional) this.conditional(expr, (arm) => this.into(target, arm));
    else if (expr.kind === ExprKind.Statements)
      this.statementExpression(expr, (value) => this.into(target, value));
    else if (expr.kind === ExprKind.Comma) {
      for (const effect of expr.effects) this.discard(effect);
      this.into(target, expr.value);
    } else if (
      expr.kind === ExprKind.Convert &&
      expr.operand.kind !== ExprKind.Call &&
      isPointer(expr.operand.type)
    ) {
      this.checkConversion(expr.operand.type, type, position);
      this.into(target, expr.operand);
    } else if (isPointer(type)) {
      const source = this.pointer(expr);
      this.add(position, (rules) => rules.transfer(target, source));
    } else {
      this.copyFields(target.place, this.place(expr), type, position);
    }
  }

  /** Where the value of a pointer expression is to be found. Nothing has moved yet. */
  pointer(expr: Expr): Slot {
    const { type, position } = expr;
    if (expr.kind === ExprKind.Local) return this.variable(expr.local);
    if (expr.kind <= ExprKind.Lane) return slotOf(this.place(expr), { steps: [], offset: 0, type });
    if (expr.kind === ExprKind.Assign) return this.assign(expr);
    if (expr.kind === ExprKind.Update) return this.update(expr) ?? this.unknown(expr);
    if (expr.kind === ExprKind.Call) return lowerCall(this, expr, type) ?? this.unknown(expr);
    if (expr.kind === ExprKind.Convert) {
      const { operand } = expr;
      if (operand.kind === ExprKind.Call && isPointer(operand.type))
        return lowerCall(this, operand, type) ?? this.unknown(expr);
      if (isPointer(operand.type)) {
        this.checkConversion(operand.type, type, position);
        return this.pointer(operand);
      }
      this.evaluate(operand);
      this.refuse(position, "an integer is made a pointer");
      return this.unknown(expr);
    }
    if (expr.kind === ExprKind.Builtin) this.builtin(expr);
    if (expr.kind === ExprKind.Builtin || (expr.kind === ExprKind.Integer && expr.value !== 0))
      this.refuse(position, "it is not known what this points at");
    if (
      expr.kind === ExprKind.Builtin ||
      expr.kind === ExprKind.Integer ||
      expr.kind === ExprKind.LabelAddress
    )
      return this.unknown(expr);
    const isElement = expr.kind === ExprKind.PointerAdd;
    const name = isElement ? `&${describe(expr.left, 1)}[${describe(expr.right)}]` : describe(expr);
    const result = this.temporary(type, name, Role.Borrow);
    if (expr.kind === ExprKind.AddressOf) {
      const { operand } = expr;
      const decays = operand.type.kind === TypeKind.Array && type.base.plain !== operand.type.plain;
      const object = this.place(operand);
      const place = decays ? object.followedBy(FIRST_ELEMENT) : object;
      this.add(position, (rules) => rules.lend(result, place, type.base));
    } else if (isBinaryOperator(expr)) {
      const { left, right } = expr;
      const [base] = this.unsequenced([left, right], (operand) =>
        operand === left ? this.dereference(left, position) : void this.evaluate(operand),
      );
      const step =
        expr.kind === ExprKind.PointerAdd ? this.stepOf(right, type) : this.stepOf(null, type);
      if (base) this.add(position, (rules) => rules.lend(result, base.displaced(step), type.base));
    } else this.into(result, expr);
    return result;
  }

  checkConversion(from: Type, to: Type, position: number): void {
    if (this.unit.shapes.mayConvert(from.base, to.base)) return;
    const isAlike = quoteType(from.plain) === quoteType(to.plain);
    const problem = isAlike
      ? "is converted to one with other annotations"
      : `is converted to ${quoteType(to)}`;
    this.refuse(position, `a pointer of type ${quoteType(from)} ${problem}`);
  }

  /** The place that a pointer points at, once it is known to be fit to follow. */
  dereference(expr: Expr, position: number): Place {
    let slot = this.pointer(expr);
    const followed = slot;
    this.add(position, (rules) => rules.follow(followed));
    if (slot.role === Role.Stored || this.witnesses !== null) {
      const borrow = this.temporary(slot.type, describe(expr), Role.Borrow);
      this.add(position, (rules) => rules.transfer(borrow, followed));
      this.witnesses?.push(borrow);
      if (slot.role === Role.Stored) slot = borrow;
    }
    return slot.place.pointee;
  }

  private unknown(expr: Expr): Slot {
    const result = this.temporary(expr.type, describe(expr), Role.Borrow);
    const holds = isNullPointer(expr) ? Holds.Null : Holds.Value;
    const cause =
      holds === Holds.Null ? { position: expr.position, message: "it is set to null here" } : null;
    this.add(expr.position, (rules) => rules.borrow(result, holds, STATIC_LOAN, cause));
    return result;
  }

  /** Which element an index picks matters only where the elements hold pointers. */
  private stepOf(written: Expr | null, pointer: Type): string {
    if (!this.unit.shapes.holdsPointers(pointer.base)) return FIRST_ELEMENT;
    let index = written;
    while (index?.kind === ExprKind.Convert && index.type.size >= index.operand.type.size)
      index = index.operand;
    if (index?.kind === ExprKind.Integer) return elementStep(index.value);
    const isSteady = index?.kind === ExprKind.Local && !index.local.isAddressTaken;
    return isSteady && index?.kind === ExprKind.Local
      ? elementStep(this.variable(index.local).place.root)
      : SOME_ELEMENT;
  }

  private variable(local: Local): Operand {
    let operand = this.variables.get(local);
    if (operand === undefined) {
      const { type, name, isAddressTaken, position } = local;
      const isBorrow = isPointer(type) && !isAddressTaken;
      const role = has(type, Ownership.Owned) ? Role.Owner : isBorrow ? Role.Borrow : Role.Stored;
      operand = {
        place: this.newLocal(type, name),
        type,
        role,
      };
      this.variables.set(local, operand);
      this.checkAnnotation(type, position);
    }
    return operand;
  }

  private newLocal(type: Type, name: string): Place {
    const fields = this.unit.shapes.fields(type).map(({ steps }) => steps.join(""));
    return new Place({ id: ++this.rootCount, kind: RootKind.Local, name, fields });
  }

  private checkAnnotation(type: Type, position: number): void {
    if (type.ownership === 0 || isPointer(type)) return;
    this.add(position, (rules) =>
      rules.complain("owner-unproved", `only a pointer can be annotated, not ${quoteType(type)}`),
    );
  }

  private endTemporaries(count: number, position: number): Step[] {
    const { isUnsafe, witnesses } = this;
    const ended = this.temporaries.splice(count);
    // A witness is needed until the operands that it stands among are all done.
    for (const kept of ended) if (witnesses?.includes(kept)) this.temporaries.push(kept);
    const gone = ended.filter((operand) => !witnesses?.includes(operand)).reverse();
    const run = (rules: Rules): void => {
      for (const { place, type, role } of gone)
        rules.end(
          place,
          role === Role.Borrow && isPointer(type) ? type.plain : type,
          "that nothing takes",
        );
    };
    return gone.length === 0 ? [] : [{ position, isUnsafe, run }];
  }

  private place(expr: Expr): Place {
    const { position, type } = expr;
    switch (expr.kind) {
      case ExprKind.Local: {
        const { place } = this.variable(expr.local);
        this.add(position, (rules) => rules.admit(place, type));
        return place;
      }
      case ExprKind.Global:
      case ExprKind.String:
        for (const problem of this.unit.mention(expr.global, this.isUnsafe))
          this.refuse(position, problem);
        return this.unit.statics.followedBy(`.${expr.global.symbol}`);
      case ExprKind.Dereference:
        return this.dereference(expr.operand, position);
      case ExprKind.Member: {
        const union = findUnion(expr.operand.type, expr.member.name);
        const place = this.place(expr.operand).followedBy(`.${expr.member.name}`);
        if (union === null || !this.unit.shapes.holdsPointers(union)) return place;
        this.refuse(position, "it is not known which member of this union is in use");
        this.add(position, (rules) => rules.trust(place, type));
        return place;
      }
      case ExprKind.Lane:
        this.evaluate(expr.right);
        return this.place(expr.left);
      case ExprKind.CompoundLiteral: {
        const literal = this.temporary(
          type,
          "",
          has(type, Ownership.Owned) ? Role.Owner : Role.Stored,
        );
        begin(this, literal, expr.initializer, position);
        return literal.place;
      }
      case ExprKind.Convert:
        if (isRecord(type)) return this.place(expr.operand);
        break;
      case ExprKind.Assign:
        return this.assign(expr).place;
      case ExprKind.Call:
        return (lowerCall(this, expr, type) ?? this.temporary(type, "")).place;
    }
    const result = this.temporary(type, describe(expr));
    const isChoice =
      expr.kind === ExprKind.Conditional ||
      expr.kind === ExprKind.Comma ||
      expr.kind === ExprKind.Statements;
    if (isChoice && isRecord(type)) this.into(result, expr);
    else this.evaluate(expr);
    return result.place;
  }

  private copyFields(target: Place, source: Place, type: Type, position: number): void {
    for (const field of this.unit.shapes.fields(type))
      this.add(position, (rules) => rules.transfer(slotOf(target, field), slotOf(source, field)));
  }

  private target(expr: Expr): Operand {
    if (expr.kind === ExprKind.Local) return this.variable(expr.local);
    return slotOf(this.place(expr), { steps: [], offset: 0, type: expr.type });
  }

  private assign({ left, right, position }: BinaryExpr): Operand {
    const { type } = left;
    const isTracked = this.unit.shapes.fields(type).length > 0;
    const held = isTracked ? this.temporary(type, describe(right)) : null;
    // The value moves out of where it was before the place is used, whichever is computed first.
    const [target] = this.unsequenced([left, right], (operand) => {
      if (operand === left) return this.target(left);
      if (held === null) this.evaluate(right);
      else this.into(held, right);
      return null;
    }) as [Operand, null];
    if (held !== null) {
      this.add(position, (rules) => rules.requireReachable(target.place));
      if (isPointer(type)) this.add(position, (rules) => rules.transfer(target, held));
      else this.copyFields(target.place, held.place, type, position);
    }
    this.noteChange(left);
    return target;
  }

  private update({ target: written, operand, isPostfix, position }: UpdateExpr): Slot | null {
    const [target] = this.unsequenced([written, operand], (each) =>
      each === written ? this.target(written) : void this.evaluate(each),
    );
    this.noteChange(written);
    const { type } = written;
    if (!target || !isPointer(type)) return null;
    if (target.role === Role.Owner)
      this.refuse(position, `the owner '${describe(written)}' is moved off its block`);
    const old = this.temporary(type, describe(written), Role.Borrow);
    const step = this.stepOf(null, type);
    this.add(position, (rules) => {
      rules.follow(target, "is advanced");
      rules.transfer(old, target);
      if (target.role === Role.Borrow)
        rules.lend(target, old.place.pointee.displaced(step), type.base);
    });
    return isPostfix ? old : target;
  }

  private noteChange(target: Expr): void {
    if (target.kind !== ExprKind.Local || !isInteger(target.type)) return;
    const { root } = this.variable(target.local).place;
    this.add(target.position, (rules) => rules.reindex(root));
  }

  private builtin(expr: Extract<Expr, { kind: ExprKind.Builtin }>): void {
    const { builtin, operands, position } = expr;
    for (const operand of operands) {
      const { type } = withoutConversions(operand);
      if (!isPointer(type) || builtin === Builtin.Prefetch)
        this.evaluate(withoutConversions(operand));
      else this.dereference(withoutConversions(operand), position);
      if (
        builtin >= Builtin.AtomicLoad &&
        isPointer(type) &&
        this.unit.shapes.holdsPointers(type.base)
      )
        this.refuse(position, "an atomic operation on a pointer is not tracked");
    }
    if (builtin === Builtin.Unreachable || builtin === Builtin.Trap) this.stop();
  }
}
