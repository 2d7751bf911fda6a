/** The meaning of each instruction on one path. */
import { ExprKind } from "../../front/c/tree/expressions.ts";
import { quote } from "../flow/describe.ts";
import { advance, calculate, wrap } from "./arithmetic.ts";
import { Call, callUnknown } from "./call.ts";
import { callLibrary } from "./call-library.ts";
import { callSummary } from "./call-summary.ts";
import { between } from "./facts.ts";
import type { Inspector } from "./faults.ts";
import { type Instruction, Op, type Operand, Range, type Routine } from "./routine.ts";
import { Life, type State, UNTOUCHED } from "./state.ts";
import { TermKind, Value } from "./values.ts";

const UNBOUNDED = Number.POSITIVE_INFINITY;

export class Executor {
  /** The paths that have returned, each with its result in its only register. */
  readonly returned: State[] = [];
  /** A loop is on its second turn, which stands for all the later ones too. */
  isRepeating = false;
  /** Some path has ended in a fault, and so has not shown what the function goes on to do. */
  hasCrashed = false;

  constructor(
    private readonly routine: Routine,
    private readonly inspector: Inspector,
  ) {}

  operand(state: State, operand: Operand): Value {
    if (operand < 0) return this.routine.constants[~operand];
    state.registers[operand] ??= state.terms.fresh().value;
    return state.registers[operand];
  }

  /** Adds the paths that go on to `exits`. */
  execute(instruction: Instruction, state: State, exits: State[]): void {
    if (instruction.op === Op.Call) {
      for (const exit of this.call(instruction, state)) exits.push(exit);
    } else if (instruction.op === Op.Return) {
      this.leave(instruction, state);
    } else if (!this.checkAccess(instruction, state)) {
      this.hasCrashed = true;
    } else {
      if (instruction.result < 0) this.perform(instruction, state);
      else state.registers[instruction.result] = this.evaluate(instruction, state);
      exits.push(state);
    }
  }

  private checkAccess({ op, first, name, isUnsteady }: Instruction, state: State): boolean {
    if (op < Op.Load || op > Op.Touch) return true;
    const pointer = this.operand(state, first);
    // To follow a volatile null pointer is a way to crash on purpose.
    if (isUnsteady && pointer.term === null) return pointer.origin === null;
    return this.inspector.follow(state, pointer, { name, callee: "", inner: null });
  }

  private evaluate(instruction: Instruction, state: State): Value {
    const { terms } = state;
    const { op, number, size, range, entity } = instruction;
    if (op === Op.Null)
      return new Value(null, 0, this.inspector.step(state, "the null pointer comes from here"));
    if (op === Op.Unknown) return terms.fresh(range).value;
    if (op === Op.Variable || op === Op.Temporary) {
      const isNamed = op === Op.Variable;
      const kind = isNamed ? TermKind.Variable : TermKind.Temporary;
      const term = terms.address(kind, isNamed ? number : terms.now, instruction.name);
      term.position = instruction.position;
      return term.value;
    }
    if (entity !== null) return terms.global(entity).value;
    const first = this.operand(state, instruction.first);
    switch (op) {
      case Op.Load:
        return instruction.isUnsteady
          ? this.loadVolatile(state, first, range)
          : state.load(first.plus(number), size, range);
      case Op.Index: {
        const index = this.operand(state, instruction.second);
        // This turn stands for those that reach the other elements.
        if (this.isRepeating && (instruction.isUnsteady || instruction.second >= 0))
          state.share(first);
        const isCounting = instruction.isUnsteady && this.isRepeating;
        return advance(state, first, isCounting ? terms.fresh().value : index, number);
      }
      case Op.Arithmetic:
        return this.arithmetic(instruction, state, first);
      case Op.Convert: {
        if (first.term === null)
          return first.origin === null ? wrap(first.offset, size, range) : first;
        const isNegative = range !== Range.Signed && state.bounds(first).high < 0;
        return isNegative ? terms.fresh(range).value : first;
      }
      default:
        this.name(state, first, instruction.target);
        return first;
    }
  }

  private loadVolatile(state: State, pointer: Value, range: Range): Value {
    state.share(pointer);
    return state.terms.fresh(range).value;
  }

