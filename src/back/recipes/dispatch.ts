/** Hands each IR instruction to what selects its kind, and selects the simple terminators. */
import type { Value } from "../../ir/ids.ts";
import { isPredicate, OPS, Op } from "../../ir/ops.ts";
import { isVector } from "../../ir/types.ts";
import type { Label } from "../code-buffer.ts";
import { InstructionFlag, type VirtualRegister } from "../machine/function.ts";
import { Need } from "../select/survey.ts";
import type { SelectionRules } from "../select/walk.ts";
import { selectCall, selectEntry, selectReturn } from "./calls.ts";
import type { Cursor } from "./cursor.ts";
import type { RecipeEmitter } from "./emitter.ts";
import { type RecipeSelection, ZERO } from "./selection.ts";
import { selectFrameQuery, selectStackArguments, selectStackChange } from "./stack.ts";

/** What selects the ops from the first to the last. */
export type OpRange<Selector> = readonly [(selector: Selector, inst: Value) => void, Op, Op?];

export function selectionRules<Out extends RecipeEmitter, Selector extends RecipeSelection<Out>>(
  ranges: readonly OpRange<Selector>[],
): SelectionRules<Selector> {
  const shared: OpRange<RecipeSelection<Out>>[] = [
    [selectStackChange, Op.StackAllocate, Op.StackRestore],
    [selectFrameQuery, Op.FrameAddress, Op.ReturnAddress],
    [selectStackArguments, Op.Machine],
    [selectIndirectJump, Op.IndirectJump],
    [selectReturn, Op.Return],
    [selectDeadEnd, Op.Trap, Op.Unreachable],
  ];
  const selects: (OpRange<Selector>[0] | undefined)[] = [];
  for (const [select, first, last = first] of [...shared, ...ranges]) {
    for (let op = first; op <= last; op++) selects[op] = select;
  }
  const selectInstruction = (selector: Selector, inst: Value): void => {
    const { fn, survey } = selector;
    const op = fn.op(inst);
    // A result is defined by the instruction that it follows, and a test is made where it is used.
    if (op === Op.Result) return;
    if (isPredicate(op) && !survey.has(inst, Need.Register) && !isVector(fn.type(inst))) return;
    const select = selects[op];
    if (select === undefined) throw new Error(`cannot select '${OPS[op].name}'`);
    select(selector, inst);
  };
  return { selectEntry, selectCall, selectInstruction, selectTerminator: selectInstruction };
}

/** Emits a branch to the label that is taken when the condition holds, or when it does not. */
export type Branching<Out extends RecipeEmitter> = (
  out: Out,
  cursor: Cursor<Out>,
  holds: boolean,
  label: Label,
) => void;

export function appendBranch<Out extends RecipeEmitter>(
  selector: RecipeSelection<Out>,
  uses: readonly VirtualRegister[],
  branch: Branching<Out>,
): void {
  selector.append((out, cursor) => {
    const yes = cursor.target(0);
    const no = cursor.target(1);
    const holds = !cursor.isNext(yes);
    branch(out, cursor, holds, holds ? yes : no);
    cursor.goTo(holds ? no : yes);
  });
  for (const register of uses) if (register !== ZERO) selector.code.use(register);
}

function selectDeadEnd<Out extends RecipeEmitter>(
  selector: RecipeSelection<Out>,
  inst: Value,
): void {
  const isTrap = selector.fn.op(inst) === Op.Trap;
  // A call's return address must lie inside its function, for the unwinder.
  selector.append((out, cursor) => (isTrap || cursor.isLastBlock) && out.trap());
}

function selectIndirectJump<Out extends RecipeEmitter>(
  selector: RecipeSelection<Out>,
  inst: Value,
): void {
  const labels = selector.fn.table(inst);
  const address = selector.register(selector.fn.first(inst));
  selector.append((out, cursor) => {
    out.callRegister(cursor.register(), true);
    if (cursor.labelPlaces.size > 0) return;
    for (const [way, label] of labels.entries()) cursor.labelPlaces.set(label, cursor.target(way));
  }, InstructionFlag.Replicated);
  selector.code.use(address);
}
