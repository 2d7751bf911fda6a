/** Lowers one function definition: its parameters, its body and its computed gotos. */

import { Func } from "../../../ir/function.ts";
import { ENTRY, NO_BLOCK, NO_VALUE } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { NOT_VARIADIC, returnsAggregate } from "../../../ir/signature.ts";
import type { FunctionDefinition, Global, Local } from "../tree/declarations.ts";
import type { ForwardingCopy } from "./calls/forwarding.ts";
import { Context } from "./context.ts";
import { closeFunction } from "./control/jumps.ts";
import { lowerStatement } from "./control/statements.ts";
import { placeAt, store } from "./memory/places.ts";
import { connectClosures, hasChain, openLandings, withChain } from "./nested.ts";
import { isInMemory } from "./types.ts";
import type { UnitContext } from "./unit-context.ts";
import { asReceived } from "./values/halves.ts";

/** Aggregate parameters up to this size move to a slot, which the optimiser can break up. */
const LARGEST_COPIED_PARAMETER = 32;

/** Enough for most functions, so that their storage need not grow. */
const VALUES_PER_TOKEN = 0.5;

export function lowerFunction(
  unit: UnitContext,
  global: Global,
  definition: FunctionDefinition,
  copy: ForwardingCopy | null = null,
): Func {
  const { type } = global;
  const { parameters } = definition;
  const written = unit.signatures.describe(
    type.base,
    parameters.map((parameter) => parameter.type).concat(copy?.types ?? []),
    type.isVariadic && copy === null ? parameters.length : NOT_VARIADIC,
    type.isMsAbi,
  );
  const signature = hasChain(global) ? withChain(written, global) : written;
  const expectedValues = 32 + Math.ceil(definition.tokenCount * VALUES_PER_TOKEN);
  const symbol = copy?.symbol ?? unit.symbolOf(global);
  const fn = new Func(unit.module.target, symbol.id, signature, expectedValues);
  const context = new Context(unit, fn, definition);
  context.builder.position = global.position;
  context.nesting = global.nesting;
  context.copy = copy;
  receiveParameters(context, global, parameters);
  openLandings(context, definition.body);
  lowerStatement(context, definition.body);
  context.builder.position = definition.endPosition;
  closeFunction(context);
  for (const label of definition.labels) {
    if (label.isAddressTaken) fn.labels.push(unit.requireLabel(label));
  }
  emitDispatch(context);
  context.flow.finish();
  if (unit.describer?.hasVariables || unit.options.notesVariables)
    context.frame.noteVariables(definition.locals);
  return fn;
}

function receiveParameters(context: Context, global: Global, parameters: readonly Local[]): void {
  const { fn, frame, unit } = context;
  let index = 0;
  if (returnsAggregate(fn.signature)) context.resultAddress = fn.parameter(ENTRY, index++);
  const chain = hasChain(global) ? fn.parameter(ENTRY, index++) : NO_VALUE;
  for (const local of parameters) {
    const { type } = local;
    const value = fn.parameter(ENTRY, index++);
    // A debugger can find a slot at any time, but the caller's memory only while its address is live.
    const mayBreakUp =
      unit.isWatched || (!local.isAddressTaken && type.size <= LARGEST_COPIED_PARAMETER);
    if (isInMemory(type) && !mayBreakUp && local.align <= type.plain.align) {
      frame.bind(local, value);
    } else {
      store(context, placeAt(type, frame.addressOf(local)), asReceived(context, value, type));
    }
  }
  for (let left = context.copy?.types.length ?? 0; left > 0; left--)
    context.forwarded.push(fn.parameter(ENTRY, index++));
  connectClosures(context, global, chain);
}

function emitDispatch(context: Context): void {
  const { builder, flow, fn, targets, unit } = context;
  if (targets.dispatch === NO_BLOCK) return;
  flow.start(targets.dispatch);
  if (targets.indirect.length === 0) {
    flow.halt(Op.Trap);
    return;
  }
  builder.indirectJump(
    fn.parameter(targets.dispatch, 0),
    targets.indirect.map((label) => targets.blockOf(label)),
    targets.indirect.map((label) => unit.requireLabel(label)),
  );
}
