/**
 * The ways out of optimised code. While a function is put together, an exit is a block with one
 * opaque instruction, whose arguments are the failed guard's number and the live values of each
 * frame. Inlining appends the caller's. At the end, that instruction becomes a transfer.
 */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, NO_BLOCK, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { FunctionContext } from "../../opt/context.ts";
import { callHookWith, type Hooks } from "./hooks.ts";
import type { Routine, Version } from "./routine.ts";
import { handOver, pointersToKeep, storeValues } from "./transfer.ts";

/** A call that the interpreter is to finish, in the ids of its routine's template. */
export interface Frame {
  readonly routine: Routine;
  readonly block: Block;
  readonly values: readonly Value[];
  /** In all frames but the innermost: the inlined call, which comes just before the block. */
  readonly call: Value;
}

export class Exit {
  /** The slot of the interpreted code that rebuilds the frames, once it has been wanted. */
  continuation = 0;

  /** The innermost frame is first. */
  constructor(
    readonly version: Version,
    readonly frames: Frame[],
  ) {}
}

/** One test in optimised code. Several may share an exit. */
export interface Guard {
  readonly exit: Exit;
  /** What went wrong if it fails, in words. */
  readonly reason: () => string;
  /** Keeps the bet from being made again. Null for a guard that only fails at random. */
  readonly lose: (() => void) | null;
}

/** Adds a block that leaves by exit `number`. Its parameter is the guard's number. */
export function addExitBlock(builder: Builder, number: number, values: readonly Value[]): Block {
  const { fn } = builder;
  const block = fn.addBlock();
  const guard = fn.addParameter(block, Type.I32);
  builder.atEnd(block).position = 0;
  builder.emitWithArguments(Op.Machine, Type.Void, NO_VALUE, [guard, ...values], number);
  builder.unreachable();
  return block;
}

/** The instruction that stands for an exit, if the block has one. */
export function exitIn(fn: Func, block: Block): Value {
  const last = fn.previous(fn.terminator(block));
  return fn.op(last) === Op.Machine ? last : NO_VALUE;
}

export function expandExits(context: FunctionContext, hooks: Hooks): void {
  const { fn, graph, builder } = context;
  const resume = (guard: Value, kept: readonly Value[]): void =>
    handOver(builder, callHookWith(builder, hooks.failedGuard, [guard]), hooks.buffer, kept);
  let shared = NO_BLOCK;
  for (const block of graph.blocks()) {
    const exit = exitIn(fn, block);
    if (exit === NO_VALUE) continue;
    const [guard, ...values] = fn.arguments(exit);
    fn.removeTerminator(block);
    fn.remove(exit);
    builder.atEnd(block).position = 0;
    storeValues(builder, hooks.buffer, values);
    const kept = pointersToKeep(context, values);
    if (kept.length > 0) {
      resume(guard, kept);
      continue;
    }
    if (shared === NO_BLOCK) shared = fn.addBlock();
    builder.jump(shared, [guard]);
  }
  if (shared === NO_BLOCK) return;
  builder.atEnd(shared);
  resume(fn.addParameter(shared, Type.I32), []);
}
