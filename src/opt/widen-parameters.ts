/**
 * Widens a block's 8- and 16-bit parameters that are extended where they are used. The extension
 * moves to the arguments, where a load or a constant usually absorbs it. Leaves the graph as it is.
 */
import { ENTRY, NO_VALUE, type Value } from "../ir/ids.ts";
import { Op } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";
import type { FunctionContext } from "./context.ts";
import { isExtension } from "./simplify/rule.ts";

export function widenParameters(context: FunctionContext): boolean {
  const { fn, graph, builder } = context;
  const extensions = new Map<Value, Value[]>();
  for (const block of graph.blocks()) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      if (!isExtension(fn.op(inst))) continue;
      const narrow = fn.first(inst);
      if (fn.op(narrow) !== Op.Parameter || fn.type(narrow) > Type.I16) continue;
      if (fn.blockOf(narrow) === ENTRY) continue;
      if (extensions.get(narrow)?.push(inst) === undefined) extensions.set(narrow, [inst]);
    }
  }
  const twins = new Map<Value, Twin>();
  for (const [parameter, [user]] of extensions) addTwins(context, parameter, fn.op(user), twins);
  for (const [narrow, { wide, op }] of twins) {
    for (const user of extensions.get(narrow) ?? []) {
      if (fn.op(user) === op)
        fn.replace(user, builder.at(user).resize(fn.type(user), wide, op === Op.SignExtend));
    }
    builder.at(fn.firstInstruction(fn.blockOf(narrow)));
    fn.removeParameter(narrow, builder.convert(Op.Truncate, fn.type(narrow), wide));
  }
  return twins.size > 0;
}

/** A parameter that holds a narrow one extended by `op`. */
interface Twin {
  readonly wide: Value;
  readonly op: Op;
}

/** Gives a twin to the parameter, and to the parameters that it is passed from. */
function addTwins(
  { fn, builder }: FunctionContext,
  start: Value,
  op: Op,
  twins: Map<Value, Twin>,
): void {
  const added: Value[] = [];
  const twinOf = (narrow: Value): Value => {
    if (fn.op(narrow) !== Op.Parameter || fn.blockOf(narrow) === ENTRY) return NO_VALUE;
    if (!twins.has(narrow)) {
      twins.set(narrow, { wide: fn.addParameter(fn.blockOf(narrow), Type.I32), op });
      added.push(narrow);
    }
    const twin = twins.get(narrow);
    return twin?.op === op ? twin.wide : NO_VALUE;
  };
  twinOf(start);
  // In order, since a block's new arguments must line up with its new parameters.
  for (const narrow of added) {
    for (const edge of fn.incomingEdges(fn.blockOf(narrow))) {
      const value = fn.edgeArgument(edge, fn.immediate(narrow));
      builder.at(fn.op(value) === Op.Load ? fn.next(value) : fn.terminator(fn.edgeSource(edge)));
      fn.addEdgeArgument(edge, twinOf(value) || builder.convert(op, Type.I32, value));
    }
  }
}
