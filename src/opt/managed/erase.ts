/** Turns each `ref` into an `i64`, and each operation on one into arithmetic. */
import type { Builder } from "../../ir/builder.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { CELL_TAG } from "../../ir/managed.ts";
import { Op } from "../../ir/ops.ts";
import type { Parameter, Signature } from "../../ir/signature.ts";
import { Type } from "../../ir/types.ts";
import type { FunctionContext } from "../context.ts";

export function eraseReferences({ module, fn, graph, builder }: FunctionContext): void {
  for (let value = 1 as Value, end = fn.valueCount; value < end; value++) {
    if (fn.position(value) < 0 && module.debug === null)
      fn.setPosition(value, module.innermostPosition(fn.position(value)));
    if (fn.type(value) !== Type.Ref) continue;
    if (fn.op(value) === Op.Integer) {
      fn.redefine(value, fn.fromWords(Type.I64, fn.low(value), fn.high(value)));
    } else if (fn.op(value) === Op.Undefined) {
      // The collector may come to read it.
      fn.redefine(value, fn.zero(Type.I64));
    }
    fn.setType(value, Type.I64);
  }
  for (const block of graph.blocks()) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const replacement = asArithmetic(builder, inst);
      if (replacement !== NO_VALUE) fn.replace(inst, replacement);
    }
  }
  fn.signature = erased(fn.signature);
  const signatures = new Map([...new Set(fn.signatures)].map((old) => [old, erased(old)]));
  fn.signatures = fn.signatures.map((old) => signatures.get(old) ?? old);
}

function asArithmetic(builder: Builder, inst: Value): Value {
  const { fn, word } = builder;
  const op = fn.op(inst);
  if (op < Op.Bitcast || op > Op.CellOf) return NO_VALUE;
  const operand = fn.first(inst);
  if (op === Op.Bitcast) return fn.type(operand) === fn.type(inst) ? operand : NO_VALUE;
  builder.at(inst);
  // The tag moves the pointer, not the number, so that addressing modes absorb it.
  if (op === Op.CellAddress) {
    const tagged = builder.convert(Op.Bitcast, Type.Ptr, builder.resize(word, operand, false));
    return builder.offset(tagged, -CELL_TAG);
  }
  const tagged = builder.convert(Op.Bitcast, word, builder.offset(operand, CELL_TAG));
  return builder.resize(Type.I64, tagged, false);
}

function erased(signature: Signature): Signature {
  const erase = (parameter: Parameter): Parameter =>
    parameter.type === Type.Ref ? { ...parameter, type: Type.I64 } : parameter;
  const { parameters, results } = signature;
  return { ...signature, parameters: parameters.map(erase), results: results.map(erase) };
}
