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

/** The next position, up to `end`, at which one of the web's pieces starts or stops. */
function nextBorder(ranges: Int32Array, web: Web, position: Position, end: Position): Position {
  let next = end;
  for (let piece: Web["whole"] | null = web.whole; piece !== null; piece = piece.next) {
    const border = firstAbove(ranges, piece.rangeStart, piece.rangeEnd, position);
    if (border < piece.rangeEnd) next = Math.min(next, ranges[border]);
  }
  return next;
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
  const age = occurrences.position[definition];
  for (let range = rangeStart[value]; web !== null && range < rangeStart[value + 1]; range += 2) {
    const end = ranges[range + 1];
    for (let at = (ranges[range] + 1) & ~1; at < end; ) {
      const location = locationAt(ranges, web, at);
      for (const border = nextBorder(ranges, web, at, end); at < border; at += 2) {
        if (location !== NONE && at !== graph.label(graph.blockAt(at)))
          visit(graph.instructionAt(at), location, age);
      }
    }
  }
}
