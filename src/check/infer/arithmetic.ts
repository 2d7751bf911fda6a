/** Operators and comparisons on symbolic values. Only sums with constants keep their meaning. */
import { ExprKind } from "../../front/c/tree/expressions.ts";
import { allBut, allows, type Bounds, between, intersect, shifted } from "./facts.ts";
import { Range } from "./routine.ts";
import { Life, type State } from "./state.ts";
import { type Term, TermKind, Value, ZERO } from "./values.ts";

const INT_RANGE = 2 ** 31;

/** A constant as a type of `size` bytes holds it. */
export function wrap(number: number, size: number, range: Range): Value {
  const modulus = 2 ** (size * 8);
  const least = range === Range.Signed ? -modulus / 2 : 0;
  if (number >= least && number < least + modulus) return new Value(null, number);
  // The greatest 64-bit values all round to 2^64, in constants of the source too.
  if (size >= 8) return new Value(null, number < least ? number + modulus : number - modulus);
  return new Value(null, ((((number - least) % modulus) + modulus) % modulus) + least);
}

function fold(operator: ExprKind, left: number, right: number): number | null {
  const areSmall = Math.abs(left) < INT_RANGE && Math.abs(right) < INT_RANGE;
  if (!areSmall) return null;
  switch (operator) {
    case ExprKind.Multiply:
      return left * right;
    case ExprKind.Divide:
      return right === 0 ? null : Math.trunc(left / right) + 0;
    case ExprKind.Remainder:
      return right === 0 ? null : (left % right) + 0;
    case ExprKind.And:
      return left & right;
    case ExprKind.Or:
      return left | right;
    case ExprKind.Xor:
      return left ^ right;
    case ExprKind.ShiftLeft:
      return right >= 0 && right < 32 ? left * 2 ** right : null;
    case ExprKind.ShiftRight:
      return right >= 0 && right < 32 ? left >> right : null;
    default:
      return null;
  }
}

export function calculate(state: State, operator: ExprKind, left: Value, right: Value): Value {
  const { terms } = state;
  if (operator === ExprKind.Add && left.term === null) return right.plus(left.offset);
  if (operator === ExprKind.Add && right.term === null) return left.plus(right.offset);
  if (operator === ExprKind.Subtract) {
    if (right.term === null) return left.plus(-right.offset);
    if (left.term === right.term) return new Value(null, left.offset - right.offset);
    const term = terms.derived(operator, left.term?.value ?? ZERO, right.term.value);
    return term.value.plus(left.offset - right.offset);
  }
  if (left.term === null && right.term === null) {
    const folded = fold(operator, left.offset, right.offset);
    return folded === null ? terms.fresh().value : new Value(null, folded);
  }
  const known = left.term === null ? left : right;
  const absorbs = operator === ExprKind.And || operator === ExprKind.Multiply;
  if (absorbs && known.equals(ZERO)) return ZERO;
  if (operator === ExprKind.And && right.term === null && isKnownSet(left, right.offset))
    return right;
  const term = terms.derived(operator, left, right);
  if (operator === ExprKind.And && known.term === null && known.offset > 0) {
    term.low = 0;
    term.high = known.offset;
  }
  if (operator === ExprKind.Or && known.term === null && known.offset !== 0)
    state.assume(term.value, allBut([0]));
  return term.value;
}

/** Whether a value was made by setting the bits of `mask`, as flags are. */
function isKnownSet({ term, offset }: Value, mask: number): boolean {
  if (term?.kind !== TermKind.Derived || term.number !== ExprKind.Or || offset !== 0) return false;
  return term.right.term === null && mask < INT_RANGE && (term.right.offset & mask) === mask;
}

/** `pointer + index * scale` */
export function advance(state: State, pointer: Value, index: Value, scale: number): Value {
  if (index.term === null) return pointer.plus(index.offset * scale);
  if (pointer.term === null) return pointer.origin === null ? state.terms.fresh().value : pointer;
  const element = state.terms.element(pointer.term, index.term.value, scale);
  return element.value.plus(pointer.offset + index.offset * scale);
}

function negated({ low, high, excluded }: Bounds): Bounds {
  return { low: 0 - high, high: 0 - low, excluded: excluded.map((value) => 0 - value) };
}

/** Whether no other term can point into the same object. */
function isUnaliased(state: State, object: Term, other: Term): boolean {
  const isNamed = (term: Term): boolean => term.isOnStack || term.kind === TermKind.Global;
  if (isNamed(object) && (isNamed(other) || state.statusOf(other).life === Life.Acquired))
    return true;
  return !object.isInput && !state.isExposed(object) && !allows(state.bounds(object.value), 0);
}

/**
 * Assumes that `left - right` lies within `bounds`. Returns false if it cannot. Unless
 * `remembersCalls`, what a call gave is no guide to what the next one will.
 */
export function assumeDifference(
  state: State,
  left: Value,
  right: Value,
  bounds: Bounds,
  remembersCalls: boolean,
): boolean {
  if (left.term === right.term) return allows(bounds, left.offset - right.offset);
  if (left.term === null || (right.term !== null && right.term.steady.id < left.term.steady.id))
    return assumeDifference(state, right, left, negated(bounds), remembersCalls);
  let term = left.term;
  let wanted: Bounds | null = bounds;
  if (right.term !== null) {
    const [first, second] = [state.bounds(left), state.bounds(right)];
    const [own, other] = [term.object, right.term.object];
    if (intersect(bounds, between(first.low - second.high, first.high - second.low)) === null)
      return false;
    if (own !== other && (isUnaliased(state, own, other) || isUnaliased(state, other, own)))
      wanted = intersect(bounds, allBut([0]));
    if (wanted === null) return false;
    term = state.terms.derived(ExprKind.Subtract, term.value, right.term.value);
  }
  wanted = shifted(wanted, right.offset - left.offset);
  const { facts } = state;
  if (!state.assume(term.value, wanted)) return false;
  if (state.facts === facts || term.kind === TermKind.Fresh || term.kind === TermKind.Parameter)
    return true;
  state.believe(term.steady, wanted, remembersCalls || term.kind !== TermKind.Result);
  return true;
}