  private arithmetic(instruction: Instruction, state: State, first: Value): Value {
    const { number: operator, size, range } = instruction;
    const second = this.operand(state, instruction.second);
    const isSubtraction = operator === ExprKind.PointerDifference;
    if (isSubtraction)
      return first.equals(second)
        ? new Value(null, 0)
        : state.terms.derived(operator, first, second).value;
    const result = calculate(state, operator, first, second);
    if (result.term !== null) return result;
    const { offset } = wrap(result.offset, size, range);
    if (!instruction.isUnsteady || !this.isRepeating) return new Value(null, offset);
    const isRising = offset >= first.offset;
    const least = range === Range.Signed ? -UNBOUNDED : 0;
    return state.invent(isRising ? between(offset, UNBOUNDED) : between(least, offset));
  }

  private perform(instruction: Instruction, state: State): void {
    const { op, number, size } = instruction;
    if (op === Op.Sweep) {
      if (state.registers.length > number) state.registers.length = number;
      this.inspector.sweep(state);
      return;
    }
    if (op === Op.Begin || op === Op.Expire) {
      const variable = state.terms.address(TermKind.Variable, number, instruction.name);
      state.setCells(variable, []);
      if (op === Op.Expire) {
        const ended = this.inspector.step(
          state,
          `the life of ${quote(variable.name, "it")} ends here`,
        );
        state.setStatus(variable, { ...UNTOUCHED, life: Life.Expired, ended });
      } else if (state.statuses.has(variable)) state.setStatus(variable, UNTOUCHED);
      return;
    }
    const first = this.operand(state, instruction.first);
    if (op === Op.Store) {
      const value = this.operand(state, instruction.second);
      this.name(state, value, instruction.target);
      state.store(first.plus(number), size, value);
    } else if (op === Op.Zero) {
      const origin = this.inspector.step(state, "the initializer leaves the pointer null");
      state.store(first, size, new Value(null, 0, origin), true);
    } else if (op === Op.Escape) state.escape(first);
    else if (op === Op.Share) state.share(first);
    else if (op === Op.Blur) state.blur(first);
  }

  private name(state: State, { term }: Value, name: string): void {
    if (term === null || name === "" || !state.mayOwn) return;
    const status = state.statusOf(term.object);
    if (status.life === Life.Acquired && status.name === "") state.update(term.object, { name });
  }

  private call(instruction: Instruction, state: State): State[] {
    let callee = instruction.entity;
    if (callee === null) {
      const pointer = this.operand(state, instruction.first);
      if (
        !this.inspector.follow(state, pointer, { name: instruction.name, callee: "", inner: null })
      )
        return [];
      callee = pointer.term?.entity ?? null;
    }
    const values = (instruction.args ?? []).map(({ operand }) => this.operand(state, operand));
    const call = new Call(instruction, callee, values, this.inspector);
    const isDeclared =
      callee !== null && (callee.releasers.length > 0 || callee.releasedArgument >= 0);
    if (callee?.library) callLibrary(call, callee.library, state);
    else if (!callee?.summary || isDeclared) callUnknown(call, state);
    else if (call.checkNonNull(state)) callSummary(call, callee.summary, state);
    return call.exits;
  }

  private leave(instruction: Instruction, state: State): void {
    const { inspector } = this;
    const result = this.operand(state, instruction.first);
    state.registers = [result];
    if (instruction.isPointer) inspector.checkReturned(state, result, instruction.name);
    const { isMain } = this.routine;
    const { low, high } = state.bounds(result);
    // After a failure, a caller does not look at what was being built, and a program is over.
    const hasFailed = isMain ? low > 0 || high < 0 : high < Number(instruction.isPointer);
    for (const [object, cells] of state.cells) {
      if (object.kind === TermKind.Variable) state.setCells(object, []);
      // A struct often lends a function's variables to its callees, and keeps them unused after.
      const isHarmless = object.entity === null && (hasFailed || state.lastEffect > 0);
      if (!object.isInput || isMain || isHarmless) continue;
      const fate = `is left in ${object.entity === null ? "the caller's memory" : quote(object.name, "static storage")}`;
      for (const { value } of cells) inspector.checkOutliving(state, value, fate);
    }
    if (!isMain || !hasFailed) {
      inspector.sweep(state);
      inspector.confirmLeaks(state);
    }
    state.collect();
    this.returned.push(state);
  }
}
