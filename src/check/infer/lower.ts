/** Lowers a function's expressions to a routine. A struct value is its address. */
import { directCallee } from "../../front/c/check/calls.ts";
import { Builtin } from "../../front/c/tree/builtin.ts";
import {
  Attribute,
  type FunctionDefinition,
  type Global,
  type Initializer,
  type Local,
} from "../../front/c/tree/declarations.ts";
import {
  type BinaryExpr,
  type BuiltinExpr,
  type CallExpr,
  type Expr,
  ExprKind,
  isBinaryOperator,
  type UnaryExpr,
  type UpdateExpr,
} from "../../front/c/tree/expressions.ts";
import type {
  AsmStatement,
  DeclareStatement,
  SwitchStatement,
} from "../../front/c/tree/statements.ts";
import { isConst, isInteger, type Type, TypeKind } from "../../front/c/types/type.ts";
import type { SourceMap } from "../../source/source-map.ts";
import { isTruthValue } from "../flow/builder.ts";
import {
  describe,
  describePointer,
  isNullPointer,
  quote,
  withoutConversions,
} from "../flow/describe.ts";
import { Block } from "../flow/graph.ts";
import { Emitter, isInRegister, type Place } from "./emitter.ts";
import { isAggregate, rangeOf } from "./layout.ts";
import {
  type Argument,
  type Entity,
  type Instruction,
  NO_REGISTER,
  Op,
  type Operand,
  Passing,
  Range,
  type Routine,
  type RoutineBlock,
  type Test,
  TestKind,
} from "./routine.ts";

export interface UnitContext {
  readonly sources: SourceMap;
  entityOf(global: Global): Entity;
}

const NO_CASES: Test["cases"] = [];

export function lowerRoutine(
  global: Global,
  definition: FunctionDefinition,
  unit: UnitContext,
): Routine {
  return new Lowering(definition, unit).lower(global);
}

class Lowering extends Emitter {
  private readonly callees = new Set<Entity>();
  /** The register that points at where a struct is to be returned. */
  private resultPlace = NO_REGISTER;

  constructor(
    definition: FunctionDefinition,
    private readonly unit: UnitContext,
  ) {
    super(definition);
  }

  lower({ type, name }: Global): Routine {
    const { parameters: passed, locals } = this.definition;
    const parameters = passed.map((local) => rangeOf(local.type));
    for (const local of passed) this.bind(local);
    if (isAggregate(type.base)) {
      this.resultPlace = this.height++;
      parameters.push(Range.Unsigned);
    }
    for (const local of locals) {
      if (local.name === "" && isInRegister(local) && !this.variables.has(local)) this.bind(local);
    }
    this.start(this.current);
    for (const [register, local] of passed.entries()) {
      if (isInRegister(local) || isAggregate(local.type)) continue;
      this.variables.delete(local);
      this.store(this.placeOfLocal(local), local.type, register, local.position, local.name);
    }
    this.buildBody();
    const { blocks, heights, bindings, constants } = this;
    const { sources } = this.unit;
    const callees = [...this.callees];
    return {
      sources,
      isMain: name === "main",
      blocks,
      heights,
      bindings,
      parameters,
      constants,
      callees,
    };
  }

  protected discard(expr: Expr): void {
    const { height } = this;
    const inner = withoutConversions(expr);
    if (inner.kind === ExprKind.Call) this.call(inner, false);
    else this.value(inner);
    this.sweep(height, inner.position);
    this.height = height;
  }

