/** One call on one path, and what is assumed of a callee of which nothing is known. */
import type { Inspector, Use } from "./faults.ts";
import { type Argument, type Entity, type Instruction, Passing } from "./routine.ts";
import { Life, type State, UNTOUCHED } from "./state.ts";
import type { Step } from "./steps.ts";
import { type Value, ZERO } from "./values.ts";

export class Call {
  /** The paths that leave the call. */
  readonly exits: State[] = [];
  readonly args: readonly Argument[];
  readonly name: string;

  constructor(
    readonly instruction: Instruction,
    readonly callee: Entity | null,
    readonly values: readonly Value[],
    readonly inspector: Inspector,
  ) {
    this.args = instruction.args ?? [];
    this.name = callee?.name ?? instruction.name;
  }

  value(index: number): Value {
    return this.values.at(index) ?? ZERO;
  }

  use(index: number, inner: Step | null = null): Use {
    return { name: this.args.at(index)?.name ?? "", callee: this.name || "a function", inner };
  }

  finish(state: State, result: Value): void {
    state.registers[this.instruction.result] = result;
    this.exits.push(state);
  }

  unknownResult(state: State): Value {
    const { callee, values, instruction } = this;
    const { terms } = state;
    return (
      callee === null
        ? terms.fresh(instruction.range)
        : terms.result(callee, values, instruction.range)
    ).value;
  }

  /** Checks the arguments but the one at `skipped`. Returns false if the path ends. */
  checkArguments(state: State, skipped = -1): boolean {
    const isAddressEnough = Passing.Incidental | (this.callee?.library ? 0 : Passing.Untyped);
    return this.args.every(({ passing }, index) => {
      const value = this.values[index];
      const isLive = value.term === null || state.statusOf(value.term.object).life < Life.Released;
      if ((passing & Passing.NonNull) !== 0 && (index !== skipped || isLive))
        return this.inspector.follow(state, value, this.use(index));
      if (index !== skipped && !isLive && (passing & isAddressEnough) === 0)
        this.inspector.mention(state, value, this.use(index));
      return true;
    });
  }

  checkNonNull(state: State): boolean {
    return this.args.every(
      ({ passing }, index) =>
        (passing & Passing.NonNull) === 0 ||
        this.inspector.follow(state, this.values[index], this.use(index)),
    );
  }

  /** A new resource. Unless `isUnchecked`, it is known to be there. */
  acquire(state: State, releasers: readonly string[], isUnchecked: boolean): Value {
    const term = state.terms.fresh(this.instruction.range);
    const acquired = this.inspector.step(state, `acquired from '${this.name}'`);
    state.setStatus(term, { ...UNTOUCHED, life: Life.Acquired, releasers, acquired, isUnchecked });
    return term.value;
  }
}

/**
 * The callee may keep or free whatever it is given. A pointer to `const` is the exception, where
 * the callee has no other pointer to store it through and none to return.
 */
export function callUnknown(call: Call, state: State): void {
  const { callee, args, values, instruction } = call;
  const released = callee?.releasedArgument ?? -1;
  if (!call.checkArguments(state, released)) return;
  const isWritable = ({ passing }: Argument): boolean =>
    (passing & (Passing.Pointer | Passing.Constant)) === Passing.Pointer;
  const mayKeep =
    instruction.isPointer || args.some(isWritable) || (callee?.routines.length ?? 1) > 0;
  for (const [index, value] of values.entries()) {
    if (index === released) call.inspector.release(state, value, call.name, call.use(index));
    else if (!mayKeep && (args[index].passing & Passing.Constant) !== 0) state.share(value);
    else state.escape(value);
  }
  if (callee?.isPure !== true) state.havoc();
  const releasers = instruction.isPointer ? (callee?.releasers ?? []) : [];
  call.finish(
    state,
    releasers.length > 0
      ? call.acquire(state, releasers, callee?.mayFail !== false)
      : call.unknownResult(state),
  );
}
