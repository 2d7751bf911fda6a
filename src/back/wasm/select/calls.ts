/** Selects calls. A few reserved names stand for instructions that the IR has no operation for. */
import type { Value } from "../../../ir/ids.ts";
import { Op, TailCall } from "../../../ir/ops.ts";
import { Extension, type Parameter, type Signature } from "../../../ir/signature.ts";
import { Opcode, ValueType } from "../../../object/wasm.ts";
import { NO_OPCODE, typeName } from "../instructions.ts";
import { loweredCallType, valueTypeOf } from "../lower/abi.ts";
import { Effect, NO_NODE, NO_SYMBOL, type Node, Pseudo } from "../nodes.ts";
import type { Selector } from "./selector.ts";

/** `__wasm_memory_grow` is `memory.grow`, and `__wasm_floor` is the `floor` of its type. */
const INSTRUCTION_NAME =
  /^__wasm_(throw|memory_(?:size|grow|copy|fill)|global_[gs]et|(floor|ceil|trunc|nearest))$/;

/** How many `i32`s each takes and gives. */
const INSTRUCTION_SHAPES: Readonly<Record<string, readonly number[]>> = {
  throw: [1, 0],
  memory_size: [0, 1],
  memory_grow: [1, 1],
  memory_copy: [3, 0],
  memory_fill: [3, 0],
  global_get: [0, 1],
  global_set: [1, 0],
};

export function namesInstruction(name: string): boolean {
  return INSTRUCTION_NAME.test(name);
}

/** Whether a call of an instruction's name has that instruction's types. */
export function fitsInstruction(name: string, signature: Signature): boolean {
  const { parameters, results, isVariadic } = loweredCallType(signature);
  const types = [...parameters, ...results];
  const [, stem, rounding] = INSTRUCTION_NAME.exec(name) ?? [];
  const shape = rounding === undefined ? INSTRUCTION_SHAPES[stem] : [1, 1];
  const allowed = rounding === undefined ? [ValueType.I32] : [ValueType.F32, ValueType.F64];
  const hasShape = !isVariadic && parameters.length === shape[0] && results.length === shape[1];
  return hasShape && allowed.some((type) => types.every((each) => each === type));
}

/** An argument or result, extended as its signature says, since the host may look at all bits. */
export function passed(selector: Selector, value: Value, { extension }: Parameter): Node {
  if (extension === Extension.None) return selector.nodeOf(value);
  return selector.extended(value, extension === Extension.Sign);
}

export function selectCall(selector: Selector, inst: Value): Node {
  const { fn, nodes, facts } = selector;
  const { parameters, results } = fn.callSignature(inst);
  const operands = parameters.map((parameter, index) =>
    passed(selector, fn.argument(inst, index), parameter),
  );
  const callee = fn.first(inst);
  const isDirect = fn.op(callee) === Op.GlobalAddress && fn.addressOffset(callee) === 0;
  const symbol = isDirect ? fn.immediate(callee) : NO_SYMBOL;
  if (!isDirect) operands.push(selector.nodeOf(callee));

  let type = valueTypeOf(fn.type(inst));
  let effect = Effect.Writes;
  let opcode = NO_OPCODE;
  const named = isDirect ? INSTRUCTION_NAME.exec(facts.module.globals[symbol].name) : null;
  if (named !== null) {
    const isRounding = named[2] !== undefined;
    if (isRounding) effect = Effect.Pure;
    opcode = facts.instructions.named(
      isRounding ? `${typeName(fn.type(inst))}.${named[1]}` : named[1].replace("_", "."),
    );
  }
  // Other last calls keep their frames: it is no slower, and a trap's report names them.
  const isTail = opcode === NO_OPCODE && fn.flags(inst) === TailCall.Required;
  if (isTail) {
    opcode = isDirect ? Opcode.ReturnCall : Opcode.ReturnCallIndirect;
    type = ValueType.None;
  } else if (opcode === NO_OPCODE) {
    opcode = isDirect ? Opcode.Call : Opcode.CallIndirect;
    selector.frame.makesCalls = true;
  }
  const call = nodes.add(opcode, type, effect, fn.immediate(inst), symbol);
  for (const operand of operands) nodes.push(operand);
  if (results.length > 1 && !isTail) takeResults(selector, inst, results);
  return isTail ? NO_NODE : call;
}

/** The last result is on top of the stack, and so is taken first. */
function takeResults(selector: Selector, call: Value, results: readonly Parameter[]): void {
  const { fn, nodes } = selector;
  const last = nodes.count + results.length - 1;
  for (const { type } of results.toReversed())
    nodes.add(Pseudo.Result, valueTypeOf(type), Effect.Fixed);
  for (let inst = fn.next(call); fn.op(inst) === Op.Result; inst = fn.next(inst))
    selector.define(inst, (last - fn.immediate(inst)) as Node);
}
