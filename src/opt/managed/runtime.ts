/** The collector's variables and routines that lowered code uses; see runtime/heap. */
import { AliasClass, typedAccess } from "../../ir/access.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/ids.ts";
import { runtimeSymbol } from "../../ir/managed.ts";
import { Attribute, GlobalKind, type Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { type Signature, scalarSignature } from "../../ir/signature.ts";
import { Type } from "../../ir/types.ts";

/** No managed code uses this class, so the collector's own words alias nothing in a cell. */
export const COLLECTOR_ACCESS = typedAccess(AliasClass.BitField, -1);

/** One of the collector's variables. Addresses among them are `i64`s on every target. */
class Variable {
  private readonly global: number;

  constructor(
    module: Module,
    name: string,
    private readonly type = Type.I64,
  ) {
    const global = module.declare(runtimeSymbol(name), GlobalKind.Data);
    global.attributes |= Attribute.Unescaped;
    this.global = global.id;
  }

  load(builder: Builder): Value {
    return builder.load(this.type, builder.fn.globalAddress(this.global));
  }

  store(builder: Builder, value: Value): void {
    builder.store(builder.fn.globalAddress(this.global), value);
  }
}

/** The addresses that two of the collector's variables span. */
class Range {
  private readonly start: Variable;
  private readonly size: Variable;

  constructor(module: Module, name: string) {
    this.start = new Variable(module, `${name}Start`);
    this.size = new Variable(module, `${name}Size`);
  }

  includes(builder: Builder, address: Value): Value {
    const distance = builder.binary(Op.Sub, address, this.start.load(builder));
    return builder.binary(Op.ULt, distance, this.size.load(builder));
  }
}

export class Routine {
  readonly global: number;

  constructor(
    module: Module,
    name: string,
    private readonly signature: Signature,
    attributes: number,
  ) {
    const global = module.declare(runtimeSymbol(name), GlobalKind.Function);
    global.attributes = (global.attributes & ~Attribute.NeverCollects) | attributes;
    this.global = global.id;
  }

  call(builder: Builder, ...values: Value[]): Value {
    return builder.call(builder.fn.globalAddress(this.global), this.signature, values);
  }
}

export class Collector {
  readonly allocationTop: Variable;
  readonly allocationLimit: Variable;
  readonly young: Range;
  readonly watched: Range;
  readonly shadowTop: Variable;
  readonly allocateSlowly: Routine;
  readonly noteStore: Routine;

  constructor(module: Module) {
    this.allocationTop = new Variable(module, "allocationTop");
    this.allocationLimit = new Variable(module, "allocationLimit");
    this.young = new Range(module, "young");
    this.watched = new Range(module, "watched");
    this.shadowTop = new Variable(module, "shadowTop", Type.Ptr);
    const allocation = scalarSignature([Type.I64], Type.I64);
    this.allocateSlowly = new Routine(module, "allocateSlowly", allocation, Attribute.Cold);
    // What it writes, only the collector reads.
    const quiet = Attribute.Cold | Attribute.NeverCollects | Attribute.WritesNothing;
    const barrier = scalarSignature([Type.Ptr, Type.I64], Type.Void);
    this.noteStore = new Routine(module, "noteStore", barrier, quiet);
  }
}
