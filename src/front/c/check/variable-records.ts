/**
 * GNU's structs and unions with members of variable size. Such a struct is cut into stretches that
 * have an ordinary layout, each ending where a size or a padding is not known until run time. Hidden
 * variables hold where each stretch starts, and the size of the whole.
 */
import {
  assignExpr,
  binaryExpr,
  conditionalExpr,
  integerExpr,
  localExpr,
  unaryExpr,
} from "../tree/build.ts";
import type { Local } from "../tree/declarations.ts";
import { type ArithmeticKind, type Expr, ExprKind } from "../tree/expressions.ts";
import { type Field, fieldAlignment, layOutRecord, type RecordOptions } from "../types/layout.ts";
import { quoteType } from "../types/spell.ts";
import { isRecord, type Member, membersOf, Tag, type Type } from "../types/type.ts";
import { checkSizeOf } from "./access.ts";
import { callLibrary } from "./calls.ts";
import type { Checker } from "./checker.ts";
import { takeAddress } from "./conversions.ts";
import { convert, foldArithmetic } from "./fold.ts";

export function isVariableRecord(type: Type): boolean {
  return type.sizeVariable !== null && isRecord(type);
}

export function refuseVariableRecord(checker: Checker, type: Type, position: number): Expr {
  const message = `${quoteType(type)} has a variable size, so using it as a value is not supported, except to assign it`;
  return checker.error(position, message);
}

class VariableLayout {
  private readonly members: Member[] = [];
  private readonly starts = new Map<Member, Local>();

  constructor(
    private readonly checker: Checker,
    private readonly tag: Tag,
    private readonly options: RecordOptions,
  ) {}

  finish(fields: readonly Field[]): void {
    const { tag, options } = this;
    const end = tag.keyword === "union" ? this.overlay(fields) : this.chain(fields);
    const types = [...tag.incompleteTypes];
    const whole = this.layOut(fields);
    const size = this.remember(this.alignUp(end, Math.max(whole.align, options.align)));
    tag.members = this.members;
    tag.memberStarts = this.starts;
    tag.isComplete = true;
    tag.hasConstMember = whole.tag?.hasConstMember === true;
    tag.incompleteTypes.length = 0;
    for (const type of types) {
      type.sizeVariable = size;
      type.align = Math.max(type.align, whole.align, options.align);
    }
  }

  private overlay(fields: readonly Field[]): Expr {
    const { size, int } = this.checker.types;
    const { position } = this.tag;
    let largest = this.constant(this.place(fields, null).size);
    for (const { type } of fields.filter(({ type }) => type.sizeVariable !== null)) {
      const other = checkSizeOf(this.checker, type, position);
      const isLarger = binaryExpr(ExprKind.Greater, int, position, other, largest);
      const larger = conditionalExpr(size, position, isLarger, other, largest);
      largest = localExpr(this.remember(larger), position);
    }
    return largest;
  }

  /** Returns where the last member ends. */
  private chain(fields: readonly Field[]): Expr {
    let end = this.constant(0);
    // What the start of the stretch is known to be a multiple of.
    let known = Number.POSITIVE_INFINITY;
    for (let first = 0, next = 0; first < fields.length; first = next) {
      const needed = this.alignmentNeeded(fields[first]);
      if (needed > known && fields[first].width !== null) {
        const message = "a bit-field after a less aligned member of variable size is not supported";
        this.checker.error(fields[first].position, message);
      }
      const start = this.remember(needed > known ? this.alignUp(end, needed) : end);
      known = Math.max(known, needed);
      let last: Field;
      do last = fields[next++];
      while (
        last.type.sizeVariable === null &&
        next < fields.length &&
        this.alignmentNeeded(fields[next]) <= known
      );
      const stretch = fields.slice(first, next);
      this.place(stretch, start);
      const used = this.usedBytes(stretch);
      end = this.apply(ExprKind.Add, localExpr(start, last.position), this.constant(used));
      if (last.type.sizeVariable === null) continue;
      end = this.apply(ExprKind.Add, end, checkSizeOf(this.checker, last.type, last.position));
      let element = last.type;
      while (element.base !== element && element.sizeVariable !== null) element = element.base;
      known = Math.min(fieldAlignment(last, this.options), element.plain.align, element.align);
    }
    return end;
  }