  protected test(condition: Expr, construct: number): Test {
    const isComparison =
      condition.kind >= ExprKind.Equal && condition.kind <= ExprKind.GreaterEqual;
    const compares = isComparison && "left" in condition;
    const written = compares ? [condition.left, condition.right] : [condition];
    const isReversed =
      compares && condition.kind <= ExprKind.NotEqual && isNullPointer(condition.left);
    const [left, right = null] = isReversed ? written.reverse() : written;
    const operator = compares ? condition.kind : ExprKind.NotEqual;
    const { height } = this;
    const isNullTest =
      left.type.kind === TypeKind.Pointer && (right === null || isNullPointer(right));
    const operands = [
      this.value(left),
      right === null || isNullTest ? this.constant(0) : this.value(right),
    ];
    this.height = height;
    const isSwapped = operator === ExprKind.Greater || operator === ExprKind.LessEqual;
    const [first, second] = isSwapped ? operands.reverse() : operands;
    const subject = quote(
      describe(isNullTest ? left : condition),
      isNullTest ? "the pointer" : "the condition",
    );
    const verdicts = isNullTest ? ["not null", "null"] : ["true", "false"];
    if (isNullTest && operator === ExprKind.Equal) verdicts.reverse();
    return {
      kind: testKindOf(operator),
      first,
      second,
      isUnsigned: isInteger(left.type) && !left.type.isSigned,
      doubtsPointer:
        isNullTest && !this.isInMacro(construct) && !this.isInMacro(condition.position),
      isInMacro: this.isInMacro(construct),
      cases: NO_CASES,
      position: condition.position,
      ifTrue: `assuming that ${subject} is ${verdicts[0]}`,
      ifFalse: `assuming that ${subject} is ${verdicts[1]}`,
    };
  }

  protected select({ value, cases, position }: SwitchStatement): Test {
    const subject = quote(describe(value), "the value");
    const { height } = this;
    const first = this.value(value);
    this.height = height;
    return {
      kind: TestKind.Switch,
      first,
      second: this.constant(0),
      isUnsigned: false,
      doubtsPointer: false,
      isInMacro: this.isInMacro(position),
      cases: cases.map(({ low, high }) => [Number(low), Number(high)]),
      position,
      ifTrue: `assuming that ${subject} is `,
      ifFalse: `assuming that ${subject} matches no case`,
    };
  }

  protected declare({ local, initializer, position }: DeclareStatement): void {
    if (isInRegister(local) && local.name !== "") this.bind(local);
    const { height } = this;
    if (!isInRegister(local)) this.markLife(Op.Begin, local, position);
    if (initializer !== null) this.initialize(local, initializer, position);
    else if (isInRegister(local)) this.add(Op.Unknown, position).result = this.registerOf(local);
    if (initializer !== null) this.sweep(height, position);
    this.height = height;
  }

  protected assembly({ inputs, outputs, position }: AsmStatement): void {
    for (const { expr } of inputs) this.add(Op.Escape, position, this.value(expr));
    for (const { expr } of outputs) {
      this.add(Op.Escape, position, this.value(expr));
      this.assign(expr, this.compute(Op.Unknown, expr).result, position);
    }
  }

  protected returnFrom(value: Expr | null, position: number): void {
    let result = this.constant(0);
    if (value !== null && isAggregate(value.type) && this.resultPlace !== NO_REGISTER) {
      const place = { base: this.resultPlace, offset: 0, size: value.type.size, name: "" };
      this.store(place, value.type, this.value(value), position, "");
    } else if (value !== null) {
      result = this.compute(Op.Copy, value, this.value(value)).result;
    }
    this.isReturning = true;
    this.leaveFunction(position);
    this.isReturning = false;
    const instruction = this.add(Op.Return, position, result);
    instruction.isPointer = value?.type.kind === TypeKind.Pointer;
    if (value !== null && instruction.isPointer) instruction.name = describePointer(value);
  }

  private isInMacro(position: number): boolean {
    return this.unit.sources.expansionAt(position) !== undefined;
  }

