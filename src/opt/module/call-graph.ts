/** Who calls whom, and how each function is referred to. */
import type { Global, Module } from "../../ir/module.ts";
import { forEachReference, isVisibleOutside } from "./remove-unused.ts";

export class CallGraph {
  /** The defined functions, each after those it calls, except within a cycle. */
  readonly calleesFirst: Global[] = [];
  /** By global: the number of direct calls to it. The inliner keeps this current. */
  readonly callCounts: Int32Array;
  /** By global: whether it can be reached other than by those calls. */
  readonly hasOtherUses: Uint8Array;

  constructor(module: Module) {
    const { globals } = module;
    this.callCounts = new Int32Array(globals.length);
    this.hasOtherUses = Uint8Array.from(globals, (global) => Number(isVisibleOutside(global)));
    for (const { global } of [...module.constructors, ...module.destructors]) {
      this.hasOtherUses[global] = 1;
    }
    const callees = globals.map((global) => {
      const referred: number[] = [];
      forEachReference(global, (target, isCall) => {
        if (isCall) this.callCounts[target]++;
        else this.hasOtherUses[target] = 1;
        // A function passed as an argument may turn out to be called directly.
        if (globals[target].body !== null) referred.push(target);
      });
      return referred;
    });

    const isVisited = new Uint8Array(globals.length);
    for (const root of globals) {
      if (root.body === null || isVisited[root.id] === 1) continue;
      isVisited[root.id] = 1;
      for (const path = [root.id]; path.length > 0; ) {
        const caller = path[path.length - 1];
        const callee = callees[caller].pop();
        if (callee === undefined) {
          this.calleesFirst.push(globals[caller]);
          path.pop();
        } else if (isVisited[callee] === 0) {
          isVisited[callee] = 1;
          path.push(callee);
        }
      }
    }
  }
}
