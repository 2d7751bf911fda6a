/**
 * Lowers `asm` statements. An operand is a value wherever its constraint allows one, and otherwise
 * an address; what the letters mean beyond that is for the back end.
 */

import type { Value } from "../../../../ir/ids.ts";
import { type AssemblyOperand, allowsOnlyMemory } from "../../../../ir/inline-assembly.ts";
import { integerOfSize, Type } from "../../../../ir/types.ts";
import { type Expr, ExprKind } from "../../tree/expressions.ts";
import type { AsmOperand, AsmStatement } from "../../tree/statements.ts";
import { type Type as CType, TypeKind } from "../../types/type.ts";
import type { Context } from "../context.ts";
import { addressOf, load, lowerPlace, type Place, store } from "../memory/places.ts";
import { irType, isInMemory, isPowerOfTwo } from "../types.ts";
import { lowerValue } from "../values/expressions.ts";
import { asPassed, asReceived } from "../values/halves.ts";
import { goTo } from "./jumps.ts";

const ALLOWS_MEMORY = /[moVg]/;

export function lowerAssembly(context: Context, statement: AsmStatement): void {
  const { builder } = context;
  const operands: AssemblyOperand[] = [];
  const values: Value[] = [];
  const destinations: Place[] = [];
  for (const output of statement.outputs) {
    const place = lowerPlace(context, output.expr);
    if (staysInMemory(output)) {
      operands.push(describe(output, values.push(addressOf(context, place)) - 1, -1));
      continue;
    }
    const isRead = output.constraint.includes("+");
    if (isRead) values.push(toRegister(context, load(context, place), place.type));
    operands.push(describe(output, isRead ? values.length - 1 : -1, destinations.push(place) - 1));
  }
  for (const input of statement.inputs) {
    const { expr } = input;
    const value = staysInMemory(input)
      ? addressOf(context, lowerPlace(context, expr))
      : toRegister(context, lowerValue(context, expr), expr.type);
    operands.push(describe(input, values.push(value) - 1, -1));
  }

  const { template, isBasic, clobbers } = statement;
  const labels = statement.labels.map((label) => label.name);
  builder.position = statement.position;
  const inst = builder.assembly({ template, isBasic, operands, clobbers, labels }, values);
  const results = destinations.map((place, at) => builder.result(inst, at, typeOf(place.type)));
  const taken = labels.length === 0 ? null : builder.result(inst, results.length, Type.I32);
  for (let index = 0; index < results.length; index++) {
    storeOutput(context, destinations[index], results[index]);
  }
  if (taken !== null) followLabels(context, statement, taken);
}

function staysInMemory({ constraint, expr }: AsmOperand): boolean {
  if (allowsOnlyMemory(constraint)) return true;
  return isInMemory(expr.type) && (ALLOWS_MEMORY.test(constraint) || !fitsRegister(expr.type));
}

function fitsRegister(type: CType): boolean {
  return isPowerOfTwo(type.size) && type.size <= 16;
}

/** A small aggregate is given to the assembly as an integer, and a 64-bit vector as a `double`. */
function typeOf(type: CType): Type {
  if (!isInMemory(type)) return irType(type);
  if (type.kind === TypeKind.Vector && type.size === 8) return Type.F64;
  return fitsRegister(type) ? integerOfSize(type.size) : Type.Void;
}

function describe(operand: AsmOperand, argument: number, result: number): AssemblyOperand {
  const { constraint, name, expr } = operand;
  const inMemory = staysInMemory(operand);
  const register = registerOf(expr);
  return { constraint, name, register, type: typeOf(expr.type), argument, result, inMemory };
}

function registerOf(expr: Expr): string {
  return expr.kind === ExprKind.Local ? expr.local.asmRegister : "";
}

function toRegister(context: Context, value: Value, type: CType): Value {
  if (isInMemory(type)) return context.builder.load(typeOf(type), value);
  return asPassed(context, value, type);
}

function storeOutput(context: Context, place: Place, value: Value): void {
  if (isInMemory(place.type)) context.builder.store(place.base, value, place.offset, place.access);
  else store(context, place, asReceived(context, value, place.type));
}

function followLabels(context: Context, statement: AsmStatement, taken: Value): void {
  const { builder, flow, fn } = context;
  if (!flow.isReachable) return;
  const next = fn.addBlock();
  const blocks = statement.labels.map(() => fn.addBlock());
  const cases = blocks.map((_, at) => ({
    low: BigInt(at + 1),
    high: BigInt(at + 1),
    edge: at + 1,
  }));
  builder.switch(taken, [next, ...blocks], cases);
  for (let index = 0; index < blocks.length; index++) {
    flow.start(blocks[index]);
    goTo(context, statement.labels[index]);
  }
  flow.start(next);
}
