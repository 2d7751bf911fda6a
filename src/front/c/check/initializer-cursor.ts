/**
 * The "current object" of C17 6.7.9: which part of an aggregate the next value in one pair of
 * braces initialises. Where inner braces are left out, or designators lead inward, the cursor
 * holds a stack of the aggregates that it has entered.
 */
import { globalExpr, integerExpr } from "../tree/build.ts";
import { type Expr, ExprKind, type Integer } from "../tree/expressions.ts";
import { compatibleUnqualified } from "../types/compatible.ts";
import { quoteType } from "../types/spell.ts";
import { type BitField, isRecord, membersOf, type Type, TypeKind, UNKNOWN } from "../types/type.ts";
import { findMember } from "./access.ts";
import { convertAsIfAssigned, Purpose } from "./assignment.ts";
import type { Checker } from "./checker.ts";
import { isInvalid } from "./conversions.ts";
import { convert, isConstant } from "./fold.ts";
import type { InitializerBuilder } from "./initializer-builder.ts";
import { stringLiteral } from "./strings.ts";

interface Level {
  readonly type: Type;
  readonly offset: number;
  /** How many elements or members there are. */
  readonly count: number;
  index: number;
  readonly outer: Level | null;
}

/** The most elements that an initialiser can give an array without a length. */
const LONGEST_OPEN_ARRAY = 2 ** 30 - 1;

export function isAggregate(type: Type): boolean {
  return type.kind === TypeKind.Array || type.kind === TypeKind.Vector || isRecord(type);
}

function enterLevel(type: Type, offset: number, outer: Level | null): Level {
  let count =
    type.kind === TypeKind.Array || type.kind === TypeKind.Vector
      ? type.length
      : membersOf(type).length;
  if (count === UNKNOWN) count = type.sizeVariable === null ? LONGEST_OPEN_ARRAY : 0;
  return { type, offset, count, index: 0, outer };
}

/** Whether a string literal is the value of this array, and not of its first element. */
export function takesString(type: Type, expr: Expr): boolean {
  if (expr.kind !== ExprKind.String || type.kind !== TypeKind.Array) return false;
  return type.base.kind === TypeKind.Integer;
}

/** Whether a value is for the whole of an aggregate, and not for its first part. */
function takesWhole(type: Type, expr: Expr): boolean {
  if (type.kind === TypeKind.Array) return takesString(type, expr) || isInvalid(expr);
  if (type.kind === TypeKind.Vector && expr.type.kind === TypeKind.Vector) return true;
  return compatibleUnqualified(type, expr.type);
}

/** Whether the member at `offset` ends every struct around it, so that it overlaps no later one. */
function isTrailing(type: Type, offset: number): boolean {
  if (type.size === UNKNOWN) return offset === 0;
  const members = membersOf(type);
  const candidates = type.kind === TypeKind.Union ? members : members.slice(-1);
  return candidates.some((member) => isTrailing(member.type, offset - member.offset));
}

/** Notes that an array without a length has at least `length` elements. */
function growOpenArray(
  checker: Checker,
  builder: InitializerBuilder,
  array: Type,
  offset: number,
  length: number,
  position: number,
): void {
  if (array !== builder.type && (length === 1 || builder.openLength === 0)) {
    if (!builder.isStatic) {
      checker.error(position, "a flexible array member can be initialized only in a static object");
    } else if (!isTrailing(builder.type, offset)) {
      checker.error(position, "a flexible array member cannot be initialized in a nested context");
    }
  }
  if (length <= builder.openLength) return;
  builder.openLength = length;
  builder.openEnd = offset + length * array.base.size;
}

