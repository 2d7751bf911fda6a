/**
 * C's rules on which accesses may touch the same bytes, as the flags of loads and stores. As in
 * GCC, an access that visibly goes through a union may read what any other type wrote.
 */
import { Access, AliasClass, typedAccess } from "../../../../ir/access.ts";
import { type Expr, ExprKind, type MemberExpr } from "../../tree/expressions.ts";
import {
  type Type as CType,
  isVolatile,
  type Member,
  membersOf,
  TypeKind,
} from "../../types/type.ts";

const NOT_A_MEMBER = -1;
/** In place of the flags of a member of a union, anonymous or not. */
const IN_UNION = -1;

export class AliasRules {
  private readonly isStrict: boolean;
  private readonly memberAccesses = new Map<Member, number>();

  constructor(isStrict: boolean) {
    this.isStrict = isStrict;
  }

  /** The flags for reading or writing an lvalue. */
  accessOf(lvalue: Expr): number {
    const { type } = lvalue;
    const volatility = volatilityOf(type);
    if (!this.isStrict || this.isPunned(lvalue)) return volatility;
    if (lvalue.kind === ExprKind.Member) return volatility | this.accessOfMember(lvalue);
    return volatility | typedAccess(classOf(type), NOT_A_MEMBER);
  }

  private accessOfMember({ operand, member }: MemberExpr): number {
    if (operand.type.kind === TypeKind.Complex) return Access.Plain;
    let access = this.memberAccesses.get(member);
    if (access === undefined) {
      access = memberAccess(operand.type, member.name);
      this.memberAccesses.set(member, access);
    }
    return access;
  }

  /** Whether the way to an lvalue passes a union, a `may_alias` type or a cast of an address. */
  private isPunned(lvalue: Expr): boolean {
    let isCast = false;
    for (let expr = lvalue; ; ) {
      const { type } = expr;
      if (type.mayAlias || type.kind === TypeKind.Union || type.kind === TypeKind.Vector)
        return true;
      switch (expr.kind) {
        case ExprKind.Member:
          if (this.accessOfMember(expr) === IN_UNION) return true;
          expr = expr.operand;
          break;
        case ExprKind.Dereference:
          expr = expr.operand;
          break;
        case ExprKind.PointerAdd:
        case ExprKind.PointerSubtract:
        case ExprKind.Lane:
          expr = expr.left;
          break;
        case ExprKind.Convert:
          isCast = true;
          expr = expr.operand;
          break;
        case ExprKind.AddressOf:
          if (isCast || isReinterpreted(type.base, expr.operand.type)) return true;
          expr = expr.operand;
          continue;
        default:
          return false;
      }
      // A pointer that is read from memory starts a path of its own.
      if (expr.kind <= ExprKind.Lane && expr.type.kind === TypeKind.Pointer) return false;
    }
  }
}

export function volatilityOf(type: CType): Access {
  return isVolatile(type) ? Access.Volatile : Access.Plain;
}

function classOf(type: CType): AliasClass {
  switch (type.kind) {
    case TypeKind.Integer:
      if (type.size === 1) return AliasClass.Any;
      if (type.size === 2) return AliasClass.Short;
      return type.size === 4 ? AliasClass.Int : AliasClass.Long;
    case TypeKind.Float:
      return type.size === 4 ? AliasClass.Float : AliasClass.Double;
    case TypeKind.Pointer:
      return AliasClass.Pointer;
    default:
      return AliasClass.Any;
  }
}

/** Looks through anonymous members for the record that really holds the named one. */
function memberAccess(record: CType, name: string): number {
  const member = record.tag?.membersByName.get(name);
  if (member === undefined || record.kind === TypeKind.Union) return IN_UNION;
  for (const holder of membersOf(record)) {
    const holdsIt = holder.name === "" && holder.type.tag?.membersByName.has(name) === true;
    if (holdsIt) return memberAccess(holder.type, name);
  }
  // The units of neighbouring bit-fields may overlap, so their offsets tell nothing.
  if (member.bitField !== null) return typedAccess(AliasClass.BitField, NOT_A_MEMBER);
  const isByte = member.type.kind <= TypeKind.Integer && member.type.size === 1;
  return typedAccess(isByte ? AliasClass.ByteMember : classOf(member.type), member.offset);
}

function isReinterpreted(pointee: CType, object: CType): boolean {
  const element = object.kind === TypeKind.Array ? object.base : object;
  return pointee.plain !== object.plain && pointee.plain !== element.plain;
}
