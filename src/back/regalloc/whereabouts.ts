/** Tells a debugger where the allocator has put a value, at each instruction of its life. */
import type { MachineInstruction, VirtualRegister } from "../machine/function.ts";
import type { Location } from "../machine/registers.ts";
import type { Analyses } from "./analysis/analyses.ts";
import type { Position } from "./analysis/flow-graph.ts";
import type { Web } from "./analysis/webs.ts";
import { firstAbove, NONE } from "./scratch.ts";

/** `age` is greater for a value that is defined later. */
export type WhereaboutsVisitor = (
  instruction: MachineInstruction,
  location: Location,
  age: number,
) => void;

function locationAt(ranges: Int32Array, web: Web, position: Position): Location {
  for (let piece: Web["whole"] | null = web.whole; piece !== null; piece = piece.next) {
    if (piece.register === NONE) continue;
    const border = firstAbove(ranges, piece.rangeStart, piece.rangeEnd, position);
    if (((border - piece.rangeStart) & 1) === 1) return piece.register;
  }
  return web.memory > 0 ? web.memory : NONE;
}

/** Visits each instruction that starts with the register live. */
export function visitWhereabouts(
  analyses: Analyses,
  register: VirtualRegister,
  visit: WhereaboutsVisitor,
): void {
  const { graph, values, liveness, occurrences, webs } = analyses;
  const value = values.ofRegister[register];
  const { rangeStart } = liveness;
  if (rangeStart[value] === rangeStart[value + 1]) return;
  const definition = occurrences.definition[value];
  const web = webs.webAt(definition);
  const ranges = liveness.ranges.items;
  for (let range = rangeStart[value]; web !== null && range < rangeStart[value + 1]; range += 2) {
    for (let at = (ranges[range] + 1) & ~1; at < ranges[range + 1]; at += 2) {
      const location = at === graph.label(graph.blockAt(at)) ? NONE : locationAt(ranges, web, at);
      if (location !== NONE)
        visit(graph.instructionAt(at), location, occurrences.position[definition]);
    }
  }
}
