/** Gives each static variable forbidden padding after it, and tells the runtime where that is. */
import { Builder } from "../../ir/builder.ts";
import { Func } from "../../ir/function.ts";
import {
  Attribute,
  type DataRelocation,
  type Global,
  GlobalKind,
  Linkage,
  type Module,
  NO_GLOBAL,
} from "../../ir/module.ts";
import { scalarSignature } from "../../ir/signature.ts";
import { Type } from "../../ir/types.ts";
import { Check } from "./checks.ts";
import { declareRoutine, Routine } from "./runtime.ts";
import type { SiteTable } from "./sites.ts";

const SMALLEST_PADDING = 32;
const LARGEST_PADDING = 1024;
/** Before every constructor of the program's own, and after every destructor. */
const PRIORITY = 1;
/** The words of the runtime's `struct global`. */
enum Field {
  Start,
  Size,
  PaddedSize,
  Site,
  Count,
}

export interface StaticVariable {
  readonly size: number;
  readonly declaration: number;
}

export class StaticVariables {
  private readonly variables = new Map<Global, StaticVariable>();

  constructor(
    private readonly module: Module,
    private readonly sites: SiteTable,
  ) {
    for (const global of module.globals) {
      const { data, linkage, section, position } = global;
      // The others may be replaced by the linker, or be entries of a table that it gathers.
      const isOwn = linkage === Linkage.External || linkage === Linkage.Internal;
      if (data === null || data.size === 0 || !isOwn || section !== "") continue;
      const declaration = sites.declaration(describe(global), position, false);
      this.variables.set(global, { size: data.size, declaration });
    }
  }

  /** The variable, if the program is sure to use this definition of it. */
  exact(global: Global): StaticVariable | undefined {
    return this.module.isDefinitive(global) ? this.variables.get(global) : undefined;
  }

  /** Has the module introduce itself to the runtime, with its variables if they are to be padded. */
  register(checks: number): void {
    const { module } = this;
    const { pointerSize } = module.target;
    const pads = (checks & Check.Address) !== 0;
    const padded = [...this.variables].filter(([{ kind }]) => pads && kind === GlobalKind.Data);
    // A link to the next module, the records, and one of zeros.
    const bytes = new Uint8Array((1 + (padded.length + 1) * Field.Count) * pointerSize);
    const view = new DataView(bytes.buffer);
    const relocations: DataRelocation[] = [];
    padded.forEach(([global, { size, declaration }], index) => {
      const offsetOf = (field: Field): number => (1 + index * Field.Count + field) * pointerSize;
      const setNumber = (field: Field, number: number): void => {
        if (pointerSize === 4) view.setUint32(offsetOf(field), number, true);
        else view.setBigUint64(offsetOf(field), BigInt(number), true);
      };
      const setAddress = (field: Field, { id: target }: Global, addend: number): void => {
        const offset = offsetOf(field);
        relocations.push({ offset, size: pointerSize, target, minus: NO_GLOBAL, addend });
      };
      const paddedSize = size + Math.min(Math.max(size, SMALLEST_PADDING), LARGEST_PADDING);
      global.data &&= { ...global.data, size: paddedSize };
      setAddress(Field.Start, this.localName(global), 0);
      setNumber(Field.Size, size);
      setNumber(Field.PaddedSize, paddedSize);
      setAddress(Field.Site, this.sites.global, declaration);
    });
    const table = module.declareUnique("checked.globals", GlobalKind.Data);
    table.data = { size: bytes.length, bytes, relocations };
    table.alignment = pointerSize;
    module.constructors.push({ global: this.caller("add_module", table), priority: PRIORITY });
    module.destructors.push({ global: this.caller("remove_module", table), priority: PRIORITY });
    if (checks & Check.Leak) return;
    const { id } = declareRoutine(module, "ignore_leaks", Routine.Plain);
    module.constructors.push({ global: id, priority: PRIORITY });
  }

  /** A name for this module's own definition, even if another module's takes its place. */
  private localName(global: Global): Global {
    if (this.module.isDefinitive(global)) return global;
    const alias = this.module.declareUnique(global.name, GlobalKind.Data);
    alias.aliasOf = global.id;
    return alias;
  }

  private caller(routine: string, table: Global): number {
    const { module } = this;
    const global = module.declareUnique(`checked.${routine}`, GlobalKind.Function);
    const fn = new Func(module.target, global.id, scalarSignature([], Type.Void));
    const builder = new Builder(fn);
    const callee = fn.globalAddress(declareRoutine(module, routine, Routine.Plain).id);
    builder.call(callee, scalarSignature([Type.Ptr], Type.Void), [fn.globalAddress(table.id)]);
    builder.return();
    global.body = fn;
    return global.id;
  }
}

function describe(global: Global): string {
  if (global.has(Attribute.Anonymous)) return "a string literal";
  return global.name.startsWith(".") ? "an unnamed object" : `'${global.name.split(".")[0]}'`;
}
