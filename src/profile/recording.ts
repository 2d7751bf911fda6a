/**
 * The tables of a module that records a profile, and the code that fills them. The other half is
 * runtime/support/profile.c, whose `struct unit` and `struct function` are laid out here.
 */
import { Builder } from "../ir/builder.ts";
import { Func } from "../ir/function.ts";
import type { Value } from "../ir/ids.ts";
import { Attribute, type Global, GlobalKind, type Module, NO_GLOBAL } from "../ir/module.ts";
import { Op } from "../ir/ops.ts";
import { Convention, NOT_VARIADIC, type Signature, scalar } from "../ir/signature.ts";
import { Type } from "../ir/types.ts";
import { encodeText } from "../source/text.ts";
import type { FunctionSites } from "./sites.ts";

const COUNTER_SIZE = 8;
/** Eight values with their counts, and a count of the rest. */
const SITE_SIZE = 17 * 8;
/** Before any constructor that a program may ask for. */
const START_PRIORITY = 100;

/** What the values that sites see are. */
export enum Seen {
  Functions,
  Labels,
}

/** A word of a table: a number, or the address of a global. */
type Word = number | Global;

export class Recording {
  private readonly tallies = new Map<FunctionSites, Global>();

  /** `isTarget` says of a function whether a site may see its address. */
  constructor(
    private readonly module: Module,
    path: string,
    functions: readonly FunctionSites[],
    seen: Seen,
    isTarget: (global: Global) => boolean,
  ) {
    const rows = functions.flatMap((sites): Word[] => {
      const global = module.globals[sites.fn.global];
      const tally = this.data(sites.counterCount * COUNTER_SIZE + sites.sites.size * SITE_SIZE);
      this.tallies.set(sites, tally);
      const address = isTarget(global) ? global : 0;
      return [this.text(sites.identity), address, tally, sites.counterCount, sites.sites.size];
    });
    this.startWith(this.table([0, this.text(path), this.table(rows), functions.length, seen]));
  }

  count(builder: Builder, sites: FunctionSites, counter: number): void {
    const address = this.addressIn(builder, sites, counter * COUNTER_SIZE);
    builder.store(address, builder.withConstant(Op.Add, builder.load(Type.I64, address), 1));
  }

  /** Where the values that are seen at an instruction go. */
  siteAddress(builder: Builder, sites: FunctionSites, inst: Value): Value {
    const offset = sites.counterCount * COUNTER_SIZE + (sites.sites.get(inst) ?? 0) * SITE_SIZE;
    return this.addressIn(builder, sites, offset);
  }

  see(builder: Builder, sites: FunctionSites, inst: Value, target: Value): void {
    this.call(builder, "__quern_profile_see", [this.siteAddress(builder, sites, inst), target]);
  }

  private addressIn({ fn }: Builder, sites: FunctionSites, offset: number): Value {
    return fn.globalAddress((this.tallies.get(sites) as Global).id, offset);
  }

  private startWith(unit: Global): void {
    const { module } = this;
    const start = module.declareUnique("profile.start", GlobalKind.Function);
    start.attributes |= Attribute.Used;
    start.body = new Func(module.target, start.id, takingPointers(0));
    const builder = new Builder(start.body);
    this.call(builder, "__quern_profile_start", [start.body.globalAddress(unit.id)]);
    builder.return();
    module.constructors.push({ global: start.id, priority: START_PRIORITY });
  }

  private call(builder: Builder, name: string, pointers: readonly Value[]): void {
    const callee = this.module.declare(name, GlobalKind.Function);
    callee.attributes |= Attribute.NeverCollects;
    builder.call(builder.fn.globalAddress(callee.id), takingPointers(pointers.length), pointers);
  }

  private data(size: number, bytes: Uint8Array = new Uint8Array(0)): Global {
    const global = this.module.declareUnique("profile", GlobalKind.Data);
    global.alignment = COUNTER_SIZE;
    global.data = { size, bytes, relocations: [] };
    return global;
  }

  private text(text: string): Global {
    const bytes = encodeText(`${text}\0`);
    return this.data(bytes.length, bytes);
  }

  private table(words: readonly Word[]): Global {
    const size = this.module.target.pointerSize;
    const bytes = new Uint8Array(words.length * size);
    const view = new DataView(bytes.buffer);
    const relocations = words.flatMap((word, index) => {
      const offset = index * size;
      if (typeof word !== "number")
        return [{ offset, size, target: word.id, minus: NO_GLOBAL, addend: 0 }];
      view.setUint32(offset, word, true);
      return [];
    });
    const global = this.data(bytes.length);
    global.data = { size: bytes.length, bytes, relocations };
    return global;
  }
}

function takingPointers(count: number): Signature {
  return {
    parameters: Array.from({ length: count }, () => scalar(Type.Ptr)),
    results: [],
    fixedCount: NOT_VARIADIC,
    convention: Convention.Default,
  };
}
