/** What has no form is done by a compiled function of that one instruction. */
import { Builder } from "../../ir/builder.ts";
import { Func } from "../../ir/function.ts";
import { ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { scalarSignature } from "../../ir/signature.ts";
import { Type } from "../../ir/types.ts";

function operandTypes(fn: Func, inst: Value): Type[] {
  const types = Array.from({ length: fn.operandCount(inst) }, (_, at) =>
    fn.type(fn.operand(inst, at)),
  );
  return fn.op(inst) === Op.Call ? types.slice(1) : types;
}

/** Equal for two instructions of a module that one function serves. */
export function outlineKey(fn: Func, inst: Value): string {
  const op = fn.op(inst);
  let detail: unknown = op === Op.Select ? "" : fn.immediate(inst);
  if (op === Op.Call) detail = fn.immediate(fn.first(inst));
  else if (op === Op.Shuffle) detail = fn.table(inst);
  return `${op} ${fn.type(inst)} ${operandTypes(fn, inst)} ${detail}`;
}

/** Its parameters are the operands, less a call's callee. */
export function outline(source: Func, inst: Value): Func {
  const op = source.op(inst);
  const type = source.type(inst);
  const fn = new Func(
    source.target,
    source.global,
    scalarSignature(operandTypes(source, inst), type),
  );
  const builder = new Builder(fn);
  const values = fn.parameters(ENTRY);
  const [first, second = NO_VALUE, third = source.immediate(inst)] = values;
  let result: Value;
  if (op === Op.Call)
    result = builder.call(
      fn.globalAddress(source.immediate(source.first(inst))),
      fn.signature,
      values,
    );
  else if (op === Op.Shuffle) result = builder.shuffle(first, second, source.table(inst));
  else result = builder.emit(op, type, first, second, third);
  builder.return(type === Type.Void ? [] : [result]);
  return fn;
}
