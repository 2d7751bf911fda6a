/** Where double vectors may be used, and the shuffles of them that AVX2 does in one instruction. */
import type { Builder } from "../../ir/builder.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { Attribute } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { Convention } from "../../ir/signature.ts";
import { isDoubleVector, laneCount, singleOf } from "../../ir/types.ts";
import type { FunctionContext } from "../context.ts";

export enum Half {
  Lower,
  Upper,
}

/** Inline assembly, and a convention that saves vector registers, may lose their upper halves. */
export function mayUseDoubleVectors({ module, fn, graph }: FunctionContext): boolean {
  if (!module.globals[fn.global].has(Attribute.Avx2)) return false;
  for (const block of graph.blocks()) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      if (op === Op.Assembly) return false;
      if (op === Op.Call && fn.callSignature(inst).convention !== Convention.Default) return false;
    }
  }
  return fn.signature.convention === Convention.Default;
}

/** A shuffle of two single vectors, or the same one on each half of two double ones. */
export function shuffleEachHalf(
  builder: Builder,
  left: Value,
  right: Value,
  picks: readonly number[],
): Value {
  if (!isDoubleVector(builder.fn.type(left))) return builder.shuffle(left, right, picks);
  const count = picks.length;
  const lower = picks.map((pick) => (pick < count ? pick : pick + count));
  return builder.shuffle(left, right, [...lower, ...lower.map((pick) => pick + count)]);
}

/** The same half of each of two double vectors, as one. */
export function joinHalves(builder: Builder, left: Value, right: Value, half: Half): Value {
  const picks = lanesOfHalf(builder, left, half);
  return builder.shuffle(left, right, [...picks, ...picks.map((pick) => pick + 2 * picks.length)]);
}

/** The halves of a double vector, or a single one itself. */
export function singleVectors(builder: Builder, vector: Value): Value[] {
  const { fn } = builder;
  if (!isDoubleVector(fn.type(vector))) return [vector];
  return [Half.Lower, Half.Upper].map((half) => {
    const picks = fn.lists.create(lanesOfHalf(builder, vector, half));
    return builder.emit(Op.Shuffle, singleOf(fn.type(vector)), vector, vector, picks);
  });
}

/** Deals out vectors that were neighbours in memory, as `Lanes` wants a value's parts. */
export function inOrderOfParts(builder: Builder, vectors: readonly Value[]): readonly Value[] {
  if (isInBothOrders(builder, vectors)) return vectors;
  return vectors.map((_, part) =>
    joinHalves(builder, vectors[part >> 1], vectors[(vectors.length + part) >> 1], part & 1),
  );
}

export function inOrderOfMemory(builder: Builder, parts: readonly Value[]): readonly Value[] {
  if (isInBothOrders(builder, parts)) return parts;
  return parts.map((_, index) => {
    const first = (2 * index) % parts.length;
    const half = 2 * index < parts.length ? Half.Lower : Half.Upper;
    return joinHalves(builder, parts[first], parts[first + 1], half);
  });
}

function isInBothOrders({ fn }: Builder, vectors: readonly Value[]): boolean {
  return vectors.length === 1 || !isDoubleVector(fn.type(vectors[0]));
}

function lanesOfHalf({ fn }: Builder, vector: Value, half: Half): number[] {
  const count = laneCount(fn.type(vector)) / 2;
  return Array.from({ length: count }, (_, lane) => half * count + lane);
}
