/**
 * Defines the gates through which a script calls its thunks. A small thunk that stands alone is
 * copied into its gate, where the inliner finds it. Any other is called; and if the program has
 * callbacks, that call may collect, so the gate keeps a frame from which the collector's walk goes
 * on past C's frames.
 */

import { Access } from "../../../ir/access.ts";
import { Graph } from "../../../ir/analysis/graph.ts";
import { decodeFunction } from "../../../ir/binary/function.ts";
import { Copier } from "../../../ir/copy.ts";
import { Func } from "../../../ir/function.ts";
import { ENTRY, NO_VALUE } from "../../../ir/ids.ts";
import { hasStackMaps } from "../../../ir/managed.ts";
import { Attribute, Global, GlobalKind, Linkage } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { type Signature, scalarSignature } from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import { forEachReference } from "../../../opt/module/remove-unused.ts";
import type { Image } from "../image/image.ts";
import { ManagedBuilder, managedSignature } from "../managed.ts";
import { CALLBACK_ENTRY, finisherOf, signatureOf, type Thunk } from "./thunks.ts";

/** In bytes of packed IR. */
const LARGEST_COPIED_THUNK = 1500;

/** The gates that the specialised program calls. */
export function findUsedGates({ module, thunks }: Image): Map<Global, Thunk> {
  const used = new Map<Global, Thunk>();
  for (const caller of module.globals) {
    forEachReference(caller, (id) => {
      const thunk = thunks.get(id);
      if (thunk !== undefined) used.set(module.globals[id], thunk);
    });
  }
  return used;
}

/** `bodyOf` gives a thunk's packed IR, if it may be copied. */
export function defineGates(
  image: Image,
  gates: ReadonlyMap<Global, Thunk>,
  bodyOf: (thunk: Thunk) => Uint8Array | undefined,
): void {
  const hasCallbacks = [...gates.values()].some(({ makesCallback }) => makesCallback);
  if (hasCallbacks) defineCallbackEntry(image);
  for (const [gate, thunk] of gates) {
    gate.linkage = Linkage.Internal;
    gate.attributes |= Attribute.InlineHint;
    const packed = bodyOf(thunk);
    const isSmall = packed !== undefined && packed.length <= LARGEST_COPIED_THUNK;
    const body = isSmall ? decodeFunction(image.module.target, packed) : undefined;
    const isCopied = body !== undefined && standsAlone(body);
    if (isCopied) gate.body = copyInto(gate, body);
    else defineCall(image, gate, thunk, hasCallbacks);
    defineFinisher(image, thunk, hasCallbacks && !isCopied);
  }
}

/** Whether it names no global, and calls nothing. */
function standsAlone(fn: Func): boolean {
  let isAlone = fn.signatures.length === 0 && fn.assemblies.length === 0;
  const holder = new Global(fn.global, "", GlobalKind.Function);
  holder.body = fn;
  forEachReference(holder, () => {
    isAlone = false;
  });
  return isAlone && fn.labels.length === 0;
}

function copyInto(gate: Global, source: Func): Func {
  const fn = new Func(source.target, gate.id, source.signature);
  const copier = new Copier(source, fn);
  copier.setBlock(ENTRY, ENTRY);
  for (const [index, parameter] of source.parameters(ENTRY).entries())
    copier.setValue(parameter, fn.parameter(ENTRY, index));
  const blocks = new Graph(source).blocks();
  for (const block of blocks.slice(1)) copier.declareBlock(block);
  for (const block of blocks) copier.fillBlock(block);
  for (let block = ENTRY; block < fn.blockCount; block++) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      // Its positions are in another map of sources, and C's rules on aliasing are not the script's.
      fn.setPosition(inst, 0);
      const isAccess = [Op.Load, Op.Store, Op.Copy, Op.Fill].includes(fn.op(inst));
      if (isAccess) fn.setFlags(inst, fn.flags(inst) & Access.Volatile);
    }
  }
  return fn;
}

function startBody(image: Image, global: Global, signature: Signature): ManagedBuilder {
  global.body = new Func(image.module.target, global.id, signature);
  return new ManagedBuilder(image, global.body);
}

function defineCall(image: Image, gate: Global, thunk: Thunk, hasCallbacks: boolean): void {
  const { module } = image;
  const signature = signatureOf(thunk);
  const builder = startBody(image, gate, signature);
  const callee = module.declare(thunk.symbol, GlobalKind.Function);
  builder.callRuntime("prepareForC");
  if (!hasCallbacks) callee.attributes |= Attribute.NeverCollects | Attribute.NeverDrops;
  else if (hasStackMaps(module.target)) {
    gate.attributes |= Attribute.NeverInline;
    builder.callRuntime("noteExitToC", [builder.emit(Op.FrameAddress, Type.Ptr)]);
  }
  const value = builder.call(builder.addressOf(callee), signature, builder.fn.parameters(ENTRY));
  builder.return(signature.results.length === 0 ? [] : [value]);
}

function defineFinisher(image: Image, thunk: Thunk, mayCallBack: boolean): void {
  const finisher = finisherOf(image.module, thunk);
  finisher.linkage = Linkage.Internal;
  finisher.attributes |= Attribute.AlwaysInline;
  const builder = startBody(image, finisher, managedSignature([], Type.Void, true));
  if (mayCallBack) builder.callRuntime("finishCallOfC");
  builder.returnNormally();
}

function defineCallbackEntry(image: Image): void {
  const entry = image.module.declare(CALLBACK_ENTRY, GlobalKind.Function);
  entry.attributes |= Attribute.Used;
  const builder = startBody(image, entry, scalarSignature([Type.I32, Type.Ptr], Type.Void));
  const [number, values] = builder.fn.parameters(ENTRY);
  const wide = builder.resize(Type.I64, number, true);
  builder.callUnchecked(image.runtimeFunction("enterFromC"), [wide, values]);
  builder.return();
}
