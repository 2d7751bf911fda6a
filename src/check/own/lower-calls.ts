/** Lowers calls in annotated code: by the callee's annotations, or by what is known of the C library. */
import { directCallee } from "../../front/c/check/calls.ts";
import { Ownership } from "../../front/c/tree/contract.ts";
import { Attribute, type Global } from "../../front/c/tree/declarations.ts";
import { type CallExpr, type Expr, ExprKind } from "../../front/c/tree/expressions.ts";
import { quoteType } from "../../front/c/types/spell.ts";
import { isConst, membersOf, Qualifier, type Type, TypeKind } from "../../front/c/types/type.ts";
import { annotated, qualified, withBase } from "../../front/c/types/variants.ts";
import { describe, isNullPointer } from "../flow/describe.ts";
import { CLOSE, FREE, type LibraryFunction, Role as LibraryRole, libraryName } from "../library.ts";
import { allocate, callFunction, type Operand, release, resize } from "./call-rules.ts";
import { Holds, joinRegions, STATIC_LOAN } from "./ledger.ts";
import type { Lowering } from "./lower.ts";
import { Role, type Slot, slotOf } from "./rules.ts";
import { has, isPointer, releaserOfHandle } from "./shapes.ts";

const OWNED_OR_NULL = Ownership.Owned | Ownership.Nullable;

/** `wanted` is the type that the result is converted to. Gives the result, if it holds pointers. */
export function lowerCall(lowering: Lowering, call: CallExpr, wanted: Type): Operand | null {
  const callee = directCallee(call.callee);
  const known = callee === null ? undefined : lowering.unit.libraryFunction(callee);
  const attributes = callee?.attributes ?? 0;
  if ((attributes & Attribute.ReturnsTwice) !== 0)
    lowering.refuse(call.position, "a second return is not followed");
  const result =
    callee === null || known === undefined
      ? lowerOwnCall(lowering, call, callee)
      : new LibraryCall(lowering, call, callee, wanted).lower(known);
  if (known === undefined && isPointer(wanted))
    lowering.checkConversion(call.type, wanted, call.position);
  if ((attributes & Attribute.NoReturn) !== 0) lowering.stop();
  return result;
}

function lowerOwnCall(lowering: Lowering, call: CallExpr, callee: Global | null): Operand | null {
  const { unit, isUnsafe } = lowering;
  const { position } = call.callee;
  const { parameters, base, hasPrototype } = call.callee.type.base;
  const name = `'${describe(call.callee) || "the function"}'`;
  if (callee === null) lowering.dereference(call.callee, position);
  else for (const problem of unit.mention(callee, isUnsafe)) lowering.refuse(position, problem);
  const args = lowering.unsequenced(call.operands, (operand, index) => {
    const type = parameters.at(index) ?? variableArgumentType(operand);
    if (unit.shapes.fields(type).length === 0) {
      lowering.evaluate(operand);
      return [];
    }
    if (!hasPrototype) lowering.refuse(position, `${name} has no prototype`);
    const argument = lowering.temporary(type, describe(operand));
    lowering.into(argument, operand);
    return [argument];
  });
  const result =
    unit.shapes.fields(base).length > 0 ? lowering.temporary(base, describe(call)) : null;
  lowering.add(position, (rules) => callFunction(rules, name, args.flat(), result));
  return result;
}

/** A pointer among the variable arguments is lent, to be read. */
function variableArgumentType(operand: Expr): Type {
  const { type } = operand;
  if (!isPointer(type)) return type;
  const lent = withBase(type.plain, qualified(type.base, Qualifier.Const));
  return annotated(lent, isNullPointer(operand) ? Ownership.Nullable : 0);
}

/** The argument as it was before it became a `void *`. */
function beforeConversion(operand: Expr): Expr {
  const isErased = operand.kind === ExprKind.Convert && operand.type.base.kind === TypeKind.Void;
  return isErased && isPointer(operand.operand.type) ? beforeConversion(operand.operand) : operand;
}

