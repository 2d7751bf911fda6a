/**
 * Makes the passing of small aggregates explicit. Each is moved a word at a time through a plain
 * slot, so its words cross the call as scalars do, with their uninitialised bits; and the variable
 * that it comes from or goes to need not live in memory.
 */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { ENTRY, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { type Aggregate, returnsAggregate, type Signature } from "../../ir/signature.ts";
import { integerOfSize } from "../../ir/types.ts";
import type { FunctionContext } from "../context.ts";
import { addPlainSlot } from "./frame.ts";
import { forEachInstruction, isRequiredTailCall, mapOperands } from "./operands.ts";

const LARGEST_SPLIT = 64;

export class Aggregates {
  /** The loads and stores on the side of the call, which are not checked. */
  readonly rawAccesses = new Set<Value>();
  /** The same, by the plain slot or the parameter that they access, or by their `Return`. */
  private readonly accesses = new Map<Value, Value[]>();
  private readonly fn: Func;
  private readonly builder: Builder;

  constructor({ fn, builder }: FunctionContext) {
    this.fn = fn;
    this.builder = builder;
  }

  /** The words of an aggregate that has been split; else undefined. */
  wordsOf(holder: Value): Value[] | undefined {
    const { fn } = this;
    return this.accesses
      .get(holder)
      ?.map((access) => (fn.op(access) === Op.Store ? fn.second(access) : fn.resolve(access)));
  }

  split(): void {
    const { fn } = this;
    const calls: Value[] = [];
    const returns: Value[] = [];
    forEachInstruction(fn, (inst) => {
      if (fn.op(inst) === Op.Call) calls.push(inst);
      else if (fn.op(inst) === Op.Return) returns.push(inst);
    });
    if (calls.some((call) => isRequiredTailCall(fn, call))) return;
    this.splitParameters(returns);
    for (const call of calls) this.splitArguments(call);
  }

  private splitParameters(returns: readonly Value[]): void {
    const { fn, builder } = this;
    const copies = new Map<Value, Value>();
    const aggregates = aggregatesOf(fn.signature);
    const hasResult = returnsAggregate(fn.signature);
    aggregates.forEach((aggregate, index) => {
      if (aggregate === null || (hasResult && index === 0 && !isSmall(aggregate))) return;
      const slot = fn.addSlot(aggregate.size, aggregate.alignment);
      copies.set(fn.parameter(ENTRY, index), fn.slotAddress(slot));
    });
    if (copies.size === 0) return;
    mapOperands(fn, (operand) => copies.get(operand) ?? operand);
    const start = fn.firstInstruction(ENTRY);
    for (const [parameter, copy] of copies) {
      const aggregate = aggregates[fn.immediate(parameter)] as Aggregate;
      if (hasResult && fn.immediate(parameter) === 0) {
        for (const inst of returns) this.moveOut(inst, inst, parameter, copy, aggregate);
      } else if (isSmall(aggregate)) {
        this.moveIn(fn.firstInstruction(ENTRY), start, copy, parameter, aggregate);
      } else {
        builder.at(start).copy(copy, parameter, aggregate.size);
      }
    }
  }

  private splitArguments(call: Value): void {
    const { fn } = this;
    const signature = fn.callSignature(call);
    aggregatesOf(signature).forEach((aggregate, index) => {
      if (aggregate === null || !isSmall(aggregate)) return;
      const original = fn.argument(call, index);
      const plain = addPlainSlot(fn, aggregate.size, aggregate.alignment);
      fn.setOperand(call, index + 1, plain);
      const next = fn.next(call);
      if (index > 0 || !returnsAggregate(signature))
        this.moveOut(call, plain, plain, original, aggregate);
      else this.moveIn(next, next, original, plain, aggregate, fn.position(call));
    });
  }

  private moveOut(before: Value, key: Value, raw: Value, source: Value, { size }: Aggregate): void {
    const builder = this.builder.at(before);
    const stores = wordsIn(size).map(([offset, width]) =>
      builder.store(raw, builder.load(integerOfSize(width), source, offset), offset),
    );
    this.note(key, stores);
  }

  /** The raw loads come first and together, since what crosses a call is received in one go. */
  private moveIn(
    loadsBefore: Value,
    storesBefore: Value,
    target: Value,
    raw: Value,
    { size }: Aggregate,
    position = this.fn.position(storesBefore),
  ): void {
    const { fn, builder } = this;
    builder.at(loadsBefore).position = position;
    const loads = wordsIn(size).map(([at, width]) => builder.load(integerOfSize(width), raw, at));
    builder.at(storesBefore).position = position;
    for (const load of loads) builder.store(target, load, fn.immediate(load));
    this.note(raw, loads);
  }

  private note(key: Value, accesses: Value[]): void {
    this.accesses.set(key, accesses);
    for (const access of accesses) this.rawAccesses.add(access);
  }
}

/** For each argument of a call, the result's address too: its aggregate, if it is one. */
export function aggregatesOf(signature: Signature): (Aggregate | null)[] {
  const passed = returnsAggregate(signature)
    ? [...signature.results, ...signature.parameters]
    : signature.parameters;
  return passed.map(({ aggregate }) => aggregate);
}

function isSmall({ size }: Aggregate): boolean {
  return size <= LARGEST_SPLIT;
}

/** The offset and width of each word. */
function wordsIn(size: number): [number, number][] {
  const words: [number, number][] = [];
  for (let offset = 0, width = 8; offset < size; offset += width) {
    while (offset + width > size) width /= 2;
    words.push([offset, width]);
  }
  return words;
}
