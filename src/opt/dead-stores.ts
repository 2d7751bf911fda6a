/**
 * Removes a store whose bytes are overwritten, or whose slot goes away, before anything can read
 * them. It looks ahead within the store's block. Leaves the graph as it is.
 */
import { NO_VALUE, type Value } from "../ir/ids.ts";
import { hasTrait, Op, Trait } from "../ir/ops.ts";
import { AliasAnalysis, Location } from "./analysis/alias.ts";
import { isVolatile } from "./analysis/effects.ts";
import type { FunctionContext } from "./context.ts";

const FURTHEST = 40;

export function removeDeadStores(context: FunctionContext): boolean {
  const { fn, graph } = context;
  const aliases = new AliasAnalysis(context);
  const written = new Location();
  const overwritten = new Location();
  const isPlainWrite = (inst: Value): boolean =>
    fn.op(inst) >= Op.Store && fn.op(inst) <= Op.Fill && !isVolatile(fn, inst);

  const isDead = (store: Value): boolean => {
    aliases.locate(store, written);
    let later = fn.next(store);
    for (let steps = 0; later !== NO_VALUE && steps < FURTHEST; steps++, later = fn.next(later)) {
      const op = fn.op(later);
      if (op === Op.Return) return fn.op(written.object) === Op.SlotAddress;
      if (!hasTrait(op, Trait.Reads | Trait.Writes)) continue;
      if (aliases.mayRead(later, written)) return false;
      if (isPlainWrite(later) && aliases.locate(later, overwritten).covers(written)) return true;
    }
    return false;
  };

  let changed = false;
  for (const block of graph.blocks()) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      if (!isPlainWrite(inst) || !isDead(inst)) continue;
      fn.remove(inst);
      changed = true;
    }
  }
  return changed;
}
