/** The entry of a native, which takes its arguments as all JavaScript functions are handed them. */
import type { Node } from "@babel/types";
import { ENTRY, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Body, Operand } from "./body.ts";
import { callRoutine, lowerDefault } from "./calls.ts";
import { box } from "./conversions.ts";
import { type Parameter, Role, type Routine } from "./routine.ts";
import { INT, Kind, VALUE } from "./types.ts";

const CONTEXT_PARAMETERS = ["callee", "newTarget", "argumentCount"];
const COUNT_MASK = 0xffffffff;

/** The parameters that take a call's arguments. */
export function argumentParameters(native: Routine): Parameter[] {
  return native.header.parameters.filter(({ name }) => !CONTEXT_PARAMETERS.includes(name));
}

/** Calls the native, and gives the result. */
export function lowerEntry(body: Body, native: Routine, node: Node): Value {
  const [callee, receiver, count, ...direct] = body.fn.parameters(ENTRY);
  const constructs = body.routine.role === Role.ConstructEntry;
  const { parameters } = native.header;
  let index = 0;
  const take = ({ name, type, isRest }: Parameter): Operand => {
    if (name === "argumentCount")
      return { type: INT, value: body.withConstant(Op.And, count, COUNT_MASK) };
    if (type.kind !== Kind.Tagged)
      body.fail(node, `'${name}' takes an argument, so it must be a Value`);
    if (name === "callee") return { type, value: callee };
    if (name === "newTarget")
      return { type, value: constructs ? receiver : body.tagged(undefined) };
    const position = body.int(index);
    if (isRest)
      return { type, value: body.callRuntime("collectArguments", [count, ...direct, position]) };
    return { type, value: direct[index++] ?? body.callRuntime("extraArgument", [count, position]) };
  };
  // All are taken before any default is worked out, which might make a call of its own.
  const operands = parameters.map(take);
  for (const [place, { initializer }] of parameters.entries()) {
    if (initializer === undefined) continue;
    operands[place] = orDefault(body, operands[place], () =>
      lowerDefault(body, parameters, operands.slice(0, place), node),
    );
  }
  const self = constructs ? body.tagged(undefined) : receiver;
  return box(body, callRoutine(body, native, self, operands, node), node).value;
}

function orDefault(body: Body, given: Operand, lowerOther: () => Operand): Operand {
  const { fn } = body;
  const [isMissing, isGiven, after] = [fn.addBlock(), fn.addBlock(), fn.addBlock()];
  body.branch(body.binary(Op.Eq, given.value, body.tagged(undefined)), isMissing, isGiven);
  body.atEnd(isGiven).jump(after, [given.value]);
  body.atEnd(isMissing);
  const { value } = lowerOther();
  body.jump(after, [value]);
  body.atEnd(after);
  return { type: VALUE, value: fn.addParameter(after, Type.Ref) };
}