class LibraryCall {
  private readonly function: string;
  private readonly name: string;
  private readonly position: number;

  constructor(
    private readonly lowering: Lowering,
    private readonly call: CallExpr,
    private readonly callee: Global,
    private readonly wanted: Type,
  ) {
    this.function = libraryName(callee.name);
    this.name = `'${this.function}'`;
    this.position = call.callee.position;
  }

  lower(known: LibraryFunction): Operand | null {
    const { role, releaser } = known;
    const lacksArgument = role >= LibraryRole.Releases && this.call.operands.length === 0;
    if (releaser === CLOSE || lacksArgument || role < LibraryRole.Acquires)
      return this.borrow(known);
    if (role === LibraryRole.Releases) this.release(releaser);
    else if (role === LibraryRole.Resizes) return this.resize();
    else if (role === LibraryRole.Acquires || role === LibraryRole.Adopts)
      return this.acquire(known);
    else {
      this.refuse(`what ${this.name} allocates is not tracked`);
      return this.borrow(known);
    }
    return null;
  }

  private refuse(problem: string): void {
    this.lowering.refuse(this.position, problem);
  }

  /** Lends the arguments from `first` on. Gives those that are pointers. */
  private lendArguments(known: LibraryFunction | null, first = 0): Slot[] {
    const { lowering, call, name } = this;
    const { parameters } = call.callee.type.base;
    const nonNull = (known?.nonNull ?? 0) | this.callee.contract.nonNull;
    const lent = lowering.unsequenced(call.operands.slice(first), (written, at) => {
      const index = first + at;
      const operand = beforeConversion(written);
      const mayBeNull = index >= parameters.length || ((nonNull >> index) & 1) === 0;
      if (!isPointer(operand.type) || (isNullPointer(operand) && mayBeNull)) {
        lowering.evaluate(operand);
        return [];
      }
      const parameter = parameters.at(index);
      const isOnlyRead =
        parameter === undefined ? this.function.endsWith("printf") : isConst(parameter.base);
      if (
        !isOnlyRead &&
        lowering.unit.shapes.holdsPointers(operand.type.base) &&
        !this.clearsOneObject()
      )
        this.refuse(`${name} may overwrite the pointers in '${describe(operand)}'`);
      const argument = lowering.temporary(operand.type.plain, describe(operand));
      lowering.into(argument, operand);
      return [argument];
    });
    lowering.add(this.position, (rules) => {
      for (const argument of lent.flat()) rules.follow(argument, `is passed to ${name}`);
    });
    return lent.flat();
  }

  private clearsOneObject(): boolean {
    const [pointer, byte, size] = this.call.operands;
    if (this.function !== "memset" || this.call.operands.length !== 3) return false;
    return constantOf(byte) === 0 && constantOf(size) === beforeConversion(pointer).type.base.size;
  }

  private borrow(known: LibraryFunction): Operand | null {
    const { lowering, call, position, wanted } = this;
    const lent = this.lendArguments(known);
    if (this.clearsOneObject() && lent.length > 0) {
      const [{ place, type }] = lent;
      lowering.add(position, (rules) => {
        const cause = rules.because("it is set to null here");
        for (const field of rules.shapes.fields(type.base))
          rules.write(slotOf(place.pointee, field), Holds.Null, cause);
      });
    }
    if (!isPointer(call.type)) return null;
    if (wanted !== call.type) lowering.checkConversion(call.type, wanted, position);
    const { role } = known;
    const isWithinFirst = role === LibraryRole.ReturnsFirst || role === LibraryRole.Finds;
    const mayBeNull = role !== LibraryRole.Borrows && role !== LibraryRole.ReturnsFirst;
    const result = lowering.temporary(call.type.plain, describe(call));
    lowering.add(position, (rules) => {
      const { ledger } = rules;
      const sources = isWithinFirst
        ? lent.slice(0, 1)
        : lent.filter(({ type }) => releaserOfHandle(type.base) !== "");
      const regions = joinRegions(
        sources.flatMap(({ place }) => ledger.regionsOf(ledger.resolve(place.pointee))),
      );
      const holds = mayBeNull ? Holds.Value | Holds.Null : Holds.Value;
      rules.borrow(
        result,
        holds,
        { ...STATIC_LOAN, regions },
        rules.because(`it comes from ${this.name}`),
      );
    });
    return result;
  }