  private place(expr: Expr): Place {
    const { size } = expr.type;
    switch (expr.kind) {
      case ExprKind.Local:
        return this.placeOfLocal(expr.local);
      case ExprKind.CompoundLiteral:
        this.markLife(Op.Begin, expr.local, expr.position);
        this.initialize(expr.local, expr.initializer, expr.position);
        return this.placeOfLocal(expr.local);
      case ExprKind.Global:
      case ExprKind.String: {
        const instruction = this.compute(Op.Global, expr);
        instruction.entity = this.unit.entityOf(expr.global);
        if (instruction.entity.isFunction) this.callees.add(instruction.entity);
        return { base: instruction.result, offset: 0, size, name: "" };
      }
      case ExprKind.Dereference:
        return {
          base: this.value(expr.operand),
          offset: 0,
          size,
          name: describePointer(expr.operand),
        };
      case ExprKind.Member: {
        const { base, offset, name } = this.place(expr.operand);
        const start = offset + expr.member.offset;
        const { bitField } = expr.member;
        if (bitField === null) return { base, offset: start, size, name };
        return { base, offset: start + bitField.shift / 8, size: bitField.width / 8, name };
      }
      case ExprKind.Lane: {
        const { base, offset, name } = this.place(expr.left);
        const lane = this.compute(Op.Index, expr, base, this.value(expr.right));
        lane.number = size;
        return { base: lane.result, offset, size, name };
      }
      default:
        return { base: this.value(expr), offset: 0, size, name: "" };
    }
  }

  private assign(target: Expr, value: Operand, position: number): void {
    if (target.kind === ExprKind.Local && isInRegister(target.local))
      this.copyTo(target.local, value, position);
    else this.store(this.place(target), target.type, value, position, describe(target));
  }

  private initialize(local: Local, { zeroFill, entries }: Initializer, position: number): void {
    if (isInRegister(local)) {
      this.copyTo(
        local,
        entries.length === 0 ? this.constant(0) : this.value(entries[0].value),
        position,
      );
      return;
    }
    const whole = this.placeOfLocal(local);
    if (zeroFill) this.access(this.add(Op.Zero, position, whole.base), whole, local.type);
    const { height } = this;
    for (const { offset, bitField, value } of entries) {
      const size = bitField === null ? value.type.size : bitField.width / 8;
      const place = { ...whole, offset: offset + (bitField?.shift ?? 0) / 8, size };
      const name = isAggregate(local.type) ? "" : local.name;
      this.store(place, value.type, this.value(value), value.position, name);
      this.height = height;
    }
  }

  private value(expr: Expr): Operand {
    const { type, position } = expr;
    if (isTruthValue(expr)) return this.truthValue(expr);
    switch (expr.kind) {
      case ExprKind.Integer:
        return isNullPointer(expr)
          ? this.compute(Op.Null, expr).result
          : this.constant(Number(expr.value));
      case ExprKind.Local:
        if (isInRegister(expr.local)) return this.registerOf(expr.local);
        return this.read(expr);
      case ExprKind.CompoundLiteral:
        if (!isInRegister(expr.local)) return this.read(expr);
        this.initialize(expr.local, expr.initializer, position);
        return this.registerOf(expr.local);
      case ExprKind.Global:
      case ExprKind.String:
      case ExprKind.Dereference:
      case ExprKind.Member:
      case ExprKind.Lane:
        return this.read(expr);
      case ExprKind.AddressOf:
        return this.addressOf(this.place(expr.operand), expr);
      case ExprKind.Convert:
        return this.convert(expr);
      case ExprKind.Negate:
      case ExprKind.Complement: {
        const from = this.constant(expr.kind === ExprKind.Negate ? 0 : -1);
        return this.operate(ExprKind.Subtract, expr, from, this.value(expr.operand)).result;
      }
      case ExprKind.Assign: {
        const value = this.value(expr.right);
        const last = this.current.steps.at(-1);
        if (last?.result === value && isBinaryOperator(withoutConversions(expr.right)))
          last.isUnsteady = true;
        this.assign(expr.left, value, position);
        return value;
      }
      case ExprKind.Update:
        return this.update(expr);
      case ExprKind.Conditional: {
        const result = this.height++;
        this.conditional(expr, (arm) => this.evaluateInto(result, arm));
        return result;
      }
      case ExprKind.Comma:
        for (const effect of expr.effects) this.discard(effect);
        return this.value(expr.value);
      case ExprKind.Statements: {
        const { binding } = this;
        const result = this.compute(Op.Unknown, expr).result;
        this.statementExpression(expr, (value) => {
          if (isAggregate(type)) this.add(Op.Copy, position, this.copyOf(value)).result = result;
          else this.evaluateInto(result, value);
        });
        this.binding = binding;
        this.height = result + 1;
        return result;
      }
      case ExprKind.Call:
        return this.call(expr, true);
      case ExprKind.Builtin:
        return this.builtin(expr);
      default:
        return isBinaryOperator(expr) ? this.binary(expr) : this.compute(Op.Unknown, expr).result;
    }
  }