function storeArray(
  checker: Checker,
  builder: InitializerBuilder,
  type: Type,
  offset: number,
  expr: Expr,
): void {
  const { position } = expr;
  if (isInvalid(expr)) return;
  const isLiteral = expr.kind === ExprKind.Global && expr.global.name === "";
  const isCopy = isLiteral && compatibleUnqualified(type, expr.type);
  if (expr.kind !== ExprKind.String && !(isLiteral && isCopy)) {
    checker.error(position, "array initializer must be an initializer list or string literal");
    return;
  }
  if (!isCopy && (!takesString(type, expr) || type.base.size !== expr.type.base.size)) {
    const message = `cannot initialize ${quoteType(type)} with a string of ${quoteType(expr.type.base)}`;
    checker.error(position, message);
    return;
  }
  const given = expr.type.length;
  if (type.length === UNKNOWN) growOpenArray(checker, builder, type, offset, given, position);
  else if (given - 1 > type.length) {
    const message = "initializer-string for char array is too long";
    checker.diagnostics.warning("excess-initializers", position, message);
  }
  const length = type.length === UNKNOWN ? given : Math.min(given, type.length);
  builder.clear(offset, type.size);
  if (length === 0 || (expr.kind !== ExprKind.String && expr.kind !== ExprKind.Global)) return;
  const fitted = checker.types.arrayOf(expr.type.base, length);
  builder.store(offset, null, globalExpr(expr.global, position, fitted));
}

/** The conversion of a `constexpr` object's initialiser must not change its value. */
function checkExactValue(checker: Checker, written: Expr, converted: Expr): void {
  const { position, type } = converted;
  if (type.kind === TypeKind.Pointer && !isConstant(converted)) {
    checker.error(position, "a constexpr pointer must be null");
  }
  if (!isConstant(written) || !isConstant(converted)) return;
  const back =
    written.kind === ExprKind.Integer && converted.kind === ExprKind.Integer
      ? converted
      : convert(converted, written.type);
  const encodingOf = (constant: Expr): Integer | null =>
    constant.kind === ExprKind.Integer
      ? constant.value
      : constant.kind === ExprKind.Float
        ? constant.bits
        : null;
  if (encodingOf(back) === encodingOf(written)) return;
  checker.error(
    position,
    `the value of a constexpr initializer is not exactly representable in ${quoteType(type)}`,
  );
}

/** Initialises a whole object, or part of one, from an expression. */
export function storeValue(
  checker: Checker,
  builder: InitializerBuilder,
  type: Type,
  offset: number,
  bitField: BitField | null,
  expr: Expr,
): void {
  if (type.kind === TypeKind.Array) {
    storeArray(checker, builder, type, offset, expr);
    return;
  }
  const value = convertAsIfAssigned(checker, expr, type, Purpose.Initializing);
  if (builder.isConstexpr) checkExactValue(checker, expr, value);
  builder.store(offset, bitField, value);
}

export class InitializerCursor {
  // The part that `focus` found.
  type: Type;
  offset: number;
  bitField: BitField | null = null;

  private readonly root: Level;
  private level: Level;

  constructor(
    private readonly checker: Checker,
    private readonly builder: InitializerBuilder,
    type: Type,
    offset: number,
  ) {
    this.type = type;
    this.offset = offset;
    this.root = enterLevel(type, offset, null);
    this.level = this.root;
  }

  /** Finds the next part; returns false if there is none left. */
  focus(position: number): boolean {
    while (this.level.index >= this.level.count) {
      if (this.level.outer === null) return false;
      this.level = this.level.outer;
      this.advance();
    }
    const { type, offset, index } = this.level;
    if (isRecord(type)) {
      const member = membersOf(type)[index];
      this.type = member.type;
      this.offset = offset + member.offset;
      this.bitField = member.bitField;
      if (type.kind === TypeKind.Union) this.chooseUnionMember();
    } else {
      this.type = type.base;
      this.offset = offset + index * type.base.size;
      this.bitField = null;
      if (type.length === UNKNOWN) {
        growOpenArray(this.checker, this.builder, type, offset, index + 1, position);
      }
    }
    return true;
  }

