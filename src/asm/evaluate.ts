/** Reduces an expression to what a relocation can express: `plus - minus + constant`. */
import { calculate, type Integer, Operator } from "./arithmetic.ts";
import { type Expression, isInteger, isSymbol, MAX_EXPRESSION_DEPTH } from "./expression.ts";
import type { AsmSymbol } from "./symbols.ts";

export class Value {
  constructor(
    readonly constant: Integer,
    readonly plus: AsmSymbol | undefined,
    readonly minus: AsmSymbol | undefined,
  ) {}

  get isConstant(): boolean {
    return this.plus === undefined && this.minus === undefined;
  }
}

/** The offset of a label in its section. Valid once the section is laid out. */
export function offsetOfSymbol(symbol: AsmSymbol): number {
  return symbol.subsection?.offsetOf(symbol.label) ?? 0;
}

export class Evaluator {
  /** Why the last evaluation gave no value. */
  failure = "";
  /** Before layout, two labels have a known distance only if nothing that stretches is between. */
  private isLaidOut = false;
  private round = 0;

  /** Says that layout has given every label an offset, or a new one. */
  noteLayout(): void {
    this.isLaidOut = true;
    this.round++;
  }

  /** The value, if it is a constant by what has been read so far. */
  knownValue(expression: Expression): Integer | undefined {
    // Debugging information is mostly these two cases, so they allocate nothing.
    if (isSymbol(expression)) {
      if (typeof expression.definition === "number") return expression.definition;
    } else if (!isInteger(expression) && expression.operator === Operator.Subtract) {
      const { left, right } = expression;
      if (
        isSymbol(left) &&
        isSymbol(right) &&
        (left.definition ?? right.definition) === undefined
      ) {
        const distance = this.distance(right, left);
        return Number.isNaN(distance) ? undefined : distance;
      }
    }
    const value = this.evaluate(expression);
    return value?.isConstant ? value.constant : undefined;
  }

  evaluate(expression: Expression): Value | undefined {
    if (!this.isLaidOut) this.round++;
    return this.reduce(expression, 0);
  }

  /**
   * Like `evaluate`, but `plus` may be an alias for a label. An alias has a binding of its own:
   * a local one is how code reaches a global function that another library may replace.
   */
  evaluateAsTarget(expression: Expression): Value | undefined {
    const value = this.evaluate(expression);
    if (value?.plus?.subsection === undefined || value.minus !== undefined) return value;
    let head = expression;
    while (!isInteger(head) && !isSymbol(head)) head = head.left;
    if (!isSymbol(head) || head.definition === undefined) return value;
    const alias = this.evaluate(head);
    if (alias?.plus !== value.plus || alias.minus !== undefined) return value;
    return new Value(calculate(Operator.Subtract, value.constant, alias.constant), head, undefined);
  }

  private reduce(expression: Expression, depth: number): Value | undefined {
    if (isInteger(expression)) return new Value(expression, undefined, undefined);
    if (depth > MAX_EXPRESSION_DEPTH) return this.fail("the expression is nested too deeply");
    if (isSymbol(expression)) return this.reduceSymbol(expression, depth);
    const left = this.reduce(expression.left, depth + 1);
    const right = left && this.reduce(expression.right, depth + 1);
    if (left === undefined || right === undefined) return undefined;
    const operator = expression.operator;
    if (left.isConstant && right.isConstant) {
      const divides = operator === Operator.Divide || operator === Operator.Remainder;
      if (divides && right.constant === 0) return this.fail("division by zero");
      return new Value(calculate(operator, left.constant, right.constant), undefined, undefined);
    }
    if (operator === Operator.Add) return this.sum(left, right.constant, right.plus, right.minus);
    const negated = calculate(Operator.Subtract, 0, right.constant);
    const difference = this.sum(left, negated, right.minus, right.plus);
    if (operator === Operator.Subtract) return difference;
    if (
      operator >= Operator.Equal &&
      operator <= Operator.GreaterOrEqual &&
      difference?.isConstant
    ) {
      return new Value(calculate(operator, difference.constant, 0), undefined, undefined);
    }
    const address = left.plus ?? left.minus ?? right.plus ?? right.minus;
    return this.fail(`the address '${address?.name}' can only be added to or subtracted`);
  }

  private reduceSymbol(symbol: AsmSymbol, depth: number): Value | undefined {
    if (symbol.definition === undefined) return new Value(0, symbol, undefined);
    if (symbol.cachedRound === this.round) {
      return (
        symbol.cachedValue ?? this.fail(`'${symbol.name}' has a circular or invalid definition`)
      );
    }
    symbol.cachedRound = this.round;
    symbol.cachedValue = undefined;
    symbol.cachedValue = this.reduce(symbol.definition, depth + 1);
    return symbol.cachedValue;
  }

  private sum(
    left: Value,
    addend: Integer,
    plus: AsmSymbol | undefined,
    minus: AsmSymbol | undefined,
  ): Value | undefined {
    let constant = calculate(Operator.Add, left.constant, addend);
    let leftPlus = left.plus;
    let leftMinus = left.minus;
    let rightPlus = plus;
    let rightMinus = minus;
    const forward = this.distance(rightMinus, leftPlus);
    if (!Number.isNaN(forward)) {
      constant = calculate(Operator.Add, constant, forward);
      leftPlus = rightMinus = undefined;
    }
    const backward = this.distance(leftMinus, rightPlus);
    if (!Number.isNaN(backward)) {
      constant = calculate(Operator.Add, constant, backward);
      leftMinus = rightPlus = undefined;
    }
    const other = leftPlus && rightPlus ? rightPlus : leftMinus && rightMinus;
    if (other) return this.fail(`the address '${other.name}' cannot be added to another`);
    return new Value(constant, leftPlus ?? rightPlus, leftMinus ?? rightMinus);
  }

  /** NaN if it is not known. */
  private distance(from: AsmSymbol | undefined, to: AsmSymbol | undefined): number {
    if (from === undefined || to === undefined) return Number.NaN;
    if (from === to) return 0;
    const start = from.subsection;
    if (start === undefined || start.section !== to.subsection?.section) return Number.NaN;
    if (this.isLaidOut) return offsetOfSymbol(to) - offsetOfSymbol(from);
    return start === to.subsection ? start.code.fixedDistance(from.label, to.label) : Number.NaN;
  }

  private fail(reason: string): undefined {
    this.failure = reason;
    return undefined;
  }
}
