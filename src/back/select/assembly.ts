/** What GNU's inline assembly means on every CPU: matched operands, and the template's references. */

import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import type { InlineAssembly } from "../../ir/inline-assembly.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { QuernError } from "../../source/error.ts";
import { POSITION_MARK, symbolText, withAddend } from "../output/text-writer.ts";

/** The `Result` instructions that are still used, by their numbers. */
export function resultsOf(fn: Func, inst: Value): Map<number, Value> {
  const results = new Map<number, Value>();
  for (let result = fn.next(inst); fn.op(result) === Op.Result; result = fn.next(result)) {
    results.set(fn.immediate(result), result);
  }
  return results;
}

/** The input whose constraint names the output, or -1. */
export function matchingInput({ operands }: InlineAssembly, output: number): number {
  const { name } = operands[output];
  return operands.findIndex(({ constraint, result, inMemory }) => {
    const reference = /\d+|\[(\w+)\]/.exec(constraint);
    return (
      result < 0 &&
      !inMemory &&
      reference !== null &&
      (reference[1] === name || reference[0] === `${output}`)
    );
  });
}

/** What an output holds when the assembly starts. */
export function tiedInput(fn: Func, inst: Value, output: number): Value {
  const source = fn.assembly(inst);
  const { operands } = source;
  if (operands[output].result < 0) return NO_VALUE;
  const { argument } =
    operands[output].argument >= 0
      ? operands[output]
      : (operands[matchingInput(source, output)] ?? operands[output]);
  return argument < 0 ? NO_VALUE : fn.argument(inst, argument);
}

export function integerOf(fn: Func, value: Value): bigint {
  return fn.isSmallInteger(value) ? BigInt(fn.low(value)) : BigInt.asIntN(64, fn.bits(value));
}

export function addressText(module: Module, fn: Func, address: Value): string {
  const name = symbolText(module.globals[fn.immediate(address)].name);
  return withAddend(name, fn.addressOffset(address));
}

export interface Filling {
  readonly position: number;
  readonly global: number;
  /** Counts the pieces of assembly within a function. */
  readonly serial: number;
  /** Whether `{first|second}` chooses between two syntaxes. */
  readonly hasDialects: boolean;
  operandText(index: number, modifier: string): string;
  labelName(index: number): string;
}

const REFERENCE = /%([%={|}])|%([a-zA-Z]?)(?:(\d+)|\[(\w+)\])|%/g;
const DIALECTS = /%.|\{([^|}]*)(?:\|[^}]*)?\}/g;

/** The text for the assembler, between marks that make it report faults at the source's line. */
export function fillTemplate(source: InlineAssembly, filling: Filling): string {
  const text = source.isBasic ? source.template : fillReferences(source, filling);
  return `${POSITION_MARK}${filling.position}\n\t${text}\n${POSITION_MARK}0`;
}

function fillReferences(source: InlineAssembly, filling: Filling): string {
  const { template, operands, labels } = source;
  const { position, global, serial, hasDialects } = filling;
  const text = hasDialects ? template.replace(DIALECTS, (all, first) => first ?? all) : template;
  // Each operand that is both read and written counts twice before the labels.
  const firstLabel =
    operands.length + operands.filter(({ constraint }) => constraint.includes("+")).length;
  return text.replace(REFERENCE, (whole, escaped, modifier, number, name) => {
    if (escaped === "=") return `${global}${String(serial).padStart(5, "0")}`;
    if (escaped !== undefined) return escaped;
    if (whole === "%")
      throw new QuernError("a '%' in inline assembly is not followed by an operand", position);
    const isNamed = name !== undefined;
    const index = isNamed ? operands.findIndex((one) => one.name === name) : Number(number);
    if (index >= 0 && index < operands.length) return filling.operandText(index, modifier);
    const label = isNamed ? labels.indexOf(name) : index - firstLabel;
    if (label >= 0 && label < labels.length) return filling.labelName(label);
    throw new QuernError(`inline assembly has no operand '${name ?? number}'`, position);
  });
}