  advance(): void {
    const { level } = this;
    level.index = level.type.kind === TypeKind.Union ? level.count : level.index + 1;
  }

  /** Leaves no part to initialise. */
  exhaust(): void {
    this.root.index = this.root.count;
  }

  /** Goes back to the object of the braces, where a designation starts. */
  restart(): void {
    this.level = this.root;
  }

  /** Steps into the part in focus, for a further designator. */
  enter(): void {
    this.level = enterLevel(this.type, this.offset, this.level);
  }

  /** Applies `.name`; returns false after an error. */
  selectMember(name: string, position: number): boolean {
    const outermost = this.level.type;
    if (!isRecord(outermost) && outermost.kind !== TypeKind.Error) {
      const message = `field designator cannot initialize ${quoteType(outermost)}, which has no members`;
      this.checker.error(position, message);
      return false;
    }
    if (findMember(this.checker, outermost, name, position) === null) return false;
    for (;;) {
      const { level } = this;
      const members = membersOf(level.type);
      // Designators mostly come in order, so the search starts where the last one ended.
      for (level.index %= level.count; ; level.index = (level.index + 1) % level.count) {
        const member = members[level.index];
        if (member.name === name) return this.focus(position);
        if (member.name === "" && member.type.tag?.membersByName.has(name)) break;
      }
      this.focus(position);
      this.enter();
    }
  }

  /** Applies `[index]`; returns false after an error. */
  selectElement(index: Integer, position: number): boolean {
    const { type, count } = this.level;
    if (type.kind === TypeKind.Error) return false;
    if (type.kind !== TypeKind.Array) {
      this.checker.error(
        position,
        `array designator cannot initialize non-array type ${quoteType(type)}`,
      );
      return false;
    }
    if (
      index < 0 ||
      index >= count ||
      Number(index) * Math.max(type.base.size, 1) > this.checker.types.largestObject
    ) {
      this.checker.error(position, `array designator index (${index}) exceeds array bounds`);
      return false;
    }
    this.level.index = Number(index);
    return this.focus(position);
  }

  /** Gives a value to the part in focus, or to its first part; returns false if it has none. */
  store(expr: Expr): boolean {
    while (isAggregate(this.type) && !takesWhole(this.type, expr)) {
      this.enter();
      if (this.level.count === 0) return false;
      this.focus(expr.position);
    }
    storeValue(this.checker, this.builder, this.type, this.offset, this.bitField, expr);
    return true;
  }

  /** Gives each byte to the next part; returns false if there are too few. */
  storeBytes(bytes: Uint8Array, position: number): boolean {
    const { checker, builder } = this;
    for (let done = 0, count = 1; done < bytes.length; done += count) {
      if (!this.focus(position)) return false;
      const { type, level } = this;
      const isBytes =
        level.type.kind === TypeKind.Array && type.kind === TypeKind.Integer && type.bits === 8;
      count = isBytes ? Math.min(bytes.length - done, level.count - level.index) : 1;
      if (isBytes) {
        const literal = stringLiteral(checker, bytes.subarray(done, done + count), type, position);
        checker.use(literal);
        builder.store(
          this.offset,
          null,
          globalExpr(literal, position, checker.types.arrayOf(type, count)),
        );
        level.index += count - 1;
        this.focus(position);
      } else if (!this.store(integerExpr(checker.types.int, position, bytes[done]))) {
        return false;
      }
      this.advance();
    }
    return true;
  }

  /** Initialising another member of a union discards what an earlier one was given. */
  private chooseUnionMember(): void {
    const { builder } = this;
    const { type, offset, index } = this.level;
    let chosen = builder.unionMembers?.get(type.plain);
    if ((chosen?.get(offset) ?? 0) === index) return;
    builder.clear(offset, type.size);
    if (chosen === undefined) {
      chosen = new Map();
      builder.unionMembers ??= new Map();
      builder.unionMembers.set(type.plain, chosen);
    }
    chosen.set(offset, index);
  }
}
