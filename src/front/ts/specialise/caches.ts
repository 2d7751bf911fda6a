/** The inline halves of the caches of runtime/js/language/caches.ts. */
import { Dynamic } from "../../../ir/dynamic.ts";
import { type Block, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { StaticKey } from "../image/cells.ts";
import { LAYOUT_ACCESS, WORD_ACCESS } from "../image/storage.ts";
import type { Emitter } from "./emitter.ts";
import type { Site } from "./site.ts";

/** Which of a cache's entries an access is expected to hit. */
export enum Entry {
  /** None is tried inline. */
  None,
  Own,
  /** An inherited value for a read, or a new property for a write. */
  Held,
  /** A method of any string. */
  String,
}

export function cacheFor({ emitter, flow, inst, operation }: Site, key: StaticKey): Value {
  // At one place in a function, a value's shape changes with each property that it gains.
  const scope = `${flow.fn.global} ${operation === Dynamic.Get ? flow.fn.argument(inst, 0) : inst}`;
  return emitter.statics.cacheFor(emitter, scope, key, Dynamic[operation]);
}

function expectLayout(
  emitter: Emitter,
  receiver: Value,
  cache: Value,
  field: string,
  otherwise: Block,
): void {
  emitter.expect(emitter.isCell(receiver), otherwise);
  const layout = emitter.loadField(cache, "PropertyCache", field);
  emitter.expect(emitter.binary(Op.Eq, emitter.layoutOf(receiver), layout), otherwise);
}

function slotAddress(emitter: Emitter, receiver: Value, cache: Value, field: string): Value {
  return emitter.advance(
    emitter.cellAddress(receiver),
    emitter.loadField(cache, "PropertyCache", field),
  );
}

/** `builtIn` is what the value is nearly sure to be, and the short cut is then only for that. */
export function emitCachedRead(
  emitter: Emitter,
  receiver: Value,
  cache: Value,
  entry: Entry,
  builtIn = NO_VALUE,
): Value {
  const general = (): Value => emitter.callRuntime("getCached", [receiver, cache]);
  if (entry === Entry.None) return general();
  const read = (otherwise: Block): Value => {
    if (entry === Entry.String) emitter.expectInstance(receiver, "StringCell", otherwise);
    else
      expectLayout(
        emitter,
        receiver,
        cache,
        entry === Entry.Own ? "ownLayout" : "heldLayout",
        otherwise,
      );
    if (entry === Entry.Own)
      return emitter.load(
        Type.Ref,
        slotAddress(emitter, receiver, cache, "ownOffset"),
        0,
        WORD_ACCESS,
      );
    const value = emitter.loadField(
      cache,
      "PropertyCache",
      entry === Entry.String ? "stringMethod" : "value",
    );
    if (builtIn !== NO_VALUE) emitter.expect(emitter.binary(Op.Eq, value, builtIn), otherwise);
    else if (entry === Entry.String)
      emitter.expect(emitter.binary(Op.Ne, value, emitter.tagged(0)), otherwise);
    return builtIn === NO_VALUE ? value : builtIn;
  };
  return emitter.withShortCut(Type.Ref, builtIn !== NO_VALUE, read, general);
}

/** Tries each of the entries in turn. */
export function emitCachedWrite(
  emitter: Emitter,
  receiver: Value,
  value: Value,
  cache: Value,
  [entry, ...others]: readonly Entry[],
): Value {
  if (entry === undefined) {
    emitter.callRuntime("setCached", [receiver, value, cache]);
    return NO_VALUE;
  }
  const stem = entry === Entry.Own ? "own" : "held";
  const write = (otherwise: Block): Value => {
    expectLayout(emitter, receiver, cache, `${stem}Layout`, otherwise);
    if (entry === Entry.Held) {
      const shape = emitter.loadField(cache, "PropertyCache", "value");
      emitter.store(emitter.cellAddress(receiver), shape, 0, LAYOUT_ACCESS);
    }
    emitter.store(slotAddress(emitter, receiver, cache, `${stem}Offset`), value, 0, WORD_ACCESS);
    return NO_VALUE;
  };
  return emitter.withShortCut(Type.Void, false, write, () =>
    emitCachedWrite(emitter, receiver, value, cache, others),
  );
}
