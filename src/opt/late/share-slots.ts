/**
 * Lets slots that are never in use together share their room. It must come after every pass that
 * takes two slots for two objects. Leaves the graph as it is.
 */
import type { Slot } from "../../ir/function.ts";
import type { Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { countUses } from "../analysis/uses.ts";
import type { FunctionContext } from "../context.ts";

/** How many slots one slot is compared with before it gets room of its own. */
const MOST_COMPARISONS = 200;

export function shareSlots({ fn, graph }: FunctionContext): boolean {
  if (fn.slots.length < 2 || fn.callsReturnsTwice) return false;
  const uses = countUses(fn, graph.blocks());
  const addresses: Value[] = [];
  for (let value = 1 as Value; value < uses.length; value++) {
    if (uses[value] > 0 && fn.op(value) === Op.SlotAddress) addresses.push(value);
  }
  const { slots } = fn;
  const used = [...new Set(addresses.map((address) => fn.immediate(address)))];
  used.sort((a, b) => slots[b].size - slots[a].size || a - b);

  // The first slot of each group is the largest, and the one that the others move into.
  const groups: number[][] = [];
  const hosts = new Map<number, number>();
  for (const slot of used) {
    const group = findGroup(groups, slots, slots[slot]);
    if (group === null) groups.push([slot]);
    else hosts.set(slot, group[0]);
    group?.push(slot);
  }
  // A note may name an address that no instruction does.
  const noted = fn.notes.map(({ value }) => value);
  for (const address of [...addresses, ...noted]) {
    if (fn.op(address) !== Op.SlotAddress) continue;
    const host = hosts.get(fn.immediate(address));
    if (host !== undefined) fn.redefine(address, fn.slotAddress(host, fn.addressOffset(address)));
  }
  return hosts.size > 0;
}

function findGroup(
  groups: readonly number[][],
  slots: readonly Slot[],
  slot: Slot,
): number[] | null {
  let budget = MOST_COMPARISONS;
  for (let index = groups.length - 1; index >= 0 && budget > 0; index--) {
    const group = groups[index];
    const host = slots[group[0]];
    budget -= group.length;
    if (budget < 0 || host.alignment < slot.alignment || host.holdsArray !== slot.holdsArray)
      continue;
    if (group.every((member) => areApart(slots[member], slot))) return group;
  }
  return null;
}

function areApart(one: Slot, other: Slot): boolean {
  if (one.inlinedCall !== other.inlinedCall)
    return Math.sign(one.inlinedCall) === Math.sign(other.inlinedCall);
  return one.scopeEnd < other.scopeStart || other.scopeEnd < one.scopeStart;
}