  private read(expr: Expr): Operand {
    const place = this.place(expr);
    const { type, position } = expr;
    if (type.kind === TypeKind.Void || type.kind === TypeKind.Function) return place.base;
    if (!isAggregate(type)) return this.load(place, type, position);
    this.access(this.add(Op.Touch, position, place.base), place, type);
    return this.addressOf(place, expr);
  }

  private evaluateInto(result: number, expr: Expr): void {
    const { height } = this;
    this.add(Op.Copy, expr.position, this.value(expr)).result = result;
    this.height = height;
  }

  private truthValue(condition: Expr): Operand {
    const result = this.height++;
    const join: RoutineBlock = new Block();
    for (const [index, block] of this.fork(condition, condition.position).entries()) {
      this.height = result + 1;
      this.start(block);
      this.add(Op.Copy, condition.position, this.constant(1 - index)).result = result;
      this.jump(join);
    }
    this.start(join);
    return result;
  }

  private convert(expr: UnaryExpr): Operand {
    const { type: to, operand, position } = expr;
    const from = operand.type;
    if (to.kind === TypeKind.Bool && from.kind !== TypeKind.Bool) return this.truthValue(operand);
    const value = this.value(operand);
    if (to.kind === TypeKind.Void || (to.kind === from.kind && !isInteger(to))) return value;
    // An address that has become a number can be hidden anywhere.
    if (from.kind === TypeKind.Pointer) this.add(Op.Escape, position, value);
    const isExact = (type: Type): boolean => isInteger(type) || type.kind === TypeKind.Pointer;
    if (!isExact(from) || !isExact(to)) return this.compute(Op.Unknown, expr).result;
    const keepsSign = to.isSigned === from.isSigned || (to.isSigned && to.size > from.size);
    return keepsSign && to.size >= from.size ? value : this.compute(Op.Convert, expr, value).result;
  }

  private binary(expr: BinaryExpr): Operand {
    const spine: BinaryExpr[] = [];
    let leftmost: Expr = expr;
    for (; isBinaryOperator(leftmost) && !isTruthValue(leftmost); leftmost = leftmost.left)
      spine.push(leftmost);
    let value = this.value(leftmost);
    for (const node of spine.reverse())
      value = this.operate(node.kind, node, value, this.value(node.right)).result;
    return value;
  }

  private operate(
    operator: ExprKind,
    expr: Pick<Expr, "type" | "position">,
    left: Operand,
    right: Operand,
  ): Instruction {
    const { type } = expr;
    const isIndex = type.kind === TypeKind.Pointer;
    const op = isIndex ? Op.Index : isInteger(type) ? Op.Arithmetic : Op.Unknown;
    const instruction = this.compute(op, expr, left, right);
    const scale = Math.max(type.base.size, 1) * (operator === ExprKind.PointerSubtract ? -1 : 1);
    instruction.number = isIndex ? scale : operator;
    return instruction;
  }

  private update(expr: UpdateExpr): Operand {
    const { target, position } = expr;
    const operand = this.value(expr.operand);
    const local =
      target.kind === ExprKind.Local && isInRegister(target.local) ? target.local : null;
    const place = local === null ? this.place(target) : null;
    const old =
      place === null
        ? this.compute(Op.Copy, target, this.value(target)).result
        : this.load(place, target.type, position);
    const step = this.operate(expr.operator, { type: target.type, position }, old, operand);
    step.isUnsteady = true;
    if (place !== null) this.store(place, target.type, step.result, position, "");
    else this.assign(target, step.result, position);
    return expr.isPostfix ? old : step.result;
  }

