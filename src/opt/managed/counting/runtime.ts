/**
 * What counted code uses of runtime/heap/counting, whose header.ts has the other half of these
 * facts.
 */
import { runtimeSymbol } from "../../../ir/managed.ts";
import { Attribute, GlobalKind, type Module } from "../../../ir/module.ts";
import { scalarSignature } from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import { Routine } from "../runtime.ts";

/** A cell's count is an `i32` just before it. */
export const COUNT_OFFSET = -4;
/** One reference, and the sign, which sends the next decrement to the runtime. */
export const FIRST_COUNT = 0x80000001 | 0;
export const HEADER_SIZE = 8;
export const BLOCK_ALIGNMENT = 16;
/** Cells up to this size have lists of cleared spares. The list after the last is always empty. */
export const LARGEST_LISTED_CELL = 248;

export class Counter {
  readonly spareCells: number;
  /** Static cells lie below this symbol, and have no counts. */
  readonly staticEnd: number;
  readonly allocate: Routine;
  readonly retain: Routine;
  readonly retainUnlessHeld: Routine;
  readonly release: Routine;
  readonly releaseSlowly: Routine;
  readonly releaseAll: Routine;
  readonly needsTailCall: Routine;
  readonly handOver: Routine;

  constructor(module: Module) {
    const data = (name: string): number => module.declare(name, GlobalKind.Data).id;
    // None looks at the stack, so none is a safepoint.
    const routine = (name: string, parameters: Type[], result = Type.Void): Routine =>
      new Routine(module, name, scalarSignature(parameters, result), Attribute.NeverCollects);
    this.spareCells = data(runtimeSymbol("spareCells"));
    this.staticEnd = data(module.target.cpu === "wasm32" ? "__heap_base" : "_end");
    this.allocate = routine("allocateCounted", [Type.I64], Type.I64);
    this.retain = routine("retainWord", [Type.I64]);
    this.retainUnlessHeld = routine("retainUnlessHeld", [Type.I64, Type.I64]);
    this.release = routine("releaseWord", [Type.I64]);
    this.releaseSlowly = routine("releaseSlowly", [Type.I64]);
    this.releaseAll = routine("releaseWords", [Type.Ptr, Type.I64]);
    this.needsTailCall = routine("needsTailCall", [], Type.I32);
    this.handOver = routine("handOver", [Type.Ref]);
  }
}
