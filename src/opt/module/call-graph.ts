/** Who calls whom, and how each function is referred to. */
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import type { Global, Module } from "../../ir/module.ts";
import { forEachReference, isVisibleOutside } from "./remove-unused.ts";

export interface CallSite {
  readonly caller: Func;
  readonly call: Value;
}

export class CallGraph {
  /** The defined functions, each after those it calls, except within a cycle. */
  readonly calleesFirst: Global[] = [];
  /** By global: the direct calls to it, as the front end left them. */
  readonly sites: CallSite[][];
  /** By global: the number of direct calls to it. The inliner keeps this current. */
  readonly callCounts: Int32Array;
  /** By global: whether it can be reached other than by those calls. */
  readonly hasOtherUses: Uint8Array;

  constructor(module: Module) {
    const { globals } = module;
    this.sites = globals.map(() => []);
    this.callCounts = new Int32Array(globals.length);
    this.hasOtherUses = Uint8Array.from(globals, (global) => Number(isVisibleOutside(global)));
    for (const { global } of [...module.constructors, ...module.destructors]) {
      this.hasOtherUses[global] = 1;
    }
    const callees = globals.map((global) => {
      const referred: number[] = [];
      forEachReference(global, (target, call) => {
        if (call === NO_VALUE || global.body === null) this.hasOtherUses[target] = 1;
        else this.callCounts[target] = this.sites[target].push({ caller: global.body, call });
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
