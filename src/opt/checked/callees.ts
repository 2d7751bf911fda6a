/** What is known of the functions that a module defines and calls: which are checked, and how. */
import { Attribute, type Global, GlobalKind, Linkage, type Module } from "../../ir/module.ts";
import { Check, type CheckRequest, withoutChecks } from "./checks.ts";
import { type Contract, contractOf } from "./contracts.ts";
import { markerName } from "./runtime.ts";

const PROMISES = Attribute.WritesNothing | Attribute.ReadsNothing | Attribute.AlwaysReturns;

export class Callees {
  private readonly contracts = new Map<Global, Contract>();
  /** They run while the program is being relocated, before the runtime has started. */
  private readonly resolvers = new Set<number>();

  constructor(
    private readonly module: Module,
    private readonly request: CheckRequest,
  ) {
    for (const global of module.globals) {
      if (global.has(Attribute.Indirect)) this.resolvers.add(global.aliasOf);
      if (global.kind !== GlobalKind.Function) continue;
      const isOwn = global.isDefined() && global.linkage !== Linkage.InlineOnly;
      const declared = isOwn ? undefined : request.library.get(global.name);
      if (declared !== undefined || global.has(Attribute.Library)) {
        this.contracts.set(global, contractOf(declared ?? { name: global.name, parameters: [] }));
      } else if (!global.name.startsWith("__wasm_")) {
        // A call that the program says is pure could be removed, with the faults inside it.
        global.attributes &= ~PROMISES;
      }
    }
  }

  checksOf(global: Global): number {
    if (this.resolvers.has(global.id)) return 0;
    return withoutChecks(this.request.checks, this.request.exemptions.get(global.name) ?? 0);
  }

  /** For a function of the C library. */
  contractOf(global: Global): Contract | undefined {
    return this.contracts.get(global);
  }

  /** Whether a function marks what it initialises; or a symbol that is defined exactly if it does. */
  markerOf(global: Global): Global | boolean {
    if (this.isOwn(global)) return this.tracksWrites(global);
    const marker = this.module.declare(markerName(global), GlobalKind.Data);
    marker.linkage = Linkage.Weak;
    return marker;
  }

  /** Defines the markers of the module's own functions, as other names of some data. */
  defineMarkers(data: Global): void {
    for (const global of this.module.globals.slice()) {
      if (global.linkage !== Linkage.External || !this.isOwn(global)) continue;
      if (!this.tracksWrites(global) && (global.name !== "main" || this.checksOf(global) === 0))
        continue;
      const marker = this.module.declare(markerName(global), GlobalKind.Data);
      marker.linkage = Linkage.Weak;
      marker.visibility = global.visibility;
      marker.aliasOf = data.id;
    }
  }

  private isOwn({ body, linkage }: Global): boolean {
    return body !== null && (linkage === Linkage.External || linkage === Linkage.Internal);
  }

  private tracksWrites(global: Global): boolean {
    return (this.checksOf(global) & Check.Uninitialised) !== 0;
  }
}
