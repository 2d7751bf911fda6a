/**
 * Numbers the places in a function that a profile speaks of, on the IR as its front end left it,
 * which has the same outline on every target. A function's *identity* is its name and a checksum of
 * that outline: it outlasts edits elsewhere, and an edit that would shift the numbers changes it.
 */
import { DepthFirstOrder } from "../ir/analysis/order.ts";
import type { Func } from "../ir/function.ts";
import { type Block, type Edge, NO_VALUE, type Value } from "../ir/ids.ts";
import { Op } from "../ir/ops.ts";

/** What a language has to say about its functions. */
export interface Naming {
  nameOf(fn: Func): string;
  /** Undefined unless values are recorded at the instruction; else its part of the checksum. */
  describeSite(fn: Func, inst: Value): string | undefined;
}

export const CALL_COUNTER = 0;

export class FunctionSites {
  /** Blocks in an order that follows control. */
  readonly blocks: readonly Block[];
  /** The ways of each decision, with the numbers of their counters. */
  readonly counters = new Map<Edge, number>();
  /** The instructions at which values are recorded, with their numbers. */
  readonly sites = new Map<Value, number>();
  identity: string;

  constructor(
    readonly fn: Func,
    naming: Naming,
  ) {
    this.blocks = new DepthFirstOrder(fn).reversePostorder;
    const outline: string[] = [];
    for (const block of this.blocks) {
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        const description = naming.describeSite(fn, inst);
        if (description === undefined) continue;
        this.sites.set(inst, this.sites.size);
        outline.push(description);
      }
      const ways = fn.successorCount(block);
      if (ways < 2 || testsStatus(fn, block)) continue;
      for (let way = 0; way < ways; way++)
        this.counters.set(fn.edge(block, way), this.counterCount);
      outline.push(`${ways}`);
    }
    this.identity = `${naming.nameOf(fn).replace(/[^\w.$]/g, "_")}#${checksum(outline.join())}`;
  }

  get counterCount(): number {
    return CALL_COUNTER + 1 + this.counters.size;
  }
}

/** Functions that are alike in name and outline are told apart by their order. */
export function numberFunctions(functions: readonly Func[], naming: Naming): FunctionSites[] {
  const twins = new Map<string, number>();
  return functions.map((fn) => {
    const sites = new FunctionSites(fn, naming);
    const ordinal = (twins.get(sites.identity) ?? 0) + 1;
    twins.set(sites.identity, ordinal);
    if (ordinal > 1) sites.identity += `~${ordinal}`;
    return sites;
  });
}

/** Whether the block ends by asking if a dynamic operation threw, which is taken to be rare. */
export function testsStatus(fn: Func, block: Block): boolean {
  const terminator = fn.terminator(block);
  if (fn.op(terminator) !== Op.Branch) return false;
  const status = fn.first(terminator);
  return (
    fn.op(status) === Op.Result &&
    fn.immediate(status) === 1 &&
    fn.op(fn.first(status)) === Op.Dynamic
  );
}

/** FNV-1a. */
function checksum(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return (hash >>> 0).toString(16).padStart(8, "0");
}