  private alignmentNeeded(field: Field): number {
    const align = fieldAlignment(field, this.options);
    return field.width === 0 ? Math.max(align, field.type.align) : align;
  }

  /** Where one more byte would go. A member of variable size counts for nothing. */
  private usedBytes(fields: readonly Field[]): number {
    const type = this.checker.types.char;
    const probe = { name: "", position: 0, type, width: null, align: 0, isPacked: false };
    return membersOf(this.layOut([...fields, probe])).at(-1)?.offset ?? 0;
  }

  private layOut(fields: readonly Field[]): Type {
    const tag = new Tag(this.tag.keyword, "", this.tag.position);
    const type = this.checker.types.taggedType(tag);
    layOutRecord(tag, fields, { ...this.options, align: 0 });
    return type;
  }

  private place(fields: readonly Field[], start: Local | null): Type {
    const stretch = this.layOut(fields);
    for (const member of membersOf(stretch)) this.members.push(member);
    for (const [name, member] of stretch.tag?.membersByName ?? []) {
      this.tag.membersByName.set(name, member);
      if (start !== null) this.starts.set(member, start);
    }
    return stretch;
  }

  private constant(value: number): Expr {
    return integerExpr(this.checker.types.size, this.tag.position, value);
  }

  private apply(kind: ArithmeticKind, left: Expr, right: Expr): Expr {
    return foldArithmetic(kind, this.checker.types.size, this.tag.position, left, right);
  }

  private alignUp(offset: Expr, align: number): Expr {
    const raised = this.apply(ExprKind.Add, offset, this.constant(align - 1));
    const units = this.apply(ExprKind.Divide, raised, this.constant(align));
    return this.apply(ExprKind.Multiply, units, this.constant(align));
  }

  private remember(value: Expr): Local {
    const { checker } = this;
    const { position } = this.tag;
    const local = checker.addLocal("", position, checker.types.size);
    checker.sizeEffects.push(assignExpr(localExpr(local, position), value, position));
    return local;
  }
}

export function layOutVariableRecord(
  checker: Checker,
  tag: Tag,
  fields: readonly Field[],
  options: RecordOptions,
): void {
  new VariableLayout(checker, tag, options).finish(fields);
}

/** The record moved on to the stretch that holds a member, whose offset counts from there. */
export function stretchOf(checker: Checker, record: Expr, member: Member, position: number): Expr {
  const { types } = checker;
  const start = record.type.tag?.memberStarts?.get(member);
  if (start === undefined) return record;
  const bytes = types.pointerTo(types.char);
  const first = convert(addressOfRecord(checker, record), bytes);
  const offset = convert(localExpr(start, position), types.ptrdiff);
  const moved = binaryExpr(ExprKind.PointerAdd, bytes, position, first, offset);
  const pointer = convert(moved, types.pointerTo(record.type));
  return unaryExpr(ExprKind.Dereference, record.type, position, pointer);
}

export function addressOfRecord(checker: Checker, record: Expr): Expr {
  return takeAddress(checker, record, checker.types.pointerTo(record.type), record.position);
}

/** The assignment has no value. */
export function copyVariableRecord(checker: Checker, to: Expr, from: Expr, position: number): Expr {
  const { types } = checker;
  const { voidPointer, size } = types;
  const type = types.functionOf(voidPointer, [voidPointer, voidPointer, size]);
  const places = [to, from].map((record) => convert(addressOfRecord(checker, record), voidPointer));
  const operands = [...places, checkSizeOf(checker, to.type, position)];
  const call = callLibrary(checker, "memmove", type, operands, position);
  return unaryExpr(ExprKind.Convert, types.void, position, call);
}