  /** The address of a copy of a struct. */
  private copyOf(expr: Expr): Operand {
    const value = this.value(expr);
    const base = this.compute(Op.Temporary, expr).result;
    this.store(
      { base, offset: 0, size: expr.type.size, name: "" },
      expr.type,
      value,
      expr.position,
      "",
    );
    return base;
  }

  private call(expr: CallExpr, isUsed: boolean): Operand {
    const direct = directCallee(expr.callee);
    const entity = direct === null ? null : this.unit.entityOf(direct);
    const callee = entity === null ? this.value(expr.callee) : 0;
    const { parameters, hasPrototype } = expr.callee.type.base;
    const nonNull = (direct?.contract.nonNull ?? 0) | (entity?.library?.nonNull ?? 0);
    const args = expr.operands.map((operand, index): Argument => {
      if (isAggregate(operand.type))
        return {
          operand: this.copyOf(operand),
          passing: Passing.Pointer | Passing.Constant,
          name: "",
          size: 0,
        };
      const isFixed = index < parameters.length;
      let passing = passingOf(isFixed ? parameters[index] : operand.type, isFixed || !hasPrototype);
      if (passing !== 0 && isFixed && ((nonNull >> Math.min(index, 31)) & 1) !== 0)
        passing |= Passing.NonNull;
      return {
        operand: this.value(operand),
        passing,
        name: describePointer(operand),
        size: operand.type.base.size,
      };
    });
    const place = isAggregate(expr.type) ? this.compute(Op.Temporary, expr).result : NO_REGISTER;
    if (place !== NO_REGISTER)
      args.push({ operand: place, passing: Passing.Pointer, name: "", size: 0 });
    const { position } = entity === null ? expr : expr.callee;
    const instruction = this.compute(Op.Call, { type: expr.type, position }, callee);
    instruction.entity = entity;
    instruction.args = args;
    instruction.name = entity === null ? describePointer(expr.callee) : entity.name;
    instruction.number = Number(isUsed);
    if (entity !== null) this.callees.add(entity);
    if (direct !== null && (direct.attributes & Attribute.NoReturn) !== 0) this.stop();
    return place === NO_REGISTER ? instruction.result : place;
  }

  private builtin(expr: BuiltinExpr): Operand {
    const { builtin, operands, position } = expr;
    if (builtin === Builtin.IsConstant) return this.constant(0);
    const values = operands.map((operand) => this.value(operand));
    if (builtin === Builtin.Expect) return values[0];
    if (builtin === Builtin.Alloca) return this.compute(Op.Temporary, expr).result;
    if (builtin === Builtin.Unreachable || builtin === Builtin.Trap) this.stop();
    for (const [index, { type }] of operands.entries()) {
      if (type.kind !== TypeKind.Pointer || builtin === Builtin.Prefetch) continue;
      const isStored = index > 0 && builtin >= Builtin.AtomicStore;
      this.add(isStored ? Op.Escape : Op.Blur, position, values[index]);
    }
    return this.compute(Op.Unknown, expr).result;
  }
}

function testKindOf(operator: ExprKind): TestKind {
  if (operator === ExprKind.Equal) return TestKind.Equal;
  if (operator === ExprKind.NotEqual) return TestKind.NotEqual;
  return operator === ExprKind.Less || operator === ExprKind.Greater
    ? TestKind.Less
    : TestKind.NotLess;
}

function passingOf(type: Type, isFixed: boolean): number {
  if (type.kind !== TypeKind.Pointer) return 0;
  const { base } = type;
  const isString = isInteger(base) && base.size === 1;
  return (
    Passing.Pointer |
    (isConst(base) ? Passing.Constant : 0) |
    (base.kind === TypeKind.Void ? Passing.Untyped : 0) |
    (isFixed || isString ? 0 : Passing.Incidental)
  );
}