  private newOwner(): Slot {
    const type = isPointer(this.wanted) ? this.wanted : this.call.type;
    return this.lowering.temporary(annotated(type.plain, OWNED_OR_NULL), describe(this.call));
  }

  private acquire(known: LibraryFunction): Operand {
    const { lowering, name } = this;
    this.lendArguments(known);
    const result = this.newOwner();
    const { base } = result.type;
    if ((releaserOfHandle(base) || FREE) !== known.releaser)
      this.refuse(`what ${name} gives is not tracked as ${quoteType(result.type)}`);
    const isZeroed = this.function === "calloc";
    const fields = lowering.unit.shapes.fields(base);
    const isWhole = isZeroed && fields.every(({ type }) => has(type, Ownership.Nullable));
    const isSingle = this.allocatesOne(base);
    if (lowering.unit.shapes.holdsPointers(base) && !isSingle && !isWhole)
      this.refuse(
        `the pointers in an array from ${name} are tracked only if they are NULLABLE, and it is 'calloc'`,
      );
    else if (!isSingle && lowering.unit.shapes.holdsOwners(base))
      this.refuse("it cannot be proved that every owner in an array is released");
    const holds = !isSingle ? null : isZeroed ? Holds.Null : Holds.Nothing;
    lowering.add(this.position, (rules) => allocate(rules, result, holds, name));
    return result;
  }

  private allocatesOne(type: Type): boolean {
    const last = membersOf(type).at(-1)?.type;
    if (last?.kind === TypeKind.Array && last.length <= 0) return true;
    const sizes = this.call.operands.slice(this.function === "calloc" ? 0 : -1).map(constantOf);
    return sizes.reduce((product, size) => product * size, 1) === type.size;
  }

  private release(releaser: string): void {
    const { lowering, name } = this;
    const operand = beforeConversion(this.call.operands[0]);
    const { base } = operand.type;
    const needed = releaserOfHandle(base) || FREE;
    if (needed !== releaser)
      this.refuse(`${quoteType(operand.type)} is released by ${name}, but needs '${needed}'`);
    else if (needed === FREE && base.tag?.isComplete === false)
      this.refuse(`the members of ${quoteType(base)} are hidden, and may be owners`);
    const owner = lowering.temporary(
      annotated(operand.type.plain, OWNED_OR_NULL),
      describe(operand),
    );
    lowering.into(owner, operand);
    this.lendArguments(null, 1);
    lowering.add(this.position, (rules) => {
      if (releaser !== FREE) rules.follow(owner, `is passed to ${name}`);
      release(rules, owner, name);
    });
  }

  private resize(): Operand {
    const { lowering, name } = this;
    const operand = beforeConversion(this.call.operands[0]);
    this.lendArguments(null, 1);
    const old = lowering.pointer(operand);
    const result = this.newOwner();
    const isData = ({ base }: Type): boolean =>
      !lowering.unit.shapes.holdsPointers(base) && releaserOfHandle(base) === "";
    if (!isData(operand.type) || !isData(result.type))
      this.refuse(`the pointers in what ${name} moves are not tracked`);
    lowering.add(this.position, (rules) => {
      if (old.role === Role.Owner) resize(rules, old, result);
      else {
        rules.transfer(result, old);
        rules.takeEntries(result.place);
        allocate(rules, result, null, name);
      }
    });
    return result;
  }
}

/** NaN for what is no constant. */
function constantOf(expr: Expr): number {
  return expr.kind === ExprKind.Integer ? Number(expr.value) : Number.NaN;
}
